/* Land that goes on beyond the map's edge. Each cell of the edge is carried straight outward with
 * its rates, so a range that is cut there goes on too, and the apron ends in water at 0 m. Rivers
 * then cross the edge where and as high as they would, and what lies beyond is thrown away. */
#include "base/parallel.h"
#include "world/solver/site.h"

/* Its depth goes with the landmass, so that cells of any size give the same basins. */
#define APRON_PER_SIDE 0.125
enum { LEAST_APRON_CELLS = 8 };

int64_t apron_cells(const Landmass *mass) {
    return max_i64((int64_t)(APRON_PER_SIDE * sqrt((double)(mass->width * mass->height))),
                   LEAST_APRON_CELLS);
}

bool apron_is_needed(const Problem *problem, const Landmass *mass) {
    bool is_needed = false;
    for (int side = 0; side < 4; side++)
        is_needed |=
            problem->goes_on[side] && landmass_is_at_edge(problem->data->frame, mass, side);
    return is_needed;
}

/* Where one of the landmass's runs starts in the site. */
static int64_t site_start(const SolveSite *site, const Run *run) {
    return (run->row - site->home_mass->row + site->apron[0]) * site->frame.width + run->column -
           site->home_mass->column + site->apron[3];
}

/* How far out in the apron a cell is, from 0 on the map to 1 in the water at its end. */
static float depth_at(const SolveSite *site, int64_t x, int64_t y) {
    const int64_t *apron = site->apron;
    const int64_t beyond[4] = {apron[0] - y, x + 1 + apron[1] - site->frame.width,
                               y + 1 + apron[2] - site->frame.height, apron[3] - x};
    float depth = 0;
    for (int side = 0; side < 4; side++)
        depth = max_f(depth, (float)beyond[side] / (float)(apron[side] + 1));
    return depth;
}

/* Copies the cells of the landmass's box outward. */
static void carry_out(const SolveSite *site, char *cells, int64_t bytes) {
    const Frame *frame = &site->frame;
    const int64_t *apron = site->apron, row_bytes = frame->width * bytes,
                  last_x = frame->width - apron[1] - 1, last_y = frame->height - apron[2] - 1;
    for (char *row = cells + apron[0] * row_bytes; row <= cells + last_y * row_bytes;
         row += row_bytes) {
        for (int64_t x = 0; x < apron[3]; x++)
            memcpy(row + x * bytes, row + apron[3] * bytes, (size_t)bytes);
        for (int64_t x = last_x + 1; x < frame->width; x++)
            memcpy(row + x * bytes, row + last_x * bytes, (size_t)bytes);
    }
    for (int64_t y = 0; y < frame->height; y++)
        if (y < apron[0] || y > last_y)
            memcpy(cells + y * row_bytes, cells + clamp_i64(y, apron[0], last_y) * row_bytes,
                   (size_t)row_bytes);
}

static void copy_in(const SolveSite *site, const void *from, void *to, int64_t bytes) {
    const Landmass *mass = site->home_mass;
    PARALLEL_FOR(i, 0, mass->run_count, mass->cells)
        memcpy((char *)to + site_start(site, &mass->runs[i]) * bytes,
               (const char *)from + run_start(site->home->data->frame, &mass->runs[i]) * bytes,
               (size_t)(mass->runs[i].length * bytes));
}

Status apron_lay(SolveSite *site) {
    const Problem *home = site->home;
    const Landmass *mass = site->home_mass;
    int64_t *apron = site->apron;
    for (int side = 0; side < 4; side++) {
        const bool is_at_edge = landmass_is_at_edge(home->data->frame, mass, side);
        apron[side] = is_at_edge && home->goes_on[side] ? apron_cells(mass) : 0;
        site->own.edge_heights[side] = is_at_edge && !apron[side] ? home->edge_heights[side] : 0;
        site->own.is_held[side] = home->is_held[side];
    }
    Frame *frame = &site->frame;
    *frame = landmass_window(home->data->frame, mass, 0);
    frame->width += apron[1] + apron[3];
    frame->height += apron[0] + apron[2];
    frame->column -= apron[3];
    frame->row -= apron[0];
    site->data.rock_frame = home->data->rock_frame;
    uint8_t *land = POOL_ARRAY(&site->pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&site->pool));
    copy_in(site, home->data->land, land, 1);
    carry_out(site, (char *)land, 1);
    site->data.land = land;
    return OK;
}

/* Given ground falls away to the water. */
static void taper(const SolveSite *site, float *height_m) {
    PARALLEL_FOR(y, 0, site->frame.height, frame_cells(&site->frame))
        for (int64_t x = 0; x < site->frame.width; x++)
            height_m[y * site->frame.width + x] *= 1 - depth_at(site, x, y);
}

/* A drawn river whose mouth is on the edge goes straight on to the water. Left to find its own way
 * there, it might turn along the edge. */
static void lead_mouths_out(const SolveSite *site, float *course_m) {
    const float mouth_m = (float)site->frame.cell_m / 2;
    carry_out(site, (char *)course_m, sizeof *course_m);
    for (int64_t y = 0, i = 0; y < site->frame.height; y++)
        for (int64_t x = 0; x < site->frame.width; x++, i++)
            if (course_m[i] > 0 && depth_at(site, x, y) > 0)
                course_m[i] = course_m[i] <= mouth_m ? course_m[i] * (1 - depth_at(site, x, y)) : 0;
}

/* A lake that was carried out would reach the water, and drain. */
Status apron_fill(SolveSite *site, ChartLayers layers) {
    const SolveData *home = site->home->data;
    for (const ChartLayer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        copy_in(site, layer->from, layer->to, layer->bytes);
        if (layer->to != site->data.lake)
            carry_out(site, layer->to, layer->bytes);
        if (layer->to == site->data.start_height_m)
            taper(site, layer->to);
    }
    if (!landmass_uses(home->frame, site->home_mass, home->course_m))
        return OK;
    float *course_m = POOL_ARRAY(&site->pool, float, frame_cells(&site->frame));
    TRY(pool_status(&site->pool));
    copy_in(site, home->course_m, course_m, sizeof *course_m);
    lead_mouths_out(site, course_m);
    site->data.course_m = course_m;
    return OK;
}

static void copy_back(const SolveSite *site, const float *from, float *to) {
    const Landmass *mass = site->home_mass;
    PARALLEL_FOR(i, 0, to ? mass->run_count : 0, mass->cells)
        memcpy(to + run_start(site->home->data->frame, &mass->runs[i]),
               from + site_start(site, &mass->runs[i]), (size_t)mass->runs[i].length * sizeof *to);
}

Status apron_return(SolveSite *site, bool has_sediment) {
    const SolveData *home = site->home->data;
    copy_back(site, site->data.height_m, home->height_m);
    copy_back(site, site->data.discharge_m3_yr, home->discharge_m3_yr);
    if (has_sediment) {
        copy_back(site, site->data.lake_level_m, home->lake_level_m);
        copy_back(site, site->data.alluvium_m, home->alluvium_m);
    }
    return OK;
}
