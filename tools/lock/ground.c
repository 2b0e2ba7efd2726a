/* The coarse ground of a lock. */
#include <unistd.h>

#include "cli/inputs/history.h"
#include "cli/pass.h"
#include "field/regrid.h"
#include "field/window.h"
#include "lock/capture.h"

enum { MOST_BASIN_NODES = 1 << 16, LEAST_NODE_CELLS = 4, MOST_BASINS = 1 << 24 };

bool is_behind_world(const Capture *capture, const Grid *grid) {
    Text *differences = tool_array(1, sizeof *differences);
    const List own = history_lines(grid, NULL), all = history_lines(capture->world, NULL);
    for (int64_t i = 0; i < own.count; i++)
        if (!has_word(&all, word_at(&own, i)))
            return false;
    return !frame_differences(&grid->frame, &capture->world->frame, "", differences);
}

/* A build that was cut short leaves newer ground than world.grid's. So may a copy of the folder,
 * but then most of its land has the same heights, unless later passes changed those. */
static bool has_same_land(const Capture *capture, const Grid *grid) {
    const Layer *own = grid_find(grid, "height"), *last = grid_find(capture->world, "height");
    int64_t same = 0, all = 0;
    for (int64_t i = 0; own && last && i < frame_cells(&grid->frame); i++) {
        const float height_m = ((const float *)own->data)[i];
        all += height_m > 0;
        same += height_m > 0 && height_m == ((const float *)last->data)[i];
    }
    return 2 * same >= all;
}

const Grid *capture_solve(const Capture *capture) {
    static const char *const names[] = {"meet", "solve"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *file = tool_format("grids/%s.grid", names[i]),
                   *path = tool_format("%s/%s", capture->out, file);
        const Grid *grid = access(path, F_OK) == 0 ? load_grid(path) : NULL;
        if (grid && is_behind_world(capture, grid) &&
            (!is_newer(capture, file, "world.grid") || has_same_land(capture, grid)))
            return grid;
    }
    return NULL;
}

static const uint8_t *basins_held(const Capture *capture, const float *basin) {
    const Frame *map = &capture->world->frame, *window = &capture->lock->frame;
    uint8_t *is_held = tool_array(MOST_BASINS, 1), *mask = tool_array(frame_cells(map), 1);
    for (int64_t y = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++)
            if (capture->lock->distance[y * window->width + x] <= (float)lock_rim_cells(map)) {
                const int64_t cell = window_cell(map, window, x, y);
                is_held[(int64_t)clamp_d(basin[cell], 0, MOST_BASINS - 1)] = mask[cell] = 1;
            }
    for (int64_t i = 0; i < frame_cells(map); i++)
        mask[i] |= basin[i] > 0 && is_held[(int64_t)clamp_d(basin[i], 0, MOST_BASINS - 1)];
    return mask;
}

/* Half way from the mean to the lowest, which keeps narrow valleys open. Four digits are enough. */
static float node_height_m(const Frame *map, const Solved *ground, const uint8_t *mask,
                           Footprint box) {
    float sum_m = 0, least_m = INFINITY, count = 0;
    bool is_wanted = false;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t i = y * map->width + box.left; i < y * map->width + box.right; i++) {
            const float height_m = ground->land[i] ? solved_surface_m(ground, i) : 0;
            sum_m += height_m;
            least_m = min_f(least_m, height_m);
            count++;
            is_wanted |= mask[i];
        }
    return is_wanted ? bits_float(float_bits((sum_m / count + least_m) / 2) & ~0xffU) : NAN;
}

static void capture_basins(Capture *capture, const Solved *ground) {
    const Frame *map = &capture->world->frame;
    const Layer *basin = grid_find(capture->world, "basin");
    if (!basin)
        return;
    const uint8_t *mask = basins_held(capture, layer_as_f32(map, basin));
    int64_t cells = 0, node_cells = LEAST_NODE_CELLS;
    for (int64_t i = 0; i < frame_cells(map); i++)
        cells += mask[i];
    while (cells > MOST_BASIN_NODES * node_cells * node_cells)
        node_cells *= 2;
    Grid *whole = tool_array(1, sizeof *whole);
    const Frame *coarse = &whole->frame;
    const int64_t width = ceil_div(map->width, node_cells);
    const double node_m = frame_world_width_m(map) / (double)width;
    whole->frame = frame_of_world(
        width, max_i64(nearest_i64(frame_world_height_m(map) / node_m), 1), node_m, map->wrap);
    float *height_m = tool_array(frame_cells(coarse), sizeof *height_m);
    uint8_t *is_known = tool_array(frame_cells(coarse), 1);
    for (int64_t y = 0, i = 0; y < coarse->height; y++)
        for (int64_t x = 0; x < coarse->width; x++, i++) {
            height_m[i] = node_height_m(map, ground, mask, regrid_footprint(map, coarse, x, y));
            is_known[i] = height_m[i] == height_m[i];
        }
    check(grid_put(whole, &(Layer){"height", "m", LAYER_F32, .data = height_m}));
    Frame window;
    check(window_of_mask(coarse, is_known, 1, &window));
    capture_grid(capture, LOCK_BASINS, capture_window(whole, &window));
}

static void capture_digest(Capture *capture) {
    const char *path = tool_format("%s/grids/solve.grid", capture->out);
    if (access(path, F_OK) != 0)
        return;
    const Grid *grid = load_grid(path);
    const float *height_m = layer_as_f32(&grid->frame, need_layer(grid, path, "height"));
    Text *text = tool_array(1, sizeof *text);
    text_add(text, "%s", free_ground_digest(&grid->frame, height_m).text);
    capture_part(capture, LOCK_FREE, text);
}

/* Without the solve's own grid, the finished ground stands in for it. */
void capture_ground(Capture *capture) {
    const Grid *solve = capture_solve(capture);
    const Frame *window = &capture->lock->frame;
    need_layer(capture->world, "world.grid", "height");
    Solved ground, part;
    Grid *solved = capture_window(solved_layers(solve ? solve : capture->world, &ground), window);
    check(solved_of(solved, &part));
    for (int64_t i = 0; i < frame_cells(window); i++)
        part.height_m[i] = part.land[i] ? part.height_m[i] : 0;
    const Grid *world = capture_window(capture->world, window);
    if (grid_find(world, "course"))
        check(grid_put(solved, grid_find(world, "course")));
    if (grid_find(world, "lake"))
        check(grid_put(solved, &(Layer){LOCK_FINISHED_LAKE, "1", LAYER_U8,
                                        .data = grid_find(world, "lake")->data}));
    capture_grid(capture, LOCK_WORLD, world);
    capture_grid(capture, LOCK_SOLVED, solved);
    capture_basins(capture, &ground);
    capture_digest(capture);
}
