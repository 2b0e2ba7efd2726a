/* Diffusion along the four lines through each cell, slowed where the slope breaks (after Perona and
 * Malik 1990, but on breaks of slope, so that a plane of any steepness is left alone). */
#include "flow/smooth.h"

#include "base/parallel.h"
#include "field/histogram.h"
#include "flow/lattice.h"
#include "flow/smooth_globe.h"

#define STEP_VARIANCE 0.4 /* in cells squared; the pattern of a chessboard grows past 0.75 */
#define EDGE_QUANTILE 0.8 /* of the land's breaks of slope */
#define GAP_SHARE 0.3F    /* of the drop between two cells that each may close in a step */
#define SAMPLED_CELLS 2e6

enum { LINES = 4, LINE_BITS = 4 };
enum { MERIDIAN = 2 }; /* the one line that has its true length all over a sphere */

/* A cell's code: bit k says that line k is all land, and the bits above them hold its receiver. */
enum { NO_RECEIVER = NEIGHBOURS, LEVEL };

typedef struct {
    Lattice lattice;
    float *height[2];
    uint8_t *codes;
    Pool pool;
} Smoothing;

SIMD_KERNEL(encode,
            (const float *z, const uint8_t *kind, int64_t stride, int64_t count, uint8_t *codes),
            (z, kind, stride, count, codes)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        int32_t receiver = NO_RECEIVER, lines = 0;
        float steepest = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t to = neighbour_offset(k, stride);
            const float fall = (z[i] - z[i + to]) * neighbour_nearness(k);
            receiver = ((fall == 0) & (receiver == NO_RECEIVER)) ? LEVEL : receiver;
            receiver = fall > steepest ? k : receiver;
            steepest = fall > steepest ? fall : steepest;
            lines |= (kind[i + to] & kind[i - to] & kind[i] & CELL_FREE) << k % LINES;
        }
        codes[i] =
            (uint8_t)(kind[i] & CELL_FREE ? receiver << LINE_BITS | (receiver == LEVEL ? 0 : lines)
                                          : NO_RECEIVER << LINE_BITS);
    }
}

/* The break of slope along line k, times the cell size. */
SIMD_INLINE float bend(const float *z, int64_t stride, int k) {
    const int64_t to = neighbour_offset(k, stride);
    return ((z[to] - *z) + (z[-to] - *z)) * neighbour_nearness(k);
}

/* Two cells that must keep their order each keep to their own side of the height half way. */
SIMD_KERNEL(relax,
            (const float *z, const uint8_t *codes, int64_t stride, int64_t count, float rate,
             float per_edge, float *next),
            (z, codes, stride, count, rate, per_edge, next)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const int32_t code = codes[i];
        float change = 0, below = -WALL_HEIGHT, above = WALL_HEIGHT;
        UNROLLED
        for (int k = 0; k < LINES; k++) {
            const float b = bend(z + i, stride, k), edges = b * per_edge;
            const float flux = (k & 1 ? SQRT2_F / 4 : 1) * b / (1 + edges * edges);
            change += code & 1 << k ? flux : 0;
        }
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t at = i + neighbour_offset(k, stride);
            const int32_t theirs = codes[at] >> LINE_BITS;
            const float other = z[at];
            const bool is_donor = (theirs == (k ^ 4)) | ((theirs == LEVEL) & (other >= z[i]));
            below = code >> LINE_BITS == k ? other : below;
            above = is_donor ? min_f(other, above) : above;
        }
        const float moved =
            z[i] + clamp_f(rate * change, GAP_SHARE * (below - z[i]), GAP_SHARE * (above - z[i]));
        const bool keeps_order =
            (moved > (z[i] + below) / 2) & (moved < (z[i] + above) / 2 || moved < z[i]);
        next[i] = (keeps_order & (change != 0)) ? moved : z[i];
    }
}

static void load(Smoothing *s, const float *height, const uint8_t *land) {
    const Lattice *lattice = &s->lattice;
    const int64_t width = lattice->width;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size) {
        const int64_t row = lattice_at(lattice, 0, y);
        for (int64_t x = 0; x < width; x++) {
            const float z = height[y * width + x];
            const bool known = fabsf(z) <= MAX_HEIGHT;
            s->height[0][row + x] = s->height[1][row + x] = known ? z : WALL_HEIGHT;
            lattice->kind[row + x] = known && (!land || land[y * width + x]) ? CELL_FREE : 0;
        }
    }
    for (int i = 0; i < 2; i++)
        lattice_set_margin(lattice, s->height[i],
                           (float[]){WALL_HEIGHT, WALL_HEIGHT, WALL_HEIGHT, WALL_HEIGHT});
    lattice_finish(&s->lattice);
    lattice_mirror(lattice, lattice->kind, 1);
    memset(s->codes, NO_RECEIVER << LINE_BITS, (size_t)lattice->size);
    PARALLEL_FOR(y, 0, lattice->height, lattice->size) {
        const Span row = lattice_row(lattice, y);
        encode(s->height[0] + row.first, lattice->kind + row.first, lattice->stride,
               row.end - row.first, s->codes + row.first);
    }
    lattice_mirror(lattice, s->codes, 1);
}

/* Lakes and drawn rivers, with the cells round them, count as level water. So a sill stays at its
 * lake's level, and nothing dams a river. */
static void hold_waters(Smoothing *s, const SmoothGround *ground) {
    const Lattice *lattice = &s->lattice;
    for (int64_t i = 0; (ground->lake || ground->course_m) && i < lattice->width * lattice->height;
         i++) {
        if (!(ground->lake && ground->lake[i]) && !(ground->course_m && ground->course_m[i] > 0))
            continue;
        const int64_t cell = lattice_at(lattice, i % lattice->width, i / lattice->width);
        for (int k = 0; k <= NEIGHBOURS; k++) {
            const int64_t at = k < NEIGHBOURS ? lattice_beside(lattice, cell, k) : cell;
            if (lattice->kind[at] & CELL_FREE)
                s->codes[at] = LEVEL << LINE_BITS;
        }
    }
    lattice_mirror(lattice, s->codes, 1);
}

static Status usual_bend(Smoothing *s, double *bend_m) {
    Histogram *bends = POOL_ARRAY(&s->pool, Histogram, 1);
    TRY(pool_status(&s->pool));
    for (int64_t y = 0; y < s->lattice.height;
         y += 1 + (int64_t)((double)s->lattice.size / SAMPLED_CELLS)) {
        const Span row = lattice_row(&s->lattice, y);
        const int64_t step =
            nearest_i64(1 / lattice_breadth(&s->lattice, lattice_at(&s->lattice, 0, y)));
        for (int64_t i = row.first; i < row.end; i += step)
            for (int k = 0; k < LINES; k++)
                if (s->codes[i] & 1 << k && (!s->lattice.breadth || k == MERIDIAN))
                    bends->counts[histogram_bin(
                        fabsf(bend(s->height[0] + i, s->lattice.stride, k)))]++;
    }
    *bend_m = fmax(histogram_quantile(bends, EDGE_QUANTILE), 0);
    return OK;
}

static Status run_on_globe(Smoothing *s, const Frame *frame, const SmoothGround *ground,
                           const SmoothOptions *options, float *result) {
    uint8_t *may_move = POOL_ARRAY(&s->pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&s->pool));
    PARALLEL_FOR(y, 0, frame->height, s->lattice.size)
        for (int64_t x = 0; x < frame->width; x++)
            may_move[y * frame->width + x] =
                s->codes[lattice_at(&s->lattice, x, y)] % (1 << LINE_BITS) != 0;
    return smooth_globe(frame, ground, *options, may_move, result);
}

static Status run(Smoothing *s, const Frame *frame, const SmoothGround *ground,
                  SmoothOptions *options, float *result) {
    const Lattice *lattice = &s->lattice;
    TRY(lattice_of_frame(&s->lattice, frame, &s->pool));
    s->height[0] = POOL_ARRAY(&s->pool, float, lattice->size);
    s->height[1] = POOL_ARRAY(&s->pool, float, lattice->size);
    s->codes = POOL_ARRAY(&s->pool, uint8_t, lattice->size);
    TRY(pool_status(&s->pool));
    load(s, ground->height, ground->land);
    hold_waters(s, ground);
    if (isnan(options->edge_slope)) {
        double bend_m = 0;
        TRY(usual_bend(s, &bend_m));
        options->edge_slope = bend_m / frame->cell_m;
    }
    if (frame->sphere)
        return run_on_globe(s, frame, ground, options, result);
    const double radius = options->radius_m / frame->cell_m;
    const int64_t steps =
        options->edge_slope > 0 ? (int64_t)ceil(radius * radius / STEP_VARIANCE) : 0;
    const float per_edge = (float)(1 / fmax(options->edge_slope * frame->cell_m, 1e-9));
    for (int64_t step = 0; step < steps; step++) {
        const float *from = s->height[step % 2];
        float *to = s->height[1 - step % 2];
        PARALLEL_FOR(y, 0, lattice->height, lattice->size) {
            const Span row = lattice_row(lattice, y);
            relax(from + row.first, s->codes + row.first, lattice->stride, row.end - row.first,
                  (float)(radius * radius / (double)steps / 3), per_edge, to + row.first);
        }
        lattice_mirror(lattice, to, sizeof *to);
    }
    PARALLEL_FOR(y, 0, frame->height, lattice->size) {
        const float *z = s->height[steps % 2] + lattice_at(lattice, 0, y);
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++)
            result[i] = z[x] == WALL_HEIGHT ? ground->height[i] : z[x];
    }
    return OK;
}

Status smooth_ground(const Frame *frame, const SmoothGround *ground, SmoothOptions *options,
                     float *result) {
    if (options->radius_m > SMOOTH_MAX_RADIUS_CELLS * frame->cell_m)
        return FAIL("a radius of %g m is over %g cells; give at most %s m, or resample first",
                    options->radius_m, SMOOTH_MAX_RADIUS_CELLS,
                    digits_of_double(SMOOTH_MAX_RADIUS_CELLS * frame->cell_m).text);
    Smoothing smoothing = {0};
    const Status status = run(&smoothing, frame, ground, options, result);
    pool_free(&smoothing.pool);
    return status;
}
