/* The rivers of one landmass. They follow the steepest way down: flow that is split spreads a river
 * over several cells, each of which would count as a channel, and it has no one length. */
#include "base/hash.h"
#include "base/parallel.h"
#include "flow/network.h"
#include "flow/outlets.h"
#include "measure/stats/tally.h"

enum { BAND_ROWS = 128 };

/* A cell's `waiting` counts the donors that have yet to arrive, or is one of these. */
enum { SOURCE = 0x10, HELD = 0x20 };

#define STEEPEST_COUNTED 16.0F /* keeps the sum of slopes in range */

typedef struct {
    uint32_t area;
    float length;
} Upstream; /* of a cell, not counting itself */

typedef struct {
    const MeasuredGround *terrain;
    const Landmass *mass;
    Lattice lattice;
    Network network;
    float *height;
    uint8_t *waiting;
    Upstream *upstream;
    double channel_cells;
    Pool pool;
} Rivers;

static int64_t cell_of_run(const Rivers *r, const Run *run) {
    return lattice_at(&r->lattice, run_box_column(r->terrain->frame, r->mass, run),
                      run->row - r->mass->row);
}

static void set_edges(const Rivers *r) {
    const Frame *frame = r->terrain->frame;
    const Landmass *box = r->mass;
    const bool wraps = frame_wraps(frame);
    outlets_open_edges(
        &r->lattice, r->height,
        (Edges){.is_inland = {box->row > 0, wraps || box->column + box->width < frame->width,
                              box->row + box->height < frame->height, wraps || box->column > 0}});
}

/* Whatever is not this landmass lies below it all, so the sea's own heights play no part. */
static void load(Rivers *r) {
    const Landmass *mass = r->mass;
    PARALLEL_FOR(y, 0, mass->height, r->lattice.size) {
        float *row = r->height + lattice_at(&r->lattice, 0, y);
        for (int64_t x = 0; x < mass->width; x++)
            row[x] = -MAX_HEIGHT;
    }
    PARALLEL_FOR(i, 0, mass->run_count, mass->cells) {
        const Run *run = &mass->runs[i];
        memset(r->lattice.kind + cell_of_run(r, run), CELL_FREE, (size_t)run->length);
        memcpy(r->height + cell_of_run(r, run),
               r->terrain->height + run_start(r->terrain->frame, run),
               (size_t)run->length * sizeof(float));
    }
    set_edges(r);
    lattice_finish(&r->lattice);
}

static Status find_receivers(Rivers *r) {
    const Frame box = landmass_window(r->terrain->frame, r->mass, 0);
    TRY(lattice_of_frame(&r->lattice, &box, &r->pool));
    r->height = POOL_ARRAY(&r->pool, float, r->lattice.size);
    r->waiting = POOL_ARRAY(&r->pool, uint8_t, r->lattice.size);
    r->upstream = POOL_ARRAY(&r->pool, Upstream, r->lattice.size);
    TRY(network_create(&r->network, &r->lattice, &r->pool));
    load(r);
    if (network_link(&r->network, r->height, true).stuck == 0)
        return OK;
    float *bed = r->height;
    r->height = POOL_ARRAY(&r->pool, float, r->lattice.size);
    TRY(pool_status(&r->pool));
    return network_fill_and_link(&r->network, bed, r->height, true);
}

SIMD_KERNEL(count_donors,
            (const uint8_t *receivers, int64_t stride, int64_t count, uint8_t *waiting),
            (receivers, stride, count, waiting)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        uint8_t donors = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            donors =
                (uint8_t)(donors + (receivers[x + neighbour_offset(k, stride)] == 1 << (k ^ 4)));
        waiting[x] = donors || !receivers[x] ? donors : SOURCE;
    }
}

static int64_t map_cell(const Rivers *r, int64_t cell) {
    const int64_t inside = cell - lattice_at(&r->lattice, 0, 0), width = r->terrain->frame->width;
    return (r->mass->row + inside / r->lattice.stride) * width +
           wrap_i64(r->mass->column + inside % r->lattice.stride, width);
}

/* Areas are whole numbers of the equator's cells, so a narrower one counts by chance. */
static uint32_t own_area(const Rivers *r, int64_t cell) {
    return !r->lattice.breadth ||
           hash_unit(hash_mix((uint32_t)map_cell(r, cell))) < lattice_breadth(&r->lattice, cell);
}

static void tally_channel(const Rivers *r, int64_t cell, float step, int64_t receiver,
                          Tally *tallies) {
    const MeasuredGround *terrain = r->terrain;
    const int64_t on_map = map_cell(r, cell);
    const float log_area = fast_log2((float)r->upstream[cell].area + 1);
    Tally *tally = &tallies[terrain_class_at(terrain, on_map)];
    AreaBin *reach = &tally->reaches[(int)(log_area * REACHES_PER_OCTAVE)];
    reach->cells++;
    reach->log_area += (int64_t)(log_area / LOG_UNIT);
    reach->log_length += (int64_t)(fast_log2(r->upstream[cell].length + 1) / LOG_UNIT);
    if (terrain_has_lake(terrain, on_map))
        return;
    tally->channel_length += (int64_t)(step / LENGTH_UNIT);
    if (r->height[receiver] == -MAX_HEIGHT)
        return;
    const float slope =
        (r->height[cell] - r->height[receiver]) / (step * (float)terrain->frame->cell_m);
    reach->sloped_cells++;
    reach->slope += (int64_t)(min_f(slope, STEEPEST_COUNTED) / SLOPE_UNIT + 0.5);
}

/* Goes down from a cell that has all its water, to one that has not or to the end of `band`. */
static void descend(const Rivers *r, int64_t cell, Span band, Tally *tallies) {
    while (r->network.receivers[cell]) {
        const int k = __builtin_ctz(r->network.receivers[cell]);
        const int64_t receiver = cell + r->lattice.step[r->lattice.kind[cell]][k];
        if (receiver < band.first || receiver >= band.end) {
            r->waiting[cell] = HELD;
            return;
        }
        const float step = neighbour_distance(k, lattice_breadth(&r->lattice, cell));
        const Upstream here = r->upstream[cell];
        if ((double)here.area + 1 >= r->channel_cells)
            tally_channel(r, cell, step, receiver, tallies);
        if (!r->network.receivers[receiver])
            return;
        Upstream *next = &r->upstream[receiver];
        next->area += here.area + own_area(r, cell);
        next->length = max_f(next->length, here.length + step);
        if (--r->waiting[receiver])
            return;
        cell = receiver;
    }
}

static void descend_from(const Rivers *r, int64_t y, uint8_t mark, Span band, Tally *tallies) {
    const Span row = lattice_row(&r->lattice, y);
    for (int64_t cell = row.first; cell < row.end; cell++) {
        const uint8_t *found = memchr(r->waiting + cell, mark, (size_t)(row.end - cell));
        if (!found)
            return;
        cell = found - r->waiting;
        r->waiting[cell] = 0;
        descend(r, cell, band, tallies);
    }
}

/* Each thread keeps to a band of rows. The little that crosses between bands goes on afterwards. */
static void accumulate(const Rivers *r, Tally *sets) {
    const Lattice *lattice = &r->lattice;
    lattice_mirror(lattice, r->network.receivers, 1);
    PARALLEL_JOBS(r->mass->cells)
    for (int64_t top = 0; top < lattice->height; top += BAND_ROWS) {
        const int64_t bottom = min_i64(top + BAND_ROWS, lattice->height);
        const Span band = {lattice_at(lattice, -1, top), lattice_at(lattice, -1, bottom)};
        for (int64_t y = top; y < bottom; y++) {
            const Span row = lattice_row(lattice, y);
            count_donors(r->network.receivers + row.first, lattice->stride, row.end - row.first,
                         r->waiting + row.first);
        }
        for (int64_t y = top; y < bottom; y++)
            descend_from(r, y, SOURCE, band, tallies_of_thread(r->terrain, sets));
    }
    for (int64_t y = 0; y < lattice->height; y++)
        descend_from(r, y, HELD, (Span){0, lattice->size}, tallies_of_thread(r->terrain, sets));
}

Status tally_rivers(const MeasuredGround *terrain, const Landmass *mass, Tally *sets) {
    const double cell_m = terrain->frame->cell_m;
    Rivers rivers = {terrain, mass, .channel_cells = terrain->channel_area_m2 / (cell_m * cell_m)};
    if ((double)mass->cells < rivers.channel_cells)
        return OK;
    const Status status = find_receivers(&rivers);
    if (!status.failed)
        accumulate(&rivers, sets);
    network_free(&rivers.network);
    pool_free(&rivers.pool);
    return status;
}
