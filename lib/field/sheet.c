/* The energy is lowered by Nesterov's projected descent, on a pyramid from coarse to fine, so that
 * each level has only its own short waves to settle. */
#include "field/sheet.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/cells.h"

/* The weight of slope against curvature, in cells. Over more than about 1 / sqrt of this the sheet
 * is a membrane, which never overshoots; over less it is a plate, which carries on valleys. */
#define TENSION 0.02F
#define STEP (1 / (64 + 8 * TENSION)) /* one over the largest eigenvalue */

enum { SWEEPS = 120 };

typedef struct {
    int64_t width, height;
    bool wrap;
    float *low, *high; /* infinite where nothing is known */
    float *value;
} Sheet;

/* A coarse cell has the mean of its known cells. Where those differ, as across a terrace's edge,
 * that mean is surer than they are, so it gets half their slack. */
static void coarsen(const Sheet *fine, Sheet *coarse) {
    PARALLEL_FOR(y, 0, coarse->height, fine->width * fine->height)
        for (int64_t x = 0; x < coarse->width; x++) {
            float least = INFINITY, most = -INFINITY, sum = 0, slack = 0, known = 0;
            for (int k = 0; k < 4; k++) {
                const int64_t i = min_i64(2 * y + k / 2, fine->height - 1) * fine->width +
                                  min_i64(2 * x + k % 2, fine->width - 1);
                if (isinf(fine->low[i]))
                    continue;
                const float middle = (fine->low[i] + fine->high[i]) / 2;
                least = min_f(least, middle);
                most = max_f(most, middle);
                sum += middle;
                slack += fine->high[i] - middle;
                known++;
            }
            slack /= most > least ? 2 * known : known;
            coarse->low[y * coarse->width + x] = known > 0 ? sum / known - slack : -INFINITY;
            coarse->high[y * coarse->width + x] = known > 0 ? sum / known + slack : INFINITY;
        }
}

static void refine(const Sheet *coarse, Sheet *fine) {
    PARALLEL_FOR(y, 0, fine->height, fine->width * fine->height) {
        const float *near = coarse->value + y / 2 * coarse->width;
        const float *far = coarse->value +
                           extend_i64(y / 2 + y % 2 * 2 - 1, coarse->height, false) * coarse->width;
        for (int64_t x = 0; x < fine->width; x++) {
            const int64_t beside = extend_i64(x / 2 + x % 2 * 2 - 1, coarse->width, fine->wrap);
            const int64_t i = y * fine->width + x;
            const float value = lerp_f(lerp_f(near[x / 2], near[beside], 0.25F),
                                       lerp_f(far[x / 2], far[beside], 0.25F), 0.25F);
            fine->value[i] = clamp_f(value, fine->low[i], fine->high[i]);
        }
    }
}

/* NaN off the map. */
static float value_at(const Sheet *sheet, const float *field, int64_t x, int64_t y) {
    x = sheet->wrap ? wrap_i64(x, sheet->width) : x;
    return x < 0 || x >= sheet->width || y < 0 || y >= sheet->height ? NAN
                                                                     : field[y * sheet->width + x];
}

static float if_known(float term) {
    return isnan(term) ? 0 : term;
}

/* The energy's gradient, from those of its slopes, bends and twists that lie on the map. So ground
 * runs straight on at an edge. */
static float force_at(const Sheet *sheet, const float *field, int64_t x, int64_t y) {
    const float own = value_at(sheet, field, x, y);
    float force = 0;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int east = neighbour_east(k), south = neighbour_south(k);
        const float near = value_at(sheet, field, x + east, y + south) - own;
        if (k % 2) {
            force += 2 * if_known(near - (value_at(sheet, field, x + east, y) - own) -
                                  (value_at(sheet, field, x, y + south) - own));
            continue;
        }
        force += if_known(value_at(sheet, field, x + 2 * east, y + 2 * south) - own - 2 * near) -
                 if_known(value_at(sheet, field, x - east, y - south) - own + near) -
                 TENSION * if_known(near);
    }
    return force;
}

SIMD_INLINE float ring(const float *at, int64_t a, int64_t b) {
    return ((at[a] - *at) + (at[-a] - *at)) + ((at[b] - *at) + (at[-b] - *at));
}

/* The same, two cells or more from every edge. */
SIMD_KERNEL(inner_forces, (const float *field, int64_t width, float *force),
            (field, width, force)) {
    SIMD_LOOP
    for (int64_t x = 2; x < width - 2; x++)
        force[x] = ring(field + x, 2, 2 * width) + 2 * ring(field + x, width + 1, width - 1) -
                   (8 + TENSION) * ring(field + x, 1, width);
}

static void sweep_row(const Sheet *sheet, const float *ahead, float momentum, int64_t y,
                      float *next) {
    const int64_t width = sheet->width;
    const bool is_inner = y >= 2 && y < sheet->height - 2;
    if (is_inner)
        inner_forces(ahead + y * width, width, next + y * width);
    for (int64_t x = 0; x < width; x = is_inner && x == 1 ? max_i64(width - 2, 2) : x + 1)
        next[y * width + x] = force_at(sheet, ahead, x, y);
    SIMD_LOOP
    for (int64_t i = y * width; i < (y + 1) * width; i++) {
        const float value = clamp_f(ahead[i] - STEP * next[i], sheet->low[i], sheet->high[i]);
        next[i] = value + momentum * (value - sheet->value[i]);
        sheet->value[i] = value;
    }
}

static Status relax(const Sheet *sheet, Pool *pool) {
    const int64_t width = sheet->width, cells = width * sheet->height;
    float *ahead[2] = {POOL_ARRAY(pool, float, cells), POOL_ARRAY(pool, float, cells)};
    bool *moves = POOL_ARRAY(pool, bool, sheet->height);
    TRY(pool_status(pool));
    for (int i = 0; i < 2; i++)
        memory_copy(ahead[i], sheet->value, cells * (int64_t)sizeof(float));
    PARALLEL_FOR(y, 0, sheet->height, cells)
        moves[y] = memcmp(sheet->low + y * width, sheet->high + y * width,
                          (size_t)width * sizeof(float)) != 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        PARALLEL_FOR(y, 0, sheet->height, cells)
            if (moves[y])
                sweep_row(sheet, ahead[sweep % 2], (float)sweep / (float)(sweep + 3), y,
                          ahead[1 - sweep % 2]);
    return OK;
}

static Status settle(Sheet *sheet) {
    Pool pool = {0};
    Status status = OK;
    if (sheet->width * sheet->height == 1) {
        *sheet->value = (*sheet->low + *sheet->high) / 2;
        return isfinite(*sheet->value) ? OK : FAIL("it has no heights at all");
    }
    Sheet coarse = {ceil_div(sheet->width, 2), ceil_div(sheet->height, 2), .wrap = sheet->wrap};
    const int64_t cells = coarse.width * coarse.height;
    coarse.low = POOL_ARRAY(&pool, float, 3 * cells);
    TRY(pool_status(&pool));
    coarse.high = coarse.low + cells;
    coarse.value = coarse.high + cells;
    coarsen(sheet, &coarse);
    status = settle(&coarse);
    if (!status.failed)
        refine(&coarse, sheet);
    pool_drop(&pool, coarse.low);
    status = status.failed ? status : relax(sheet, &pool);
    pool_free(&pool);
    return status;
}

/* Each value may move by `slack`. With any, holes and the level `held` are then put back. */
static Status stretch(const Frame *frame, float slack, float held, float *values) {
    const int64_t cells = frame_cells(frame);
    Pool pool = {0};
    Sheet sheet = {frame->width, frame->height, frame_wraps(frame),
                   POOL_ARRAY(&pool, float, 2 * cells), .value = values};
    TRY(pool_status(&pool));
    sheet.high = sheet.low + cells;
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        sheet.low[i] = isfinite(values[i]) ? values[i] - slack : -INFINITY;
        sheet.high[i] = isfinite(values[i]) ? values[i] + slack : INFINITY;
    }
    const Status status = settle(&sheet);
    for (int64_t i = 0; slack > 0 && i < cells; i++)
        values[i] = isinf(sheet.low[i]) ? NAN : sheet.low[i] == held - slack ? held : values[i];
    pool_free(&pool);
    return status;
}

Status sheet_fill_voids(const Frame *frame, float *values) {
    return stretch(frame, 0, NAN, values);
}

float sheet_least_step(const Frame *frame, const float *values) {
    const int64_t width = frame->width;
    float least = INFINITY;
    PARALLEL_FOR_WITH(y, 0, frame->height, frame_cells(frame), reduction(min : least))
        for (int64_t i = y * width; i < (y + 1) * width; i++) {
            const float east = i > y * width ? fabsf(values[i] - values[i - 1]) : 0;
            const float south = y ? fabsf(values[i] - values[i - width]) : 0;
            least = east > 0 && east < least ? east : least;
            least = south > 0 && south < least ? south : least;
        }
    return isinf(least) ? 0 : least;
}

Status sheet_smooth_terraces(const Frame *frame, float step, float sea_level, float *values) {
    bool is_lowest = true;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        is_lowest &= !(values[i] < sea_level);
    return stretch(frame, step / 2, is_lowest ? sea_level : NAN, values);
}
