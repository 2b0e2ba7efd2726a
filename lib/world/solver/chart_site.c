/* A landmass of a sphere, laid out in its chart. The law takes each cell's scale from there. */
#include "base/parallel.h"
#include "flow/lake.h"
#include "world/solver/chart_courses.h"
#include "world/solver/site.h"

enum { NOISE_PERIOD_CELLS = 1 << 20 };

/* Noise is indexed by position in a frame's world, and a chart's starts from its centre. So a
 * landmass has the same rock wherever on the globe it is painted, and a repaint does not move that.
 */
static void place_frames(SolveSite *site) {
    const Chart *chart = &site->charted.chart;
    const SolveData *home = site->home->data;
    Frame *frame = &site->frame, *rock = &site->rock_frame;
    *frame = chart->frame;
    frame->world_height = NOISE_PERIOD_CELLS;
    frame->world_width = frame->wrap ? frame->width : NOISE_PERIOD_CELLS;
    if (home->rock_frame) {
        *rock = *frame;
        rock->width = rock->world_width =
            frame->world_width * home->rock_frame->width / home->frame->width;
        rock->height = rock->world_height =
            frame->world_height * home->rock_frame->width / home->frame->width;
        site->data.rock_frame = rock;
    }
    frame->row = -nearest_i64(chart->centre.y);
    frame->column = frame->wrap ? 0 : -nearest_i64(chart->centre.x);
}

static Status draw_courses(SolveSite *site) {
    float *course_m = POOL_ARRAY(&site->pool, float, frame_cells(&site->frame));
    TRY(pool_status(&site->pool));
    courses_chart(&site->charted, site->home->data->course_m, course_m);
    site->data.course_m = course_m;
    return OK;
}

/* A closed lake is an outlet however narrow it is, so its western shore is given cells. */
static void pin_closed_lakes(const SolveSite *site) {
    const SolveData *home = site->home->data;
    const Landmass *mass = site->home_mass;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (int64_t cell = run_start(home->frame, run), end = cell + run->length; cell < end;
             cell++) {
            if (home->lake[cell] != LAKE_CLOSED)
                continue;
            const int64_t west = frame_neighbour(home->frame, cell, 4);
            if (west < 0 || home->lake[west] != LAKE_CLOSED)
                charted_pin(&site->charted, charted_cell(&site->charted, cell), cell);
        }
}

Status chart_site_lay(SolveSite *site) {
    const SolveData *home = site->home->data;
    TRY(charted_open(&site->charted, home->frame, site->home_mass, 0));
    place_frames(site);
    site->data.land = site->charted.land;
    site->own.chart = &site->charted.chart;
    for (int side = 0; side < 4; side++) /* land reaches these only at a pole of the chart */
        site->own.edge_heights[side] = side % 2 ? 0 : WALL_HEIGHT;
    if (site->home->has_closed_lake)
        pin_closed_lakes(site);
    return landmass_uses(home->frame, site->home_mass, home->course_m) ? draw_courses(site) : OK;
}

/* The ground round the part that is solved has its height too, since its ring of outlets may fall
 * between cells. */
static Status take_guide(SolveSite *site) {
    const SolveData *home = site->home->data;
    const int64_t cells = frame_cells(&site->frame);
    GuideCell *guide = POOL_ARRAY(&site->pool, GuideCell, cells);
    float *guide_m = POOL_ARRAY(&site->pool, float, cells);
    TRY(pool_status(&site->pool));
    chart_take(&site->charted.chart, home->frame,
               (ChartLayers){&CHART_LAYER(home->guide_m, guide_m, CHART_NEAREST), 1, NULL});
    const ChartLayer own[] = {CHART_LAYER(home->guide, guide, CHART_NEAREST),
                              CHART_LAYER(home->guide_m, guide_m, CHART_BILINEAR)};
    charted_take(&site->charted, (ChartLayers){own, COUNT_OF(own), home->land});
    memory_copy(site->data.height_m, guide_m, cells * (int64_t)sizeof *guide_m);
    site->data.guide = guide;
    site->data.guide_m = guide_m;
    return OK;
}

Status chart_site_fill(SolveSite *site, ChartLayers layers) {
    charted_take(&site->charted, layers);
    return site->home->data->guide ? take_guide(site) : OK;
}
