/* The dunes of a sphere. Each patch of sand is drawn in a chart, under the winds of its middle. */
#include "base/parallel.h"
#include "field/chart_change.h"
#include "tile/wind/bedforms.h"

enum { RIM_CELLS = 4 };

typedef struct {
    const Erg *erg;
    const float *rock_m;
    float *depth_m;
} GlobeSand;

typedef struct {
    const GlobeSand *globe;
    ChartChange change; /* from rock to sand */
} ChartSand;

/* Clockwise from the top of the chart, at the cell of a patch that is nearest to its middle. */
static double north_deg(const Chart *chart, const Frame *map, const Landmass *patch) {
    Vec3 sum = {0};
    for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++)
        for (int64_t x = run->column; x < run->column + run->length; x += RIM_CELLS)
            sum = vec_along(sum, sphere_direction_at(map, (Vec3){(double)x, run->row, 0}),
                            frame_row_breadth(map, run->row));
    Vec3 middle = {0};
    double nearest = -INFINITY;
    for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++) {
        const Vec3 at = {run->column + (run->length - 1) / 2.0, run->row, 0};
        const double nearness = vec_dot(sphere_direction_at(map, at), sum);
        middle = nearness > nearest ? at : middle;
        nearest = fmax(nearness, nearest);
    }
    const Vec2 from = chart_point(chart, sphere_direction_at(map, middle));
    middle.y -= 0.25;
    const Vec2 to = chart_point(chart, sphere_direction_at(map, middle));
    return angle_deg(seam_offset(from.x, to.x, frame_turn_cells(&chart->frame)), from.y - to.y);
}

static void give_batch(void *context, const ChartBatch *batch) {
    const ChartSand *sand = context;
    for (int64_t i = 0, cell = batch->cell; i < batch->count; i++, cell++) {
        const float rock_m = sand->globe->rock_m[cell];
        const float depth_m =
            chart_changed(&sand->change, (Vec2){batch->x[i], batch->y[i]}, rock_m) - rock_m;
        sand->globe->depth_m[cell] = depth_m > 0 ? floorf(depth_m / ERG_STEP_M) * ERG_STEP_M : 0;
    }
}

static Status draw_patch(const GlobeSand *globe, const Landmass *patch, Pool *pool) {
    const Erg *given = globe->erg;
    Chart chart;
    TRY(chart_fit(given->frame, patch, RIM_CELLS, &chart));
    const int64_t cells = frame_cells(&chart.frame);
    Erg erg = *given;
    erg.frame = &chart.frame;
    float *rock_m, *sand_m;
    float **const fields[] = {&erg.floor_m, &erg.supply, &erg.room, &rock_m, &sand_m};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = POOL_ARRAY(pool, float, cells);
    erg.form = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    const ChartLayer layers[] = {CHART_LAYER(given->floor_m, erg.floor_m, CHART_CUBIC),
                                 CHART_LAYER(globe->rock_m, rock_m, CHART_CUBIC),
                                 CHART_LAYER(given->supply, erg.supply, CHART_BILINEAR),
                                 CHART_LAYER(given->room, erg.room, CHART_BILINEAR),
                                 CHART_LAYER(given->form, erg.form, CHART_NEAREST)};
    chart_take(&chart, given->frame, (ChartLayers){layers, COUNT_OF(layers), NULL});
    const double turn_deg = north_deg(&chart, given->frame, patch);
    for (int form = 1; form < erg.form_count; form++)
        erg.forms[form].wind_from_deg += turn_deg;
    TRY(bedforms_on_world(&erg, rock_m, sand_m));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        sand_m[i] += rock_m[i];
    ChartSand sand = {globe, {&chart.frame, rock_m, sand_m, NULL}};
    return chart_visit_map(&chart, given->frame, patch, give_batch, &sand);
}

static Status work_patch(void *context, const Landmass *patch) {
    Pool pool = {0};
    const Status status = draw_patch(context, patch, &pool);
    pool_free(&pool);
    return status;
}

Status bedforms_on_globe(const Erg *erg, const float *rock_m, float *depth_m) {
    const int64_t cells = frame_cells(erg->frame);
    Pool pool = {0};
    uint8_t *is_sandy = POOL_ARRAY(&pool, uint8_t, cells);
    TRY(pool_status(&pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        is_sandy[i] = erg->supply[i] > 0;
    Landmasses patches;
    Status status = landmasses_find(erg->frame, is_sandy, &pool, &patches);
    if (!status.failed)
        status = landmasses_each(&patches, work_patch, &(GlobeSand){erg, rock_m, depth_m});
    pool_free(&pool);
    return status;
}
