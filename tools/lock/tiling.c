#include "lock/tiling.h"

#include "base/records.h"
#include "cli/inputs/keeps.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/places.h"
#include "field/window.h"
#include "tile/chart/ground.h"

#define TILING_LINES                                                                               \
    "include \"tiles\"; input | with_window | .tiles | [.cell_m // 2], .window_m // [], "          \
    ".chart_deg // [] | map(tojson) | join(\" \")"

Tiling tiling_read(const Capture *capture) {
    const char *path = tool_format("%s/planet.json", capture->folder);
    char *rest = jq_lines((Jq){.program = TILING_LINES}, json_read(path), path);
    Tiling tiling = {.chart_deg = {NAN, NAN}};
    char *numbers = next_line(&rest);
    if (!next_real(&numbers, ' ', 0.01, 1e6, &tiling.cell_m))
        die("%s: tiles.cell_m must be a number of metres", path);
    double *m = tiling.window_m;
    if (*(numbers = next_line(&rest)) &&
        !(next_reals(&numbers, ' ', 1e12, 4, m) && m[2] > 0 && m[3] > 0))
        die("%s: tiles.window_m must be west, south, width and height", path);
    if (*(numbers = next_line(&rest)) && !next_reals(&numbers, ' ', 360, 2, tiling.chart_deg))
        die("%s: tiles.chart_deg must be a longitude and a latitude", path);
    return tiling;
}

static Vec2 centre_for(const Capture *capture, const Tiling *tiling) {
    if (!isnan(tiling->chart_deg[0]))
        return (Vec2){tiling->chart_deg[0], tiling->chart_deg[1]};
    const List files = lock_files(capture->folder);
    List *paths = tool_array(1, sizeof *paths);
    for (int64_t i = 0; i < files.count; i++)
        LIST_PUSH(paths, const char *,
                  tool_format("%s/" LOCK_FOLDER "/%s", capture->folder, word_at(&files, i)));
    return keeps_chart_centre(paths, &capture->world->frame, tiling->window_m);
}

/* Every cell of the chart that has any part in a locked cell of the globe. */
static bool find_locked(const Lock *lock, const Frame *chart, uint8_t *locked) {
    const Local local = local_of(chart);
    bool any = false;
    for (int64_t y = 0, i = 0; y < chart->height; y++)
        for (int64_t x = 0; x < chart->width; x++, i++) {
            const Vec3 middle = {frame_east_m(chart, x), frame_north_m(chart, y), 0};
            const Vec3 on_map = local_to_map(&local, middle);
            const bool is_near = lock_distance_m(lock, on_map.x, on_map.y) < 2 * chart->cell_m;
            for (int k = 0; is_near && k < 9; k++) {
                const int east = k % 3 - 1, north = k / 3 - 1;
                const Vec3 at = local_to_map(
                    &local, vec_along(middle, (Vec3){east, north, 0}, 0.499 * chart->cell_m));
                any |= locked[i] |= lock_distance_m(lock, at.x, at.y) == 0;
            }
        }
    return any;
}

bool tiling_on_chart(const Capture *globe, Tiling *tiling, Capture *chart) {
    if (tiling->window_m[2] <= 0)
        return false;
    Grid *ground = tool_array(2, sizeof *ground), *region = ground + 1;
    ground->frame = region->frame = local_frame(&globe->world->frame, centre_for(globe, tiling),
                                                tool_array(1, sizeof(LocalCrs)));
    uint8_t *locked = tool_array(frame_cells(&region->frame), 1);
    if (!find_locked(globe->lock, &region->frame, locked))
        return false;
    check(chart_ground(globe->world, ground));
    check(grid_put(region, &(Layer){"locked", "1", LAYER_U8, .data = locked}));
    Frame window;
    check(window_of_mask(&region->frame, locked, lock_rim_cells(&region->frame) + 2, &window));
    *chart = (Capture){globe->folder, globe->out, ground, .lock = NULL};
    capture_grid(chart, LOCK_REGION, capture_window(region, &window));
    capture_grid(chart, LOCK_WORLD, capture_window(ground, &window));
    capture_place(chart);
    window_on(&ground->frame, tiling->window_m);
    return true;
}
