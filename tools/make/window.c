#include "make/window.h"

#include "cli/folder.h"
#include "cli/pass.h"
#include "field/distance.h"
#include "grid/local.h"
#include "tile/refine/tiling.h"

/* A place this many cells from the sea stays land, however the coast is shaped. */
#define INLAND_CELLS 12.0F

/* On a small globe, a window of this share of the circumference is true to 0.5 %. */
#define FLAT_SHARE 0.02

bool window_may_be_needed(const Forecast *forecast, const Request *request) {
    if (!forecast->is_windowless)
        return false;
    const char *trace = dag_trace(request);
    return strstr(trace, "stale state/manifest.mk") || strstr(trace, "stale tiles/");
}

/* Well inland, where the ground rises most, and away from the poles. */
static int64_t likely_cell(const Grid *shore, const float *land, double *land_share) {
    const Frame *frame = &shore->frame;
    const Layer *rise = grid_find(shore, grid_find(shore, "uplift") ? "uplift" : "height");
    const float *rises = rise ? layer_as_f32(frame, rise) : land;
    uint8_t *sea = tool_array(frame_cells(frame), 1);
    float *inland = tool_array(frame_cells(frame), sizeof *inland);
    for (int64_t i = 0; i < frame_cells(frame); i++)
        sea[i] = (uint8_t)(land[i] <= 0);
    check(distance_to_mask(frame, sea, INLAND_CELLS, inland));
    int64_t best = 0, count = 0;
    double most = 0;
    for (int64_t y = 0, i = 0; y < frame->height; y++) {
        const double central = sin_deg(180 * ((double)y + 0.5) / (double)frame->height);
        for (int64_t x = 0; x < frame->width; x++, i++) {
            const double merit =
                (double)inland[i] * inland[i] * (fmax(rises[i], 0) + 1e-6) * central * central;
            best = merit > most ? i : best;
            most = fmax(most, merit);
            count += !sea[i];
        }
    }
    *land_share = (double)count / (double)frame_cells(frame);
    return best;
}

static const char *example(const Forecast *forecast, const Frame *frame, int64_t cell) {
    const Vec3 at = point_to_world(frame, frame_centre(frame, cell));
    const double side_m = fmin(forecast->tile_side_m,
                               frame->sphere ? ceil(FLAT_SHARE * forecast->width_m) : INFINITY);
    const Vec2 degrees = map_to_degrees(forecast->width_m, at);
    if (frame->sphere)
        return tool_format("\"tiles\": {\"centre_deg\": [%.3f, %.3f], \"span_m\": [%.10g, %.10g]}",
                           degrees.x, degrees.y, side_m, side_m);
    return tool_format("\"tiles\": {\"window_m\": [%.10g, %.10g, %.10g, %.10g]}",
                       side_m * floor(at.x / side_m), side_m * floor(at.y / side_m), side_m,
                       side_m);
}

void window_require(const Forecast *forecast, Cost limits) {
    const Grid *shore = load_grid(WINDOW_SHORE);
    const Frame *frame = &shore->frame;
    double land_share;
    const int64_t cell = likely_cell(
        shore, layer_as_f32(frame, need_layer(shore, WINDOW_SHORE, "land")), &land_share);
    const double all =
        forecast->width_m * forecast->height_m / (forecast->tile_side_m * forecast->tile_side_m);
    const double tiles = ceil(land_share * all), disk_mb = forecast_tiles_disk_mb(forecast, tiles);
    if (frame->sphere)
        die("this target needs detail tiles, and a globe has those only in a window; choose one in "
            "planet.json, such as this, which is on land: %s",
            example(forecast, frame, cell));
    if (all > TILING_MAX_TILES || disk_mb > limits.disk_mb + megabytes_under("tiles"))
        die("this target needs detail tiles, and all the land would take about %.0f of them and "
            "%.0f GB of disk; choose a window in planet.json, such as this, which is on land: %s",
            tiles, ceil(disk_mb / 1000), example(forecast, frame, cell));
}
