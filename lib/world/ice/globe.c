/* On a sphere, the steps that draw shapes work in a chart. Only what they change is brought back,
 * and the steps that settle water work on the map's own cells. */
#include "base/parallel.h"
#include "field/chart_change.h"
#include "field/charted.h"
#include "world/ice/icefield.h"

enum { RIM_CELLS = 2 };
#define LEAST_DEPTH_M 0.01F /* less than this is the ringing of the cubic */

typedef struct {
    Icefield *globe;
    Icefield flat;
    Charted charted;
    float *height_m, *till_m; /* of `flat`, as they were taken */
} IceChart;

/* All round its own land the chart has sea. */
static Status take_field(IceChart *c) {
    const Icefield *g = c->globe;
    Icefield *f = &c->flat;
    *f = (Icefield){
        g->options, g->data,  c->charted.chart.frame, frame_cells(&c->charted.chart.frame),
        g->cell_m,  g->scale, .main = g->main};
    memcpy(f->surveys, g->surveys, sizeof f->surveys);
    TRY(icefield_take_arrays(f));
    f->freedom = g->freedom ? POOL_ARRAY(&f->pool, uint8_t, f->cells) : NULL;
    c->height_m = POOL_ARRAY(&f->pool, float, f->cells);
    c->till_m = POOL_ARRAY(&f->pool, float, f->cells);
    TRY(pool_status(&f->pool));
    const ChartLayer layers[] = {CHART_LAYER(g->old_m, f->old_m, CHART_CUBIC),
                                 CHART_LAYER(g->height_m, f->height_m, CHART_CUBIC),
                                 CHART_LAYER(g->till_m, f->till_m, CHART_BILINEAR),
                                 CHART_LAYER(g->snowline_m[0], f->snowline_m[0], CHART_BILINEAR),
                                 CHART_LAYER(g->snowline_m[1], f->snowline_m[1], CHART_BILINEAR),
                                 CHART_LAYER(g->classes, f->classes, CHART_NEAREST),
                                 CHART_LAYER(g->lake, f->lake, CHART_NEAREST),
                                 CHART_LAYER(g->freedom, f->freedom, CHART_NEAREST)};
    charted_take(&c->charted, (ChartLayers){layers, COUNT_OF(layers), g->land});
    memory_copy(f->land, c->charted.land, f->cells);
    memory_copy(c->height_m, f->height_m, f->cells * (int64_t)sizeof(float));
    memory_copy(c->till_m, f->till_m, f->cells * (int64_t)sizeof(float));
    icefield_add_grain(f);
    for (int64_t i = 0; i < g->summits.count; i++) {
        const Vec3 top = frame_centre(&g->frame, ((const int64_t *)g->summits.items)[i]);
        const Vec2 at = chart_point(&c->charted.chart, sphere_direction_at(&g->frame, top));
        LIST_PUSH(&f->summits, int64_t,
                  frame_nearest_cell(&f->frame, nearest_i64(at.x), nearest_i64(at.y)));
    }
    return list_status(&f->summits);
}

static void give_batch(void *context, const ChartBatch *batch) {
    const IceChart *c = context;
    const Icefield *g = c->globe, *f = &c->flat;
    const ChartChange height = {&f->frame, c->height_m, f->height_m, f->land};
    const ChartChange till = {&f->frame, c->till_m, f->till_m, f->land};
    const ChartLayer covers[] = {CHART_LAYER(f->snowpack_m, g->snowpack_m, CHART_BILINEAR),
                                 CHART_LAYER(f->ice_m, g->ice_m, CHART_BILINEAR)};
    for (int64_t i = 0, cell = batch->cell; i < batch->count; i++, cell++) {
        const Vec2 at = {batch->x[i], batch->y[i]};
        chart_carry(&f->frame, at, (ChartLayers){covers, COUNT_OF(covers), f->land}, cell);
        if (icefield_freedom(g, cell) == 0) {
            g->ice_m[cell] = 0;
            continue;
        }
        g->height_m[cell] = chart_changed(&height, at, g->height_m[cell]);
        const float till_m = chart_changed(&till, at, g->till_m[cell]);
        g->till_m[cell] = till_m < LEAST_DEPTH_M ? 0 : till_m;
    }
}

static int64_t worn_cells(const Icefield *g) {
    int64_t worn = 0;
    PARALLEL_FOR_WITH(y, 0, g->frame.height, g->cells, reduction(+ : worn)) {
        const int64_t weight = icefield_row_weight(&g->frame, y);
        for (int64_t i = y * g->frame.width; i < (y + 1) * g->frame.width; i++)
            worn += weight * (g->height_m[i] < g->old_m[i]);
    }
    return worn / ICE_FULL_WEIGHT;
}

static Status give_field(IceChart *c, const Landmass *land) {
    Icefield *g = c->globe;
    if (c->flat.snowpack_m) {
        g->snowpack_m = g->snowline_m[EPOCH_ICE_AGE];
        memory_set(g->snowpack_m, 0, g->cells * (int64_t)sizeof(float));
    }
    TRY(chart_visit_map(&c->charted.chart, &g->frame, land, give_batch, c));
    for (int64_t i = 0; i < g->summits.count; i++) {
        const int64_t top = ((const int64_t *)g->summits.items)[i];
        g->height_m[top] = g->old_m[top];
        g->ice_m[top] = 0;
    }
    if (c->flat.report.worn_cells)
        g->report.worn_cells = worn_cells(g);
    return OK;
}

static Status run_step(IceChart *c, const Landmass *land, Status (*step)(Icefield *)) {
    TRY(charted_open(&c->charted, &c->globe->frame, land, RIM_CELLS));
    TRY(take_field(c));
    TRY(step(&c->flat));
    return give_field(c, land);
}

Status icefield_on_square_cells(Icefield *f, Status (*step)(Icefield *)) {
    if (!f->frame.sphere)
        return step(f);
    Landmass land;
    TRY(landmass_of_mask(&f->frame, f->land, &f->pool, &land));
    IceChart chart = {.globe = f};
    const Status status = run_step(&chart, &land, step);
    icefield_free(&chart.flat);
    pool_free(&chart.charted.pool);
    return status;
}
