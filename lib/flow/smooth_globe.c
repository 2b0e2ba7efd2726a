#include "flow/smooth_globe.h"

#include "base/parallel.h"
#include "field/chart_change.h"
#include "flow/area.h"

/* A chart lies about each end of each axis. It counts fully out to the first of these angles, and
 * not at all past the second; no place is over 55 degrees from them all. */
#define FULL_COSINE 0.8
#define LAST_DEG 60.0
#define LAST_COSINE 0.5
#define CHART_CELLS 1.12 /* of the map's, at its centre; they are 0.88 at 55 degrees */

typedef struct {
    const Frame *frame;
    const SmoothGround *ground;
    SmoothOptions options;
    const uint8_t *may_move, *land;
    float *result;
} GlobeSmoothing;

typedef struct {
    const GlobeSmoothing *globe;
    Chart chart;
    float *before, *after;
    uint8_t *land;
} ChartSmoothing;

static double weight_at(double cosine) {
    return smoothstep_d(LAST_COSINE, FULL_COSINE, fabs(cosine));
}

/* What the chart missed of the ground is kept only at an edge. */
static void give_batch(void *context, const ChartBatch *batch) {
    const ChartSmoothing *c = context;
    const GlobeSmoothing *s = c->globe;
    const float per_edge = (float)(1 / (s->options.edge_slope * s->frame->cell_m));
    for (int64_t i = 0, cell = batch->cell; i < batch->count; i++, cell++) {
        if (!s->may_move[cell])
            continue;
        const Vec2 at = {batch->x[i], batch->y[i]};
        float before = NAN, after = NAN;
        const ChartLayer both[] = {CHART_LAYER(c->before, &before, CHART_CUBIC),
                                   CHART_LAYER(c->after, &after, CHART_CUBIC)};
        chart_carry(&c->chart.frame, at, (ChartLayers){both, COUNT_OF(both), c->land}, 0);
        const float missed = s->ground->height[cell] - before, edges = missed * per_edge;
        const float change = after - before - missed / (1 + edges * edges);
        const Vec3 up = chart_direction(&c->chart, at);
        const double share = weight_at(vec_dot(up, c->chart.up)) /
                             (weight_at(up.x) + weight_at(up.y) + weight_at(up.z));
        s->result[cell] += isnan(change) ? 0 : (float)share * change;
    }
}

static Status smooth_face(const GlobeSmoothing *s, Vec3 up, Pool *pool) {
    Landmass disc;
    TRY(chart_disc(s->frame, up, LAST_DEG / 360 * (double)s->frame->world_width, pool, &disc));
    if (!landmass_touches(s->frame, &disc, s->may_move))
        return OK;
    const double cell_m = CHART_CELLS * s->frame->cell_m;
    const double half_m =
        2 * sphere_radius_m(s->frame) * tan_deg(LAST_DEG / 2) + s->options.radius_m;
    const int64_t side = 2 * (int64_t)ceil(half_m / cell_m) + 4, cells = side * side;
    ChartSmoothing c = {
        s, .chart = chart_about(s->frame, up, frame_of_world(side, side, cell_m, false))};
    c.chart.frame.cell_m = s->frame->cell_m; /* their mean size, for the radius and the slopes */
    c.before = POOL_ARRAY(pool, float, cells);
    c.after = POOL_ARRAY(pool, float, cells);
    c.land = POOL_ARRAY(pool, uint8_t, cells);
    float *course_m = POOL_ARRAY(pool, float, cells);
    uint8_t *lake = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    const ChartLayer layers[] = {CHART_LAYER(s->ground->height, c.before, CHART_CUBIC),
                                 CHART_LAYER(s->land, c.land, CHART_NEAREST),
                                 CHART_LAYER(s->ground->course_m, course_m, CHART_NEAREST),
                                 CHART_LAYER(s->ground->lake, lake, CHART_NEAREST)};
    chart_take(&c.chart, s->frame, (ChartLayers){layers, COUNT_OF(layers), s->land});
    SmoothOptions options = s->options;
    TRY(smooth_ground(&c.chart.frame, &(SmoothGround){c.before, course_m, c.land, lake}, &options,
                      c.after));
    return chart_visit_map(&c.chart, s->frame, &disc, give_batch, &c);
}

/* A cell that was not under water rises to its new sill. */
static Status fill_new_hollows(const GlobeSmoothing *s, Pool *pool) {
    const int64_t cells = frame_cells(s->frame);
    float *area = POOL_ARRAY(pool, float, cells), *before = POOL_ARRAY(pool, float, cells);
    float *after = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    AreaReport report;
    TRY(flow_area(s->frame, s->ground->height, s->land, (AreaOptions){0}, area, before, &report));
    TRY(flow_area(s->frame, s->result, s->land, (AreaOptions){0}, area, after, &report));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        if (s->may_move[i] && before[i] == s->ground->height[i])
            s->result[i] = after[i];
    return OK;
}

static Status smooth_all(GlobeSmoothing *s, Pool *pool) {
    const int64_t cells = frame_cells(s->frame);
    uint8_t *land = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        s->result[i] = s->ground->height[i];
        land[i] = fabsf(s->result[i]) <= MAX_HEIGHT && (!s->ground->land || s->ground->land[i]);
    }
    s->land = land;
    if (!(s->options.radius_m > 0 && s->options.edge_slope > 0))
        return OK;
    static const Vec3 FACES[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                 {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    for (int i = 0; i < COUNT_OF(FACES); i++) {
        Pool own = {0};
        const Status status = smooth_face(s, FACES[i], &own);
        pool_free(&own);
        TRY(status);
    }
    return fill_new_hollows(s, pool);
}

Status smooth_globe(const Frame *frame, const SmoothGround *ground, SmoothOptions options,
                    const uint8_t *may_move, float *result) {
    Pool pool = {0};
    const Status status =
        smooth_all(&(GlobeSmoothing){frame, ground, options, may_move, .result = result}, &pool);
    pool_free(&pool);
    return status;
}
