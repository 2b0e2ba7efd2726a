/* A plot on a sphere, whose cells lie between the map's. */
#include "base/parallel.h"
#include "flow/lake.h"
#include "world/volcano/plot.h"

#define LEAST_COVER_M 0.01F /* less lava or ash than this is the ringing of the cubic */

enum { CUT_HEIGHT, CUT_LAVA, CUT_ASH, CUT_LAYERS };

/* Only land that may change is blended, so that all else keeps its side of the sea's level. */
Status plot_blend_from_globe(const VolcanoGround *g, VolcanoPlot *plot) {
    const int64_t cells = frame_cells(&plot->frame);
    float *before_m = plot_field(plot);
    for (int i = 0; i < CUT_LAYERS; i++)
        plot->cut[i] = plot_field(plot);
    TRY(pool_status(&plot->pool));
    const ChartLayer layers[] = {CHART_LAYER(g->before_m, before_m, CHART_CUBIC),
                                 CHART_LAYER(g->height_m, plot->cut[CUT_HEIGHT], CHART_CUBIC),
                                 CHART_LAYER(g->lava_m, plot->cut[CUT_LAVA], CHART_BILINEAR),
                                 CHART_LAYER(g->ash_m, plot->cut[CUT_ASH], CHART_BILINEAR)};
    chart_take(&plot->chart, g->frame, (ChartLayers){layers, COUNT_OF(layers), NULL});
    float *const fields[CUT_LAYERS] = {plot->height_m, plot->lava_m, plot->ash_m};
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const bool blends =
            plot->kind[i] == PLOT_LAND || (plot->kind[i] == PLOT_SEA && plot->height_m[i] > 0);
        plot->before_m[i] = blends ? before_m[i] : plot->before_m[i];
        for (int k = 0; k < CUT_LAYERS; k++)
            fields[k][i] = plot->cut[k][i] = blends ? plot->cut[k][i] : fields[k][i];
    }
    pool_drop(&plot->pool, before_m);
    return OK;
}

typedef struct {
    const VolcanoGround *ground;
    const VolcanoPlot *plot;
} Pasting;

/* A crater's lake takes the cells nearest to its own, and those beside it that are no higher. */
static void paste_lake(const VolcanoGround *g, const VolcanoPlot *plot, Vec2 at, int64_t cell) {
    float level_m = NAN;
    for (int k = 0; k < 4; k++) {
        const Vec2 corner = {at.x + (k & 1 ? 0.5 : -0.5), at.y + (k & 2 ? 0.5 : -0.5)};
        level_m = fmaxf(level_m, plot->level_m[plot_cell(plot, corner)]);
    }
    if (g->height_m[cell] <= level_m || !isnan(plot->level_m[plot_cell(plot, at)])) {
        g->height_m[cell] = min_f(g->height_m[cell], level_m);
        g->lake[cell] = LAKE_CLOSED;
        g->level_m[cell] = level_m;
    }
}

static float pasted_cover_m(const VolcanoPlot *plot, const float *cut_m, const float *now_m,
                            Vec2 at, float own_m) {
    const float depth_m =
        chart_changed(&(ChartChange){&plot->frame, cut_m, now_m, NULL}, at, own_m);
    return depth_m == own_m || depth_m >= LEAST_COVER_M ? depth_m : 0;
}

static void paste_cell(const VolcanoGround *g, const VolcanoPlot *plot, Vec2 at, int64_t cell) {
    const uint8_t kind = plot_kind_of(g, plot->volcano, cell);
    const int64_t near = plot_cell(plot, at);
    const bool has_changed = plot->height_m[near] != plot->cut[CUT_HEIGHT][near];
    if (kind == PLOT_VOID || kind == PLOT_HELD || (kind == PLOT_SEA && !has_changed) ||
        (kind == PLOT_SHORE && !(has_changed && plot->lava_m[near] > 0)))
        return;
    const ChartChange change = {&plot->frame, plot->cut[CUT_HEIGHT], plot->height_m, NULL};
    const float own_m = g->height_m[cell];
    const float lowest_m = min_f(own_m, plot->height_m[near]);
    const float height_m = chart_changed(&change, at, own_m);
    g->height_m[cell] = lowest_m > 0 ? max_f(height_m, lowest_m / 2) : height_m;
    const bool is_land = kind == PLOT_LAND || g->height_m[cell] > 0;
    g->lava_m[cell] =
        is_land ? pasted_cover_m(plot, plot->cut[CUT_LAVA], plot->lava_m, at, g->lava_m[cell]) : 0;
    g->ash_m[cell] =
        is_land ? pasted_cover_m(plot, plot->cut[CUT_ASH], plot->ash_m, at, g->ash_m[cell]) : 0;
    if (g->land)
        g->land[cell] = is_land;
    if (plot->level_m && is_land)
        paste_lake(g, plot, at, cell);
}

static void paste_batch(void *context, const ChartBatch *batch) {
    const Pasting *pasting = context;
    for (int64_t i = 0; i < batch->count; i++) {
        const Vec2 at = {batch->x[i], batch->y[i]};
        const double last = (double)pasting->plot->frame.width - 1;
        if (at.x > 0 && at.y > 0 && at.x < last && at.y < last)
            paste_cell(pasting->ground, pasting->plot, at, batch->cell + i);
    }
}

Status plot_paste_on_globe(const VolcanoGround *g, VolcanoPlot *plot) {
    Landmass disc;
    TRY(chart_disc(g->frame, plot->chart.up, SQRT_HALF_F * (float)plot->frame.width, &plot->pool,
                   &disc));
    return chart_visit_map(&plot->chart, g->frame, &disc, paste_batch, &(Pasting){g, plot});
}
