#include "world/coast/shore.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "flow/lake.h"

#define RAY_GROWTH 1.2F /* a ray's steps lengthen, so it sees small things only when near */

enum { NOISE_STREAM = 0xc0a57, FETCH_AHEAD = 8 };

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

float shore_run(const Shore *shore, int64_t slot, Vec2f direction, int side, float limit) {
    float cells = 1.25F;
    while (cells < limit) {
        const int64_t cell = cell_near(&shore->line, shore->line.slots[slot],
                                       vec2f_step(shore->point[slot], direction, cells));
        if (cell < 0)
            break;
        if (shore->data->land[cell] != side)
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
static bool may_turn(const Shore *shore, int64_t cell, int64_t islet_slots) {
    int64_t around[8];
    cells_around(shore->frame, cell, around);
    unsigned land = 0, sea = 0;
    for (int k = 0; k < 8; k++)
        if (around[k] >= 0)
            *(shore->data->land[around[k]] ? &land : &sea) |= 1U << k;
    if ((land | sea) != UINT8_MAX &&
        (groups(~sea & UINT8_MAX) != 1 || groups(~land & UINT8_MAX) != 1))
        return false;
    if (groups(land) != 2 || !islet_slots)
        return groups(land) == 1 && groups(sea) == 1;
    shore->data->land[cell] = NEW_LAND;
    const bool ties = waterline_ties_islet(shore->frame, shore->data->land, cell, islet_slots);
    shore->data->land[cell] = SEA;
    return ties;
}

static int furthest_inside_first(const void *a, const void *b) {
    const Covered *one = a, *other = b;
    const int order = COMPARE(other->inside, one->inside);
    return order ? order : COMPARE(one->cell, other->cell);
}

typedef struct {
    uint8_t side;
    int64_t islet_slots;
    bool *waiting; /* for each cell: it was tried, and could not turn */
    List queue;    /* of int64_t */
    double moved;
} Move;

/* Turns a cell if it may, and then whichever of the waiting cells that sets free. Retrying them at
 * once keeps the order, so an inlet that must stay open lies where the outline is thinnest. */
static void turn(const Shore *shore, Move *move, int64_t first) {
    List *queue = &move->queue;
    queue->count = 0;
    LIST_PUSH(queue, int64_t, first);
    for (int64_t i = 0; i < queue->count; i++) {
        const int64_t cell = ((const int64_t *)queue->items)[i];
        move->waiting[cell] = !may_turn(shore, cell, move->islet_slots);
        if (move->waiting[cell])
            continue;
        shore->data->land[cell] = move->side;
        move->moved += breadth_at(shore, cell);
        int64_t around[8];
        cells_around(shore->frame, cell, around);
        for (int k = 0; k < 8; k++)
            if (around[k] >= 0 && move->waiting[around[k]]) {
                move->waiting[around[k]] = false;
                LIST_PUSH(queue, int64_t, around[k]);
            }
    }
}

/* One thread turns the cells, in an order that leaps all over the world. */
static void fetch_around(const Shore *shore, const Move *move, int64_t cell) {
    const int64_t width = shore->frame->width, last = frame_cells(shore->frame) - 1;
    for (int64_t at = cell - width; at <= cell + width; at += width) {
        __builtin_prefetch(shore->data->land + clamp_i64(at, 0, last));
        __builtin_prefetch(move->waiting + clamp_i64(at, 0, last));
    }
}

Status shore_move(const Shore *shore, const List *covered, uint8_t side, int64_t islet_slots,
                  double *moved) {
    Pool pool = {0};
    Move move = {side, islet_slots, POOL_ARRAY(&pool, bool, frame_cells(shore->frame)), {0}, 0};
    TRY(pool_status(&pool));
    List wanted = {0}, parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(covered->count)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++)
        for (int64_t i = covered->count * part / PARALLEL_PARTS;
             i < covered->count * (part + 1) / PARALLEL_PARTS; i++) {
            const Covered *at = (const Covered *)covered->items + i;
            if (at->inside > 0 && !shore->data->land[at->cell] != !side &&
                !shore_is_fixed(shore, at->cell)) {
                move.waiting[at->cell] = false; /* so that threads share the cost of its page */
                LIST_PUSH(&parts[part], Covered, *at);
            }
        }
    (void)list_gather(&wanted, parts, PARALLEL_PARTS,
                      sizeof(Covered)); /* its status is asked below */
    list_sort(&wanted, sizeof(Covered), furthest_inside_first);
    const Covered *sorted = wanted.items;
    for (int64_t i = 0; i < wanted.count; i++) {
        fetch_around(shore, &move, sorted[min_i64(i + FETCH_AHEAD, wanted.count - 1)].cell);
        turn(shore, &move, sorted[i].cell);
    }
    *moved += move.moved;
    wanted.refused_bytes += move.queue.refused_bytes;
    const Status status = list_status(&wanted);
    list_free(&wanted);
    list_free(&move.queue);
    pool_free(&pool);
    return status;
}
