/* From a chart back to the sphere's map. There the ground is settled again, by the steps that end
 * any solve, so that it drains, its lakes are level and its drawn rivers lie lowest. */
#include "base/parallel.h"
#include "field/window.h"
#include "world/solver/course.h"
#include "world/solver/guide.h"
#include "world/solver/lakes.h"
#include "world/solver/site.h"

#define LEAST_DRAFT_M 0.01F
#define LEAST_POND_M 0.5F

/* Runs what follows for each `cell` of the map that is the landmass's. */
#define EACH_CELL(site, cell)                                                                      \
    PARALLEL_FOR(run_, 0, (site)->home_mass->run_count, (site)->home_mass->cells)                  \
        for (int64_t cell = run_start((site)->home->data->frame, &(site)->home_mass->runs[run_]),  \
                     end_ = cell + (site)->home_mass->runs[run_].length;                           \
             cell < end_; cell++)

static Status give(const SolveSite *site, const ChartLayer *layers, int count,
                   const uint8_t *mask) {
    return chart_give(&site->charted.chart, site->charted.map, site->home_mass,
                      (ChartLayers){layers, count, mask});
}

/* A draft is smooth, and makes no promise to drain. */
static Status return_draft(const SolveSite *site) {
    const SolveData *home = site->home->data;
    const ChartLayer layers[] = {
        CHART_LAYER(site->data.height_m, home->height_m, CHART_BILINEAR),
        CHART_LAYER(site->data.discharge_m3_yr, home->discharge_m3_yr, CHART_NEAREST)};
    TRY(give(site, layers, COUNT_OF(layers), site->charted.land));
    EACH_CELL(site, cell)
    if (home->height_m[cell] == 0)
        home->height_m[cell] = LEAST_DRAFT_M;
    return OK;
}

static Status give_heights(const SolveSite *site) {
    const SolveData *data = &site->data, *home = site->home->data;
    if (!home->start_height_m || site->home->options->method == METHOD_STEADY)
        return charted_give_heights(&site->charted, data->height_m, home->height_m);
    return charted_give_ground(&site->charted, (ChartedGround){data->start_height_m, data->height_m,
                                                               home->start_height_m, home->height_m,
                                                               home->discharge_m3_yr});
}

/* The chart's heights become the water's surface, and its lake levels the water's depth. */
static Status float_ponds(const SolveSite *site) {
    const SolveData *data = &site->data, *home = site->home->data;
    PARALLEL_CELLS(frame_cells(&site->frame))
    for (int64_t i = 0; i < frame_cells(&site->frame); i++) {
        const float level_m = data->lake_level_m[i];
        const bool is_wet = data->land[i] && !isnan(level_m);
        data->lake_level_m[i] = is_wet ? level_m - data->height_m[i] : 0;
        data->height_m[i] = is_wet ? level_m : data->height_m[i];
    }
    EACH_CELL(site, cell)
    if (home->lake_level_m)
        home->lake_level_m[cell] = 0;
    const ChartLayer layers[] = {
        CHART_LAYER(home->lake_level_m ? data->lake_level_m : NULL, home->lake_level_m,
                    CHART_NEAREST),
        CHART_LAYER(home->alluvium_m ? data->alluvium_m : NULL, home->alluvium_m, CHART_BILINEAR)};
    return give(site, layers, COUNT_OF(layers), data->land);
}

/* Makes lakes of the cells whose `lake_level_m` is, for now, a depth. */
static Status mark_ponds(Level *level) {
    const Landmass *mass = level->mass;
    const float *depth_m = level->problem->data->lake_level_m;
    level->lake = level->lake ? level->lake : level_sparse_field(level);
    TRY(pool_status(&level->pool));
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
        const RunStart at = level_place(level, run);
        for (int64_t i = 0; i < run->length; i++)
            if (depth_m[at.map + i] > 0)
                level->lake[at.cell + i] = 1;
    }
    return OK;
}

/* Gives each pond one level, and its bed again. */
static Status sink_ponds(const SolveSite *site, Pool *pool) {
    const SolveData *home = site->home->data;
    const Charted *charted = &site->charted;
    uint8_t *wet = POOL_ARRAY(pool, uint8_t, frame_cells(&charted->box));
    TRY(pool_status(pool));
    EACH_CELL(site, cell) {
        wet[charted_box_cell(charted, cell)] = home->lake_level_m[cell] > 0;
        home->lake_level_m[cell] = home->lake_level_m[cell] > 0 ? home->lake_level_m[cell] : NAN;
    }
    Landmasses ponds;
    TRY(landmasses_find(&charted->box, wet, pool, &ponds));
    for (const Landmass *pond = ponds.items; pond < ponds.items + ponds.count; pond++) {
        float level_m = INFINITY;
        for (int pass = 0; pass < 2; pass++)
            for (const Run *run = pond->runs; run < pond->runs + pond->run_count; run++)
                for (int64_t x = run->column; x < run->column + run->length; x++) {
                    const int64_t cell = window_cell(home->frame, &charted->box, x, run->row);
                    if (pass == 0) {
                        level_m = min_f(level_m, home->height_m[cell]);
                        continue;
                    }
                    home->height_m[cell] = level_m - max_f(home->lake_level_m[cell], LEAST_POND_M);
                    home->lake_level_m[cell] = level_m;
                }
    }
    return OK;
}

static Status settle(const SolveSite *site, Level *level, bool has_ponds) {
    const SolveData *home = site->home->data;
    TRY(level_load_water(level, site->home, site->home_mass));
    TRY(level_activate(level));
    level_start_from(level, home->height_m);
    level_pin_outlets(level);
    if (has_ponds)
        TRY(mark_ponds(level));
    if (home->guide) {
        Links links;
        TRY(guide_load(level));
        guide_pin_outlets(level);
        guide_blend(level);
        TRY(guide_route(level, false, &links));
    }
    TRY(course_begin(level));
    course_carve(level);
    TRY(level_route_finally(level));
    if (level->lake || level->base || level->course)
        TRY(level_settle_waters(level));
    if (home->guide)
        guide_report_flooding(level);
    return level_store(level);
}

Status chart_site_return(SolveSite *site, bool has_sediment) {
    const SolveData *home = site->home->data;
    if (site->home->options->draft && site->home->options->method == METHOD_STEADY)
        return return_draft(site);
    if (has_sediment)
        TRY(float_ponds(site));
    TRY(give_heights(site));
    const bool has_ponds = has_sediment && home->lake_level_m;
    Level level = {0};
    Status status = settle(site, &level, has_ponds);
    if (!status.failed && has_ponds)
        status = sink_ponds(site, &level.pool);
    level_free(&level);
    return status;
}
