/* One round of droplets over a frozen surface. */
#include "base/hash.h"
#include "base/parallel.h"
#include "grid/seam.h"
#include "tile/erode/state.h"

#define SPEED_UNITS 8192.0F /* to a speed of 1, which is that on a slope of 1 */
#define INERTIA 0.55F
#define CAPACITY 200.0F /* grains for each unit of water, on a slope of 1 */
#define SETTLING 0.12F  /* the share of its excess load that a droplet drops in a step */

enum {
    STREAM_DROPLETS = 0xd7090,
    FRACTION_BITS = 12,
    MOST_GRAINS = 1 << 18, /* a droplet with more is a stream, which takes the rest away */
    MOST_WATER = 1 << 17,
    /* Bands of squares that are two apart never touch the same cell, so they run side by side. */
    SQUARE_PLOTS = 32,
    BATCH_ROWS = 4,
    BATCH = BATCH_ROWS * SQUARE_PLOTS,
};
_Static_assert(2 * ERODE_STEPS + 4 < 2 * SQUARE_PLOTS - 2, "bands that run together must not meet");

/* Positions are whole cells and a fraction, in one integer, from the corner of the square. */
typedef struct {
    int32_t x[BATCH], y[BATCH], cell[BATCH];
    uint32_t velocity[BATCH];
    float vx[BATCH], vy[BATCH];
    int32_t water[BATCH], grains[BATCH], dropped[BATCH];
    int32_t count, stride;
    int32_t left, top, right, bottom; /* the positions that are allowed */
} Batch;

/* Water runs down the slope at the root of it (Chezy). Both parts fit in one word. */
SIMD_KERNEL(find_velocities, (const uint32_t *h, int64_t w, int64_t count, uint32_t *velocity),
            (h, w, count, velocity)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float falling = units_between(h[i - w - 1], h[i + w + 1]);
        const float rising = units_between(h[i + w - 1], h[i - w + 1]);
        const float scale = 1 / (12 * UNITS_PER_CELL);
        const float gx = (4 * units_between(h[i - 1], h[i + 1]) + falling + rising) * scale;
        const float gy = (4 * units_between(h[i - w], h[i + w]) + falling - rising) * scale;
        const float slope = sqrtf(gx * gx + gy * gy) + 1e-9F;
        const float speed = SPEED_UNITS * min_f(sqrtf(slope), 3.9F) / slope;
        velocity[i] = ((uint32_t)(int32_t)(gx * speed) & 0xffff) | (uint32_t)(int32_t)(gy * speed)
                                                                       << 16;
    }
}

SIMD_INLINE int32_t held(int32_t value, int32_t low, int32_t high) {
    const int32_t raised = value < low ? low : value;
    return raised > high ? high : raised;
}

/* In short loops, which the processor overlaps far better than one long chain. */
SIMD_KERNEL(advance, (Batch * b), (b)) {
    const int32_t count = b->count, stride = b->stride;
    const int32_t left = b->left, right = b->right, top = b->top, bottom = b->bottom;
    float along[BATCH], inverse[BATCH];
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float ux = (float)((int32_t)(b->velocity[i] << 16) >> 16) * (1 / SPEED_UNITS);
        const float uy = (float)((int32_t)b->velocity[i] >> 16) * (1 / SPEED_UNITS);
        const float vx = INERTIA * b->vx[i] + ux, vy = INERTIA * b->vy[i] + uy;
        b->vx[i] = vx;
        b->vy[i] = vy;
        along[i] = ux * vx + uy * vy;
        inverse[i] = vx * vx + vy * vy + 1e-9F;
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        inverse[i] = 1 / sqrtf(inverse[i]);
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float speed = max_f(along[i] * inverse[i], 0);
        const float capacity = (CAPACITY * (float)b->water[i] * speed) * (speed * speed);
        b->dropped[i] = (int32_t)(max_f((float)b->grains[i] - capacity, 0) * SETTLING);
        b->grains[i] -= b->dropped[i];
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float step = inverse[i] * ((1 << FRACTION_BITS) - 1);
        b->x[i] = held(b->x[i] + (int32_t)(b->vx[i] * step), left, right);
        b->y[i] = held(b->y[i] + (int32_t)(b->vy[i] * step), top, bottom);
        b->cell[i] = (b->y[i] >> FRACTION_BITS) * stride + (b->x[i] >> FRACTION_BITS);
    }
}

typedef struct {
    ErodeState *state;
    CoreBox box, plots; /* the cells that have a velocity, and the plots wholly among them */
    uint32_t seed;

} Round;

static int64_t first_row_of(const ErodeState *state, int64_t plot_row) {
    return 2 * plot_row - (state->frame.row & 1);
}

/* Starts a droplet on each of a row of plots, and returns the grains that streams took. */
static int64_t spawn(const Round *round, CoreBox plots, int64_t left, int64_t top, Batch *b) {
    const ErodeState *state = round->state;
    const Frame *frame = &state->frame;
    const int64_t y = first_row_of(state, plots.top);
    const uint32_t row_seed = hash_at(round->seed, 0, (int32_t)(frame->row + y));
    const Puddle *puddles = state->puddles + plots.top * state->plot_columns;
    int64_t washed = 0;
    for (int64_t plot = plots.left; plot < plots.left + plots.width; plot++) {
        const int64_t x = state->column_of_plot[plot], column = frame->column + x;
        const int32_t width = (int32_t)(state->column_of_plot[plot + 1] - x), i = b->count++;
        const int64_t place = frame_wrap_column(frame, column);
        const uint32_t h = hash_mix(row_seed + (uint32_t)place * 0x85ebca6bU);
        b->x[i] = (int32_t)((x - left) << FRACTION_BITS) + (int32_t)(h & 0xfff) * width;
        b->y[i] = (int32_t)((y - top) << FRACTION_BITS) + (int32_t)(h >> 12 & 0xfff) * 2;
        b->cell[i] = (b->y[i] >> FRACTION_BITS) * b->stride + (b->x[i] >> FRACTION_BITS);
        /* A push, which matters only on level ground, where it keeps water from standing. */
        b->vx[i] = ((float)(h >> 24 & 15) - 7.5F) * 0.004F;
        b->vy[i] = ((float)(h >> 28) - 7.5F) * 0.004F;
        b->water[i] = (int32_t)min_i64(puddles[plot].water, MOST_WATER) + 2 * width;
        b->grains[i] = (int32_t)min_i64(puddles[plot].grains, MOST_GRAINS);
        if (puddles[plot].grains > MOST_GRAINS && erode_in_window(state, x, y))
            washed += puddles[plot].grains - MOST_GRAINS;
    }
    return washed;
}

static void run_batch(const Round *round, int64_t left, int64_t top, Batch *b) {
    const ErodeState *state = round->state;
    const int64_t origin = top * state->frame.width + left;
    const uint32_t *velocity = state->spare + origin;
    uint32_t *wetted = state->wetted + origin, *dropped = state->dropped + origin;
    const int32_t count = b->count;
    for (int32_t i = 0; i < count; i++)
        b->velocity[i] = velocity[b->cell[i]];
    for (int step = 0; step < ERODE_STEPS; step++) {
        advance(b);
        for (int32_t i = 0; i < count; i++) {
            const int32_t cell = b->cell[i];
            wetted[cell] += (uint32_t)b->water[i];
            dropped[cell] += (uint32_t)b->dropped[i];
            b->velocity[i] = velocity[cell];
        }
    }
    for (int32_t i = 0; i < count; i++) {
        Puddle *puddle =
            state->next_puddles +
            erode_plot_row(state, top + (b->y[i] >> FRACTION_BITS)) * state->plot_columns +
            state->plot_of_column[left + (b->x[i] >> FRACTION_BITS)];
        puddle->water += (uint32_t)b->water[i];
        puddle->grains += (uint32_t)b->grains[i];
    }
}

static int32_t limit(int64_t cells) {
    return (int32_t)clamp_i64(cells, -1000, 1000) * (1 << FRACTION_BITS);
}

static int64_t run_square(const Round *round, int64_t column, int64_t row) {
    const CoreBox all = round->plots, box = round->box;
    CoreBox plots = {all.left + column, all.top + row, min_i64(SQUARE_PLOTS, all.width - column),
                     1};
    const int64_t end = min_i64(plots.top + SQUARE_PLOTS, all.top + all.height);
    const int64_t left = round->state->column_of_plot[plots.left];
    const int64_t top = first_row_of(round->state, plots.top);
    Batch batch = {.stride = (int32_t)round->state->frame.width,
                   .left = limit(box.left - left),
                   .top = limit(box.top - top),
                   .right = limit(box.left + box.width - left) - 1,
                   .bottom = limit(box.top + box.height - top) - 1};
    int64_t washed = 0;
    while (plots.top < end) {
        batch.count = 0;
        for (int i = 0; i < BATCH_ROWS && plots.top < end; i++, plots.top++)
            washed += spawn(round, plots, left, top, &batch);
        run_batch(round, left, top, &batch);
    }
    return washed;
}

static void freeze(ErodeState *state, CoreBox box) {
    const int64_t width = state->frame.width;
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height) {
        const int64_t first = y * width + box.left;
        find_velocities(state->height + first, width, box.width, state->spare + first);
        memset(state->wetted + first, 0, (size_t)box.width * sizeof *state->wetted);
        memset(state->dropped + first, 0, (size_t)box.width * sizeof *state->dropped);
        if (y == box.top || first_row_of(state, erode_plot_row(state, y)) == y)
            memset(state->next_puddles + erode_plot_row(state, y) * state->plot_columns, 0,
                   (size_t)state->plot_columns * sizeof(Puddle));
    }
}

void erode_run_droplets(ErodeState *state, CoreBox box, int number) {
    box = core_grown(box, DROPLETS_REACH - 1);
    freeze(state, box);
    const int64_t left = state->plot_of_column[box.left - 1] + 1;
    const int64_t top = erode_plot_row(state, box.top - 1) + 1;
    const CoreBox plots = {left, top, state->plot_of_column[box.left + box.width] - left,
                           erode_plot_row(state, box.top + box.height) - top};
    const Round round = {
        state, box, plots,
        hash_stream((uint64_t)state->options->seed, STREAM_DROPLETS + (uint32_t)number)};
    /* Every other band of squares at a time: a band is run from west to east while it is cached. */
    int64_t washed = 0;
    for (int64_t first = 0; first <= SQUARE_PLOTS; first += SQUARE_PLOTS) {
        PARALLEL_JOBS_WITH(box.width * box.height, reduction(+ : washed))
        for (int64_t row = first; row < plots.height; row += 2 * SQUARE_PLOTS)
            for (int64_t column = 0; column < plots.width; column += SQUARE_PLOTS)
                washed += run_square(&round, column, row);
    }
    state->washed_units += washed * GRAIN_UNITS;
    state->steps += plots.width * plots.height * ERODE_STEPS;
    Puddle *const emptied = state->puddles;
    state->puddles = state->next_puddles;
    state->next_puddles = emptied;
}
