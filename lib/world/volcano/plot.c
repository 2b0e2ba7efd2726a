#include "world/volcano/plot.h"

#include "base/parallel.h"
#include "field/landmass.h"
#include "flow/lake.h"
#include "grid/cells.h"

enum { MARGIN_CELLS = 3 };

uint32_t volcano_seed(const Frame *map, int64_t seed, Vec2 at) {
    return hash_at(hash_stream((uint64_t)seed, 0x701c),
                   (int32_t)frame_wrap_column(map, map->column + nearest_i64(at.x)),
                   (int32_t)(map->row + nearest_i64(at.y)));
}

int64_t plot_cell(const VolcanoPlot *plot, Vec2 at) {
    return frame_nearest_cell(&plot->frame, nearest_i64(at.x), nearest_i64(at.y));
}

int64_t plot_on_map(const Frame *map, const VolcanoPlot *plot, int64_t x, int64_t y) {
    if (map->sphere) {
        const Vec3 direction = chart_direction(&plot->chart, (Vec2){(double)x, (double)y});
        const Vec3 at = sphere_point(map, direction);
        return frame_cell(map, nearest_i64(at.x) % map->world_width,
                          min_i64(nearest_i64(at.y), map->world_height - 1 - map->row));
    }
    return x < map->width || !frame_wraps(map) ? frame_cell(map, plot->left + x, plot->top + y)
                                               : -1;
}

uint8_t plot_kind_of(const VolcanoGround *g, const Volcano *volcano, int64_t cell) {
    if (cell < 0 || isnan(g->before_m[cell]))
        return PLOT_VOID;
    if (g->old_land && !g->old_land[cell])
        return g->jitter && !g->jitter[cell] ? PLOT_HELD
               : volcano->is_painted         ? PLOT_SHORE
                                             : PLOT_SEA;
    const bool is_lake = g->lake[cell] == LAKE_SPILLS || g->lake[cell] == LAKE_CLOSED;
    return is_lake || (g->course_m && g->course_m[cell] > 0) ? PLOT_HELD : PLOT_LAND;
}

/* Holds all land but the centre's own, and reads it as sea, so that it has no say in the shape. */
static Status hold_other_land(VolcanoPlot *plot, uint8_t *land) {
    Landmasses masses;
    TRY(landmasses_find(&plot->frame, land, &plot->pool, &masses));
    memset(land, 0, (size_t)frame_cells(&plot->frame));
    land[plot_cell(plot, plot->centre)] = 1;
    for (const Landmass *mass = masses.items; mass < masses.items + masses.count; mass++) {
        if (landmass_touches(&plot->frame, mass, land))
            continue;
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
            for (int64_t i = run_start(&plot->frame, run), n = run->length; n--; i++) {
                plot->kind[i] = PLOT_HELD;
                plot->before_m[i] = plot->height_m[i] = 0;
            }
    }
    return OK;
}

Status plot_cut(const VolcanoGround *g, Volcano *volcano, int64_t seed, VolcanoPlot *plot) {
    const double radius = volcano->wish.radius_m / g->frame->cell_m;
    const int64_t half = (int64_t)(PLOT_REACH * radius) + MARGIN_CELLS, side = 2 * half + 1;
    *plot = (VolcanoPlot){volcano,
                          frame_of_world(side, side, g->frame->cell_m, false),
                          nearest_i64(volcano->at.x) - half,
                          nearest_i64(volcano->at.y) - half,
                          .radius = radius,
                          .seed = volcano_seed(g->frame, seed, volcano->at)};
    plot->centre = (Vec2){volcano->at.x - (double)plot->left, volcano->at.y - (double)plot->top};
    if (g->frame->sphere) {
        const Vec3 up = sphere_direction_at(g->frame, (Vec3){volcano->at.x, volcano->at.y, 0});
        plot->chart = chart_about(g->frame, up, plot->frame);
        plot->chart.centre = plot->centre;
    }
    plot->kind = POOL_ARRAY(&plot->pool, uint8_t, side * side);
    plot->before_m = plot_field(plot);
    plot->height_m = plot_field(plot);
    plot->lava_m = plot_field(plot);
    plot->ash_m = plot_field(plot);
    uint8_t *land = POOL_ARRAY(&plot->pool, uint8_t, side * side);
    TRY(pool_status(&plot->pool));
    PARALLEL_FOR(y, 0, side, side * side)
        for (int64_t x = 0, i = y * side; x < side; x++, i++) {
            const int64_t cell = plot_on_map(g->frame, plot, x, y);
            plot->kind[i] = plot_kind_of(g, volcano, cell);
            if (plot->kind[i] == PLOT_VOID)
                continue;
            land[i] = !g->old_land || g->old_land[cell];
            plot->before_m[i] = g->before_m[cell];
            plot->height_m[i] = g->height_m[cell];
            plot->lava_m[i] = g->lava_m[cell];
            plot->ash_m[i] = g->ash_m[cell];
        }
    if (volcano->is_painted && g->old_land)
        TRY(hold_other_land(plot, land));
    return g->frame->sphere ? plot_blend_from_globe(g, plot) : OK;
}

Status plot_paste(const VolcanoGround *g, VolcanoPlot *plot) {
    if (g->frame->sphere)
        return plot_paste_on_globe(g, plot);
    const int64_t side = plot->frame.width;
    PARALLEL_FOR(y, 0, side, side * side)
        for (int64_t x = 0, i = y * side; x < side; x++, i++) {
            if (plot->kind[i] == PLOT_VOID || plot->kind[i] == PLOT_HELD)
                continue;
            const int64_t cell = plot_on_map(g->frame, plot, x, y);
            const bool is_land = plot->kind[i] == PLOT_LAND || plot->height_m[i] > 0;
            g->height_m[cell] = plot->height_m[i];
            g->lava_m[cell] = is_land ? plot->lava_m[i] : 0;
            g->ash_m[cell] = is_land ? plot->ash_m[i] : 0;
            if (g->land)
                g->land[cell] = is_land;
            if (plot->level_m && !isnan(plot->level_m[i])) {
                g->lake[cell] = LAKE_CLOSED;
                g->level_m[cell] = plot->level_m[i];
            }
        }
    return OK;
}

float *plot_noise(VolcanoPlot *plot, double reach, double wavelength_cells, int octaves,
                  double gain, uint32_t use) {
    const Fractal fractal = fractal_make(&plot->frame, fmax(wavelength_cells, 2), octaves, gain,
                                         hash_stream(plot->seed, use));
    const int64_t side = plot->frame.width;
    float *values = plot_field(plot);
    const double radius = reach * plot->radius + MARGIN_CELLS;
    PARALLEL_FOR(y, 0, values ? side : 0, side * side) {
        const double down = (double)y - plot->centre.y,
                     half = sqrt(fmax(radius * radius - down * down, 0));
        const int64_t west = max_i64((int64_t)(plot->centre.x - half), 0),
                      end = min_i64((int64_t)(plot->centre.x + half), side);
        fractal_add_row(&fractal, (double)west, (double)y, 1, end - west, 1,
                        values + y * side + west);
    }
    return values;
}
