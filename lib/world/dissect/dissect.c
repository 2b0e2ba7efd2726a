#include "base/parallel.h"
#include "field/regrid.h"
#include "flow/area.h"
#include "flow/lattice.h"
#include "grid/sphere.h"
#include "world/dissect/tier.h"
#include "world/solver/solve.h"

#define MASSES_ACROSS 12.0 /* a square map, unless the author says how wide one is */
#define BASE_SHARE                                                                                 \
    0.1F /* of the relief: with no sea, rivers may cut this far below the lowest ground */
#define FIRST_CELLS_PER_MASS 6.0
#define LEAST_STEP 1.4 /* from the cells of the last tier to those of the one before */

/* A small map starts coarser, since valleys branch and wind from one tier to the next. */
enum { LEAST_COLUMNS = 8, LEAST_REFINEMENT = 3 };

typedef struct {
    const DissectOptions *options;
    const DissectData *data;
    float base_m;
    int64_t left, top; /* the margin */
    Tier whole, coarse, tier;
} Dissection;

static Status find_base(const DissectData *data, float *base_m) {
    const int64_t cells = frame_cells(data->frame), width = data->frame->width;
    float lowest = INFINITY, highest = -INFINITY;
    for (int64_t i = 0; i < cells; i++) {
        if (data->land[i] && !(fabsf(data->old_height_m[i]) <= 1e6F))
            return FAIL("the land's height is %g m at column %lld, row %lld; graben heights fills "
                        "holes",
                        data->old_height_m[i], (long long)(i % width), (long long)(i / width));
        highest = max_f(highest, data->old_height_m[i]);
        lowest = min_f(lowest, data->old_height_m[i]);
    }
    *base_m = memchr(data->land, 0, (size_t)cells) ? 0 : lowest - BASE_SHARE * (highest - lowest);
    return OK;
}

static bool has_land_on_edge(const Frame *frame, const uint8_t *land) {
    bool found = memchr(land, 1, (size_t)frame->width) ||
                 memchr(land + frame_cells(frame) - frame->width, 1, (size_t)frame->width);
    for (int64_t y = 0; y < frame->height && !frame_wraps(frame); y++)
        found |= land[y * frame->width] || land[(y + 1) * frame->width - 1];
    return found;
}

/* Land that reaches an edge goes on for a margin, so that the edge cuts across its valleys. */
static Status load(Dissection *d) {
    const DissectData *data = d->data;
    const Frame *frame = data->frame;
    const double side = sqrt((double)frame_cells(frame));
    if (has_land_on_edge(frame, data->land))
        d->top = 2 + (int64_t)fmin(d->options->mass_m / frame->cell_m, side / MASSES_ACROSS);
    d->left = frame_wraps(frame) ? 0 : d->top;
    Tier *whole = &d->whole;
    whole->frame = frame_of_world(frame->width + 2 * d->left, frame->height + 2 * d->top,
                                  frame->cell_m, frame_wraps(frame));
    whole->land = POOL_ARRAY(&whole->pool, uint8_t, frame_cells(&whole->frame));
    whole->shape_m = tier_field(whole);
    whole->erodibility = data->erodibility ? tier_field(whole) : NULL;
    whole->course_m = data->course_m ? tier_field(whole) : NULL;
    TRY(pool_status(&whole->pool));
    PARALLEL_FOR(y, 0, whole->frame.height, frame_cells(frame))
        for (int64_t x = 0, i = y * whole->frame.width; x < whole->frame.width; x++, i++) {
            const int64_t from = frame_nearest_cell(frame, x - d->left, y - d->top);
            whole->land[i] = data->land[from];
            whole->shape_m[i] = data->land[from] ? data->old_height_m[from] - d->base_m : 0;
            if (data->erodibility)
                whole->erodibility[i] = data->erodibility[from];
            if (data->course_m && frame_cell(frame, x - d->left, y - d->top) >= 0)
                whole->course_m[i] = data->course_m[from];
        }
    return tier_slump(d->options, whole);
}

static void tier_free(Tier *tier) {
    pool_free(&tier->pool);
    *tier = (Tier){0};
}

/* The tiers double from a size that the cells do not set, so finer ones refine the same valleys.
 */
static Status descend(Dissection *d) {
    const DissectOptions *options = d->options;
    Tier *whole = &d->whole;
    const double last = ldexp((double)whole->frame.width, -(int)options->draft);
    int64_t width = max_i64(
        nearest_i64(FIRST_CELLS_PER_MASS * frame_world_width_m(&whole->frame) / options->mass_m),
        LEAST_COLUMNS);
    while (width * LEAST_REFINEMENT > whole->frame.width && width >= 2 * LEAST_COLUMNS)
        width /= 2;
    for (bool is_last = false; !is_last; width *= 2) {
        is_last = (double)width * LEAST_STEP > last;
        const bool is_whole = is_last && !options->draft;
        if (!is_whole)
            TRY(tier_coarsen(whole, is_last ? (int64_t)ceil(last) : width, &d->tier));
        Tier *tier = is_whole ? whole : &d->tier;
        TRY(tier_start(options, d->coarse.land ? &d->coarse : NULL, tier));
        tier_free(&d->coarse);
        TRY(tier_solve(options, whole->frame.cell_m, is_last, tier));
        d->coarse = d->tier;
        d->tier = (Tier){0};
    }
    if (options->draft) {
        whole->height_m = tier_field(whole);
        TRY(pool_status(&whole->pool));
        regrid_values(&d->coarse.frame, d->coarse.height_m, &whole->frame, whole->height_m);
    }
    tier_trim(options, whole);
    return OK;
}

static void store(const Dissection *d) {
    const DissectData *data = d->data;
    const int64_t width = data->frame->width;
    PARALLEL_FOR(y, 0, data->frame->height, frame_cells(data->frame))
        for (int64_t x = 0, i = y * width; x < width; x++, i++) {
            const int64_t from = (y + d->top) * d->whole.frame.width + x + d->left;
            if (data->land[i])
                data->height_m[i] = d->whole.height_m[from] + d->base_m;
        }
}

static Status measure(const DissectOptions *options, const DissectData *data, float base_m,
                      Pool *pool, DissectReport *report) {
    const int64_t cells = frame_cells(data->frame);
    const float *breadths = frame_row_breadths(data->frame, pool);
    const float *const heights[2] = {data->old_height_m, data->height_m};
    float *blurred[2], top[2] = {0};
    double sum[2] = {0}, square[2] = {0}, product = 0, count = 0;
    for (int k = 0; k < 2; k++) {
        blurred[k] = POOL_ARRAY(pool, float, cells);
        TRY(pool_status(pool));
        for (int64_t i = 0; i < cells; i++) {
            blurred[k][i] = heights[k][i] - base_m;
            top[k] = data->land[i] ? max_f(top[k], blurred[k][i]) : top[k];
        }
        TRY(blur_on_land(data->frame, data->land, options->mass_m / 4, blurred[k]));
    }
    for (int64_t i = 0; i < cells; i++) {
        if (!data->land[i])
            continue;
        const double area = breadths[i / data->frame->width];
        for (int k = 0; k < 2; k++) {
            sum[k] += area * blurred[k][i];
            square[k] += area * blurred[k][i] * blurred[k][i];
        }
        product += area * blurred[0][i] * blurred[1][i];
        count += area;
    }
    const double spread =
        (count * square[0] - sum[0] * sum[0]) * (count * square[1] - sum[1] * sum[1]);
    *report = (DissectReport){(count * product - sum[0] * sum[1]) / sqrt(spread), sum[1] / sum[0],
                              top[1] / top[0]};
    return OK;
}

/* Under 1 m of rain a year, as the solver has it. */
static Status find_discharge(const DissectData *data) {
    AreaReport ignored;
    TRY(flow_area(data->frame, data->height_m, data->land, (AreaOptions){.exponent = 1},
                  data->discharge_m3_yr, NULL, &ignored));
    PARALLEL_CELLS(frame_cells(data->frame))
    for (int64_t i = 0; i < frame_cells(data->frame); i++)
        data->discharge_m3_yr[i] = data->land[i] ? data->discharge_m3_yr[i] : 0;
    return OK;
}

/* In a steady state U = K A^m S, and m is a half. */
static Status find_uplift(const DissectData *data, double mass_m) {
    const Frame *frame = data->frame;
    const float k = (float)((SolveOptions)SOLVE_DEFAULTS).k, *height_m = data->height_m;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const float breadth = (float)frame_row_breadth(frame, (double)y);
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++) {
            int64_t around[8];
            cells_around(frame, i, around);
            float fall_m = 0;
            for (int n = 0; n < 8; n++)
                if (around[n] >= 0 && data->land[around[n]])
                    fall_m = max_f(fall_m, (height_m[i] - height_m[around[n]]) *
                                               (1 / neighbour_distance(n, breadth)));
            const float wear = data->erodibility ? k * data->erodibility[i] : k;
            data->uplift_mm_yr[i] =
                1000 * wear * sqrtf(data->discharge_m3_yr[i]) * fall_m / (float)frame->cell_m;
        }
    }
    TRY(blur_on_land(frame, data->land, mass_m / 4, data->uplift_mm_yr));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++)
        data->uplift_mm_yr[i] = data->land[i] ? data->uplift_mm_yr[i] : 0;
    return OK;
}

Status dissect_flat(const DissectOptions *options, const DissectData *data, float base_m) {
    Dissection d = {options, data, base_m, .left = 0};
    Status status = load(&d);
    if (!status.failed)
        status = descend(&d);
    if (!status.failed)
        store(&d);
    tier_free(&d.whole);
    tier_free(&d.coarse);
    tier_free(&d.tier);
    return status;
}

static Status run(const DissectOptions *options, const DissectData *data, float base_m,
                  DissectReport *report) {
    TRY(data->frame->sphere ? dissect_globe(options, data) : dissect_flat(options, data, base_m));
    Pool pool = {0};
    const Status status = measure(options, data, base_m, &pool, report);
    pool_free(&pool);
    return status;
}

Status dissect(DissectOptions *options, const DissectData *data, DissectReport *report) {
    const Frame *frame = data->frame;
    if (frame->sphere && options->erosion > 0 &&
        frame_cells(frame) != frame->world_width * frame->world_height)
        return FAIL(
            "this is only a window of a sphere; dissect the whole of it, and then crop that");
    const double area_cells = (double)frame_cells(frame) * (frame->sphere ? 2 / PI : 1);
    if (isnan(options->mass_m))
        options->mass_m = (float)(sqrt(area_cells) * frame->cell_m / MASSES_ACROSS);
    if (options->mass_m > 4 * frame->cell_m * (double)max_i64(frame->width, frame->height))
        return FAIL("--mass-m is far wider than the map");
    memory_copy(data->height_m, data->old_height_m, frame_cells(frame) * (int64_t)sizeof(float));
    *report = (DissectReport){1, 1, 1};
    float base_m = 0;
    TRY(find_base(data, &base_m));
    if (options->erosion > 0 && memchr(data->land, 1, (size_t)frame_cells(frame)))
        TRY(run(options, data, base_m, report));
    TRY(find_discharge(data));
    return find_uplift(data, options->mass_m);
}
