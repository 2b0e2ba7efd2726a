/* A landmass of a sphere, laid out in its chart. The law takes each cell's scale from there. */
#include "base/parallel.h"
#include "flow/lake.h"
#include "world/courses/charted.h"
#include "world/solver/site.h"

/* A chart lies in a world this many times as wide as the globe's map, at a place of its own. */
enum { NOISE_WORLDS = 16 };

/* Noise is indexed by world position, so this holds it to the chart's centre. */
static Frame place_frame(const Chart *chart, const Frame *map) {
    Frame globe = *map, frame = chart->frame;
    globe.column = globe.row = 0;
    const Vec3 centre = sphere_point(&globe, chart->up);
    const int64_t side = NOISE_WORLDS * max_i64(map->world_width, frame.width + frame.height);
    frame.world_height = side;
    frame.row = side / 4 + 4 * nearest_i64(centre.y) - nearest_i64(chart->centre.y);
    if (!frame.wrap) {
        frame.world_width = side;
        frame.column = side / 4 + 4 * nearest_i64(centre.x) - nearest_i64(chart->centre.x);
    }
    return frame;
}

static Status draw_courses(Site *site) {
    float *course_m = POOL_ARRAY(&site->pool, float, frame_cells(&site->frame));
    TRY(pool_status(&site->pool));
    courses_chart(&site->charted, site->home->data->course_m, course_m);
    site->data.course_m = course_m;
    return OK;
}

/* A closed lake is an outlet however narrow it is, so its western shore is given cells. */
static void pin_closed_lakes(const Site *site) {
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

Status chart_site_lay(Site *site) {
    const SolveData *home = site->home->data;
    TRY(charted_open(&site->charted, home->frame, site->home_mass, 0));
    site->frame = place_frame(&site->charted.chart, home->frame);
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
static Status take_guide(Site *site) {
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

Status chart_site_fill(Site *site, ChartLayers layers) {
    charted_take(&site->charted, layers);
    return site->home->data->guide ? take_guide(site) : OK;
}
