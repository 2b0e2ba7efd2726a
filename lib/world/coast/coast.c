#include "base/parallel.h"
#include "world/coast/shore.h"
#include "world/geology/usual_sea.h"

/* The lengths for a world 100 km across. */
#define MARGIN_M 4600
#define FETCH_M 10e3
#define RETREAT_M 130
#define BEACH_M 130
#define DRIFT_M 1500
#define DELTA_M 2400
#define RIVER_YIELD_M 10

/* The work near the shore grows as the square of these. */
enum { MOST_SURF_CELLS = 256, MOST_DELTA_CELLS = 2048 };

#define OCEAN_MARGIN_M 450e3 /* the Earth's shelf, slope and rise, off a plain */
#define STAIR_SLOTS 2.0      /* the smoothing that hides the grid's stairs */
#define FACING_SLOTS 3.0
#define HIGHEST_M 1e6F

/* A small world keeps more than its share of a real coast, or it would have none to stand on. One
 * over 1000 km grows toward the Earth's own. */
static double world_scale(const Frame *frame) {
    const double widths = (double)frame->width * frame->cell_m / SEA_REFERENCE_WIDTH_M;
    return widths > 1 ? fmax(1, widths / 10) : fmin(sqrt(widths), 5 * widths);
}

static Status settle_length(const Frame *frame, const char *flag, double usual_m, double most_cells,
                            double *length_m) {
    const double most_m = most_cells * frame->cell_m;
    if (isnan(*length_m))
        *length_m = fmin(usual_m * world_scale(frame), most_m);
    return *length_m > most_m ? FAIL("--%s is over the limit of %g cells; give at most %s", flag,
                                     most_cells, digits_of_double(most_m).text)
                              : OK;
}

Status coast_settle(const Frame *frame, CoastOptions *options) {
    if (frame->width != frame->world_width || frame->height != frame->world_height)
        return FAIL(
            "this is a window of a world, but fetch and sediment need the whole; run graben "
            "coast first, and crop its result");
    const double any = (double)FRAME_MAX_SIDE;
    const double width_m = frame_world_width_m(frame);
    if (isnan(options->depth_m))
        options->depth_m = fmin(sea_usual_depth_m(width_m) * fmin(world_scale(frame), 1),
                                sea_most_usual_m(options->deepest_m));
    /* Basins grow with the world, and deltas only with its scale. A tiny world's sea is shallow. */
    const double crowding = world_scale(frame) * SEA_REFERENCE_WIDTH_M / width_m;
    if (isnan(options->river_yield_m))
        options->river_yield_m = options->strength * RIVER_YIELD_M *
                                 fmin(crowding * sqrt(crowding), 4 * world_scale(frame));
    if (isnan(options->margin_m) && width_m > SEA_REFERENCE_WIDTH_M)
        options->margin_m = fmin(MARGIN_M * width_m / SEA_REFERENCE_WIDTH_M, OCEAN_MARGIN_M);
    TRY(settle_length(frame, "margin-m", MARGIN_M, any, &options->margin_m));
    TRY(settle_length(frame, "fetch-m", FETCH_M, any, &options->fetch_m));
    TRY(settle_length(frame, "drift-m", DRIFT_M, any, &options->drift_m));
    TRY(settle_length(frame, "retreat-m", options->strength * RETREAT_M, MOST_SURF_CELLS,
                      &options->retreat_m));
    TRY(settle_length(frame, "beach-m", options->strength * BEACH_M, MOST_SURF_CELLS,
                      &options->beach_m));
    return settle_length(frame, "delta-m", options->strength * DELTA_M, MOST_DELTA_CELLS,
                         &options->delta_m);
}

static Status check_heights(const CoastData *data) {
    const int64_t width = data->frame->width, cells = frame_cells(data->frame);
    int64_t first = cells;
    PARALLEL_FOR_WITH(y, 0, data->frame->height, cells, reduction(min : first)) {
        const float *row = data->old_height_m + y * width;
        int wild = 0;
        for (int64_t x = 0; x < width; x++)
            wild |= fabsf(row[x]) > HIGHEST_M;
        for (int64_t x = 0; wild && x < width; x++)
            if (fabsf(row[x]) > HIGHEST_M && data->old_land[y * width + x])
                first = min_i64(first, y * width + x);
    }
    return first == cells
               ? OK
               : FAIL("the land's height is %g m at column %lld, row %lld; make no-data NaN",
                      data->old_height_m[first], (long long)(first % width),
                      (long long)(first / width));
}

static Status trace(Shore *shore) {
    Pool *pool = &shore->pool;
    const Waterline *line = &shore->line;
    TRY(waterline_trace(shore->frame, shore->data->old_land, pool, &shore->line));
    shore->point = POOL_ARRAY(pool, Vec2f, line->count);
    shore->normal = POOL_ARRAY(pool, Vec2f, line->count);
    shore->length = POOL_ARRAY(pool, float, line->count);
    shore->exposure = POOL_ARRAY(pool, float, line->count);
    shore->freedom = POOL_ARRAY(pool, float, line->count);
    shore->sand_m3 = POOL_ARRAY(pool, float, line->count);
    shore->discs = POOL_ARRAY(pool, Disc, line->count);
    Vec2f *facing = POOL_ARRAY(pool, Vec2f, line->count);
    TRY(pool_status(pool));
    rivers_measure(shore);
    if (shore->frame->sphere)
        waterline_thin(&shore->line, shore->sand_m3);
    for (int64_t i = 0; i < line->count; i++)
        facing[i] = shore->point[i] = slot_middle(line, line->slots[i]);
    waterline_smooth_curve(line, STAIR_SLOTS, shore->point);
    waterline_smooth_curve(line, FACING_SLOTS + in_cells(shore, shore->options->retreat_m) / 2,
                           facing);
    waterline_normals(line, facing, shore->normal, shore->length);
    pool_drop(pool, facing);
    return OK;
}

/* Cliffs and beaches taper off toward a stretch that is fixed, and toward a lake just inland. */
static void find_freedom(Shore *shore) {
    const float reach = in_cells(shore, fmax(shore->options->retreat_m, shore->options->beach_m));
    PARALLEL_CELLS(shore->line.count)
    for (int64_t i = 0; i < shore->line.count; i++) {
        const Slot slot = shore->line.slots[i];
        bool fixed = shore_is_fixed(shore, frame_cell(shore->frame, slot.x, slot.y));
        for (int part = -1; part <= 3 && !fixed; part++) {
            const float inland = part < 0 ? -0.75F : reach * (float)(part + 1) / 4;
            const int64_t cell = cell_near(&shore->line, slot,
                                           vec2f_step(shore->point[i], shore->normal[i], -inland));
            fixed = cell >= 0 && shore_is_fixed(shore, cell);
        }
        shore->freedom[i] = !fixed;
    }
    waterline_blur(&shore->line, 2 * reach, shore->freedom);
    for (int64_t i = 0; i < shore->line.count; i++)
        shore->freedom[i] = smoothstep_f(0.6F, 1, shore->freedom[i]);
}

static Status run_stages(Shore *shore) {
    const CoastData *data = shore->data;
    /* The shore reads these only here and there, and later. */
    done_with(shore, data->discharge_m3_yr);
    done_with(shore, data->erodibility);
    TRY(check_heights(data));
    TRY(trace(shore));
    TRY(floor_lay(shore));
    memory_copy(data->land, data->old_land, frame_cells(shore->frame));
    find_freedom(shore);
    surf_measure_exposure(shore);
    TRY(rivers_supply(shore));
    TRY(surf_cut_cliffs(shore));
    TRY(surf_draw_exposure(shore));
    TRY(deltas_build(shore));
    TRY(beaches_build(shore));
    return mud_settle(shore);
}

Status coast_shape(const CoastOptions *options, const CoastData *data, CoastReport *report) {
    *report = (CoastReport){0};
    Shore shore = {.options = options, .data = data, .frame = data->frame, .report = report};
    const Status status = run_stages(&shore);
    list_free(&shore.mouths);
    pool_free(&shore.pool);
    return status;
}
