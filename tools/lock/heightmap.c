/* A lock whose ground is a raster's. */
#include <errno.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/delegate.h"
#include "cli/folder.h"
#include "cli/pass.h"
#include "field/regrid.h"
#include "field/window.h"
#include "flow/area.h"
#include "flow/sea.h"
#include "grid/bilinear.h"
#include "grid/read.h"
#include "lock/capture.h"

#define MOST_SCALING 0.05 /* that passes with no warning */

static bool is_grid(const char *path) {
    static const char magic[] = "graben grid ";
    char start[sizeof magic] = {0};
    return file_opening(path, start, sizeof magic - 1) > 0 && strcmp(start, magic) == 0;
}

static const Grid *imported(const char *path) {
    if (is_grid(path))
        return load_grid(path);
    FILE *spool = tmpfile();
    if (!spool)
        die("cannot make a temporary file: %s", strerror(errno));
    pid_t process;
    check(process_start(
        (const char *[]){delegate_path("import"), "--quiet", "--fill-voids", "--in", path, NULL},
        (int[]){-1, fileno(spool), -1}, PROCESS_TIED, &process));
    if (process_status(process, true) != 0)
        die("%s could not be read as it is; give lock the grid that graben import makes of it, "
            "with "
            "the flags that it needs",
            path);
    Grid *grid = tool_array(1, sizeof *grid);
    lseek(fileno(spool), 0, SEEK_SET);
    check_in(path, grid_read(fileno(spool), grid));
    return grid;
}

/* Over the window, as a map of its own. */
static Solved ground_of(const char *path, const Frame *own, const double window_m[4],
                        double raise_m) {
    const Grid *raster = imported(path);
    const Frame *from = &raster->frame;
    refuse_stretch(path, (double)from->width, (double)from->height, window_m);
    const double scale = window_m[2] / ((double)from->width * from->cell_m);
    if (fabs(scale - 1) > MOST_SCALING)
        warn("%s is %.0f m wide, so in this window its slopes are %.3g times their own", path,
             (double)from->width * from->cell_m, 1 / scale);
    const int64_t cells = frame_cells(own);
    Solved ground = {tool_array(cells, 1), .discharge_m3_yr = tool_array(cells, sizeof(float)),
                     .height_m = tool_array(cells, sizeof(float))};
    const Frame flat = frame_of_world(from->width, from->height, from->cell_m, false);
    regrid_values(&flat, layer_as_f32(from, need_layer(raster, path, "height")), own,
                  ground.height_m);
    for (int64_t i = 0; i < cells; i++) {
        ground.height_m[i] += (float)raise_m;
        if (!(fabsf(ground.height_m[i]) <= MAX_KEPT_M))
            die("%s has a cell with no height; graben import --fill-voids mends that", path);
    }
    check(sea_find(own, ground.height_m, ground.land));
    AreaReport ignored;
    check(flow_area(own, ground.height_m, ground.land, (AreaOptions){1, true, NULL},
                    ground.discharge_m3_yr, NULL, &ignored));
    return ground;
}

/* Over a window of the globe's map. It has no height where that is not locked. */
static Solved ground_on_globe(const char *path, const Capture *capture, const Frame *window,
                              const double window_m[4], double raise_m) {
    const GlobeWindow place = globe_window(window, window_m);
    const double cell_m = window->cell_m;
    const Frame own = frame_of_world((int64_t)ceil(window_m[2] / cell_m),
                                     (int64_t)ceil(window_m[3] / cell_m), cell_m, false);
    const Solved flat = ground_of(path, &own, window_m, raise_m);
    const int64_t cells = frame_cells(window);
    Solved ground = {tool_array(cells, 1), .discharge_m3_yr = tool_array(cells, sizeof(float)),
                     .height_m = tool_array(cells, sizeof(float))};
    for (int64_t i = 0; i < cells; i++) {
        const Vec3 centre = frame_centre(window, i), on_map = point_to_world(window, centre);
        const Vec2 share = globe_window_shares(&place, centre);
        const double east_m = share.x * frame_world_width_m(&own),
                     north_m = (1 - share.y) * frame_world_height_m(&own);
        const int64_t nearest = bilinear_cell(&own, east_m, north_m);
        const float height_m = bilinear_sample(&own, flat.height_m, east_m, north_m);
        const bool is_locked = lock_distance_m(capture->lock, on_map.x, on_map.y) == 0;
        ground.land[i] = is_locked && flat.land[nearest];
        ground.discharge_m3_yr[i] = is_locked ? flat.discharge_m3_yr[nearest] : 0;
        ground.height_m[i] = !is_locked ? NAN
                             : (height_m > 0) == (flat.height_m[nearest] > 0)
                                 ? height_m
                                 : flat.height_m[nearest];
    }
    return ground;
}

static void add_layer(Grid *grid, const Frame *window, const char *name, LayerType type,
                      const void *samples) {
    Layer model;
    void *all;
    check(layer_describe(&model, name, type, layer_usual_unit(name)));
    check(grid_make(grid, &model, &all));
    for (int64_t i = 0; strcmp(name, "height") == 0 && i < frame_cells(&grid->frame); i++)
        ((float *)all)[i] = NAN;
    if (samples)
        window_paste(&grid->frame, window, samples, layer_type_bytes(type), all);
}

/* Its lowest edge is where its largest river is likely to leave. */
static void tell_level(const Grid *world, const Frame *window, const float *height_m) {
    float own_m = INFINITY, built_m = INFINITY;
    for (int64_t y = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++) {
            float there_m;
            if (x && y && x + 1 < window->width && y + 1 < window->height)
                continue;
            layer_read(need_layer(world, "world.grid", "height"),
                       window_cell(&world->frame, window, x, y), 1, &there_m);
            own_m = fminf(own_m, height_m[y * window->width + x]);
            built_m = min_f(built_m, max_f(there_m, 0));
        }
    note("its lowest edge is at %.0f m, where the built ground's is at %.0f m; --raise-m moves it",
         own_m, built_m);
}

void capture_heightmap(Capture *capture, const char *path, const double window_m[4],
                       double raise_m) {
    const Frame *map = &capture->world->frame, window = window_of_extent(map, capture->lock->box_m);
    if (!map->sphere && ((double)window.width * map->cell_m < window_m[2] - map->cell_m / 2 ||
                         (double)window.height * map->cell_m < window_m[3] - map->cell_m / 2))
        die("--window-m must lie wholly on the map, to take a heightmap");
    const Frame own = frame_of_world(window.width, window.height, map->cell_m, false);
    const Solved ground = map->sphere ? ground_on_globe(path, capture, &window, window_m, raise_m)
                                      : ground_of(path, &own, window_m, raise_m);
    tell_level(capture->world, &window, ground.height_m);
    Grid *grid = tool_array(1, sizeof *grid);
    grid->frame = capture->lock->frame;
    add_layer(grid, &window, "land", LAYER_U8, ground.land);
    add_layer(grid, &window, "discharge", LAYER_F32, ground.discharge_m3_yr);
    add_layer(grid, &window, "height", LAYER_F32, ground.height_m);
    Solved all;
    Grid *solved = solved_layers(grid, &all);
    capture_grid(capture, LOCK_SOLVED, solved);
    add_layer(solved, &window, "sediment", LAYER_U16, NULL);
    add_layer(solved, &window, "distributary", LAYER_U8, NULL);
    capture_grid(capture, LOCK_WORLD, solved);
}
