/* Finds the parts of each landmass that its ice can reach, and shapes each in its own window. */
#include "base/parallel.h"
#include "field/distance.h"
#include "field/window.h"
#include "world/ice/icefield.h"

#define FULL_SCALE_M 1e4 /* a smaller world gets a miniature of what one this wide would */
/* In half widths of a glacier that had all of a landmass's snow: how far a tongue may run from
 * the snow, and how far to the side it may wear for each unit of `width`. */
#define TONGUE_REACH 10.0F
#define TROUGH_REACH 3.0F

typedef struct {
    const IceOptions *options;
    const IceData *data;
    IceReport *report;
} IceJob;

static float scale_of(const Frame *frame) {
    const double size_m = fmax(frame_world_width_m(frame), frame_world_height_m(frame));
    return (float)fmin(size_m / FULL_SCALE_M, 1);
}

float ice_reach_cells(const Frame *frame, float snow_m2, float width) {
    const float half_width_m = glacier_half_width_m(&(Icefield){.scale = scale_of(frame)}, snow_m2);
    return (TONGUE_REACH + TROUGH_REACH * width) * max_f(half_width_m / (float)frame->cell_m, 1);
}

static bool gathers_ice(const IceJob *job, const Landmass *mass) {
    const uint8_t *classes = job->data->classes;
    for (const Run *run = mass->runs; classes && run < mass->runs + mass->run_count; run++)
        for (int64_t i = run_start(job->data->frame, run), n = run->length; n--; i++)
            if (job->options->classes[classes[i]].gathers_ice)
                return true;
    return !classes;
}

static Frame window_round(const Frame *map, const Landmass *mass) {
    return window_of_cells(map, mass->column - 1, mass->row - 1, mass->column + mass->width + 1,
                           mass->row + mass->height + 1);
}

/* The pieces, in the window of `whole`, of the land that is near its snow. */
static Status find_reaches(Icefield *whole, const Landmass *mass, Landmasses *reaches) {
    uint8_t *mask = POOL_ARRAY(&whole->pool, uint8_t, whole->cells);
    TRY(pool_status(&whole->pool));
    const float snow_m2 = (float)snowlines_mark(whole, mass, mask) * whole->cell_m * whole->cell_m;
    if (snow_m2 < icefield_least_m2(whole))
        return OK;
    float *distance = POOL_ARRAY(&whole->pool, float, whole->cells), widest = 1;
    TRY(pool_status(&whole->pool));
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        if (whole->surveys[c].relief_m > 0)
            widest = max_f((float)whole->options->classes[c].width, widest);
    const float reach = ice_reach_cells(&whole->frame, snow_m2, widest);
    TRY(distance_to_mask(&whole->frame, mask, reach + 1, distance));
    PARALLEL_FOR(r, 0, mass->run_count, mass->cells)
        for (int64_t i = icefield_run_start(whole, &mass->runs[r]), n = mass->runs[r].length; n--;
             i++)
            mask[i] = distance[i] < reach;
    pool_drop(&whole->pool, distance);
    TRY(landmasses_find(&whole->frame, mask, &whole->pool, reaches));
    pool_drop(&whole->pool, mask);
    return OK;
}

/* Moves a piece of a window onto its map, where the seam may cut a run in two. */
static Status place_on_map(const Frame *map, const Frame *window, Landmass *piece, List *runs) {
    for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++) {
        const int64_t start = window_cell(map, window, run->column, run->row);
        const int32_t row = (int32_t)(start / map->width), column = (int32_t)(start % map->width);
        const int32_t length = (int32_t)min_i64(run->length, map->width - column);
        LIST_PUSH(runs, Run, (Run){row, column, length});
        if (length < run->length)
            LIST_PUSH(runs, Run, (Run){row, 0, run->length - length});
    }
    const int64_t corner = window_cell(map, window, piece->column, piece->row);
    piece->column = corner % map->width;
    piece->row = corner / map->width;
    piece->runs = runs->items;
    piece->run_count = runs->count;
    return list_status(runs);
}

static Status shape(Icefield *f, const Landmass *piece) {
    TRY(icefield_load(f, piece));
    TRY(snowlines_find(f, piece));
    TRY(summits_find(f, piece));
    if (!f->frame.sphere)
        icefield_add_grain(f);
    TRY(icefield_on_square_cells(f, troughs_carve));
    TRY(fjords_flood(f));
    TRY(icefield_on_square_cells(f, tongues_lay));
    TRY(hollows_settle(f));
    TRY(forefields_strew(f));
    icefield_store(f, piece);
    return OK;
}

static Status shape_reach(const IceJob *job, const Icefield *whole, Landmass piece) {
    const Frame *map = job->data->frame;
    Icefield f = *whole;
    f.pool = (Pool){0};
    List runs = {0};
    Status status = place_on_map(map, &whole->frame, &piece, &runs);
    f.frame = window_round(map, &piece);
    f.cells = frame_cells(&f.frame);
    if (!status.failed)
        status = shape(&f, &piece);
    list_free(&runs);
    icefield_free(&f);
#pragma omp critical(ice_report)
    {
        job->report->worn_cells += f.report.worn_cells;
        job->report->ice_cells += f.report.ice_cells;
        job->report->fjord_cells += f.report.fjord_cells;
        job->report->lakes += f.report.lakes;
        job->report->pinned_cells += f.report.pinned_cells;
    }
    return status;
}

static Status shape_landmass(void *context, const Landmass *mass) {
    const IceJob *job = context;
    const Frame *map = job->data->frame;
    Icefield whole = {job->options, job->data, window_round(map, mass),
                      .cell_m = (float)map->cell_m};
    whole.scale = scale_of(map);
    whole.cells = frame_cells(&whole.frame);
    const float least_cells = icefield_least_m2(&whole) / (whole.cell_m * whole.cell_m);
    if ((float)mass->cells < least_cells || !gathers_ice(job, mass))
        return OK;
    snowlines_survey(&whole, mass);
    Landmasses reaches = {0};
    Status status = find_reaches(&whole, mass, &reaches);
    for (int64_t i = 0; !status.failed && i < reaches.count; i++)
        if ((float)reaches.items[i].cells >= least_cells)
            status = shape_reach(job, &whole, reaches.items[i]);
    pool_free(&whole.pool);
    return status;
}

Status ice_shape(const IceOptions *options, const IceData *data, IceReport *report) {
    *report = (IceReport){0};
    Pool pool = {0};
    Landmasses masses;
    Status status = landmasses_find(data->frame, data->old_land, &pool, &masses);
    if (!status.failed)
        status = landmasses_each(&masses, shape_landmass, &(IceJob){options, data, report});
    pool_free(&pool);
    return status;
}
