#include "coast/shore.h"

#include "base/hash.h"
#include "geology/basins.h"

#define RAY_GROWTH 1.2F /* a ray's steps lengthen, so it sees small things only when near */

enum { NOISE_STREAM = 0xc0a57 };

Fractal shore_noise(const Shore *shore, const Frame *frame, int use, double wavelength_m,
                    int octaves, double gain) {
    return fractal_make(frame, fmax(wavelength_m / frame->cell_m, 3), octaves, gain,
                        hash_stream((uint64_t)shore->options->seed, NOISE_STREAM + (uint32_t)use));
}

static bool holds_water_back(const CoastData *data, int64_t cell) {
    return data->land[cell] == LAND &&
           (!(data->height_m[cell] > 0) ||
            (data->lake && (data->lake[cell] == LAKE_SPILLS || data->lake[cell] == LAKE_CLOSED)));
}

bool shore_is_fixed(const Shore *shore, int64_t cell) {
    const CoastData *data = shore->data;
    if ((data->jitter && !data->jitter[cell]) || holds_water_back(data, cell))
        return true;
    int64_t around[8];
    cells_around(shore->frame, cell, around);
    for (int k = 0; k < 8; k++)
        if (around[k] >= 0 && (holds_water_back(data, around[k]) || data->distributary[around[k]]))
            return true;
    return false;
}

float shore_run(const Shore *shore, int64_t slot, Vector direction, int side, float limit) {
    float cells = 1.25F;
    while (cells < limit) {
        const int64_t cell = cell_near(shore->frame, shore->line.slots[slot],
                                       vector_step(shore->point[slot], direction, cells));
        if (cell < 0)
            break;
        if (shore->data->old_land[cell] != side)
            return cells;
        cells = cells * RAY_GROWTH + 0.5F;
    }
    return limit;
}

/* Yokoi's count of the 8-connected groups of set bits round a cell. */
static int groups(unsigned ring) {
    const unsigned clear = ~(ring | ring << 8);
    int count = 0;
    for (int k = 0; k < 8; k += 2)
        count += (clear >> k & 1) && (clear >> k & 7) != 7;
    return count;
}

/* The test holds whichever of land and sea is taken to connect across corners. The map's edge
 * counts as land and as sea in turn, so that neither is cut off along it. */
static bool is_simple(const Shore *shore, int64_t cell) {
    int64_t around[8];
    cells_around(shore->frame, cell, around);
    unsigned land = 0, sea = 0;
    for (int k = 0; k < 8; k++)
        if (around[k] >= 0)
            *(shore->data->land[around[k]] ? &land : &sea) |= 1U << k;
    return groups(land) == 1 && groups(sea) == 1;
}

static int furthest_inside_first(const void *a, const void *b) {
    const Covered *one = a, *other = b;
    const int order = COMPARE(other->inside, one->inside);
    return order ? order : COMPARE(one->cell, other->cell);
}

Status shore_move(const Shore *shore, const List *covered, uint8_t side, int64_t *moved) {
    uint8_t *land = shore->data->land;
    List waiting = {0};
    for (int64_t i = 0; i < covered->count; i++) {
        const Covered *at = (const Covered *)covered->items + i;
        if (at->inside > 0 && !land[at->cell] != !side && !shore_is_fixed(shore, at->cell))
            LIST_PUSH(&waiting, Covered, *at);
    }
    list_sort(&waiting, sizeof(Covered), furthest_inside_first);
    Covered *items = waiting.items;
    for (int64_t before = -1; before != waiting.count;) {
        before = waiting.count;
        waiting.count = 0;
        for (int64_t i = 0; i < before; i++)
            if (is_simple(shore, items[i].cell))
                land[items[i].cell] = side;
            else
                items[waiting.count++] = items[i];
        *moved += before - waiting.count;
    }
    const Status status = list_status(&waiting);
    list_free(&waiting);
    return status;
}
