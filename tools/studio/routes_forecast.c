/* The handler that says what an export will cost, or why it cannot be made. It judges the tiles as
 * graben tiles, graben chart and graben make will, but on the ground that the page shows. */
#include <string.h>

#include "cli/folder.h"
#include "export/engines/region.h"
#include "make/forecast.h"
#include "studio/studio.h"
#include "tile/chart/ground.h"
#include "tile/erode/erode.h"
#include "tile/refine/tiling.h"

enum { USUAL_APRON = 64 };

#define FARTHEST_M 1e12
#define LESS_GROUND "a wider spacing or a smaller window"

/* A fixed part, and parts for a million of the world's cells and of the tiles' samples. */
typedef struct {
    double fixed, per_cells, per_samples;
} Rate;

/* Fitted to the demo at two sizes of cell and of window. Seconds are on two cores. */
typedef struct {
    const char *name;
    Rate seconds, megabytes;
} Step;

static const Step BAKE = {"world", {1, 2, 0}, {5, 240, 0}};
static const Step ENGINE = {"engine", {0.3, 0, 0.35}, {0.5, 0, 5}};
static const Step OTHERS[] = {{"gltf", {2.5, 0, 1.6}, {20, 0, 60}},
                              {"gis", {0.2, 0.45, 0.15}, {1, 27, 4.5}},
                              {"web", {1, 5, 1}, {3, 7, 4.6}},
                              {"atlas", {4, 0.4, 0}, {9, 2.6, 0}}};
#define TILE_S_PER_SAMPLE 0.8e-6 /* with its margin */
#define TILE_START_S 0.1

typedef struct {
    double count, samples, seconds;
} Tiles;

static double amount(Rate rate, double cells, double samples) {
    return rate.fixed + (rate.per_cells * cells + rate.per_samples * samples) / 1e6;
}

static Status find_step(const char *target, const Step **step) {
    *step = engine_named(target) ? &ENGINE : NULL;
    for (int i = 0; i < COUNT_OF(OTHERS); i++)
        *step = strcmp(target, OTHERS[i].name) == 0 ? &OTHERS[i] : *step;
    return *step ? OK : FAIL("target must be one that graben exports, such as unreal");
}

static Status read_order(const HttpRequest *request, const Frame *world, Forecast *order) {
    static const char *const sides[] = {"west_m", "south_m", "width_m", "height_m"};
    *order = (Forecast){.width_m = frame_world_width_m(world),
                        .height_m = frame_world_height_m(world),
                        .apron = USUAL_APRON,
                        .rounds = ERODE_USUAL_ROUNDS};
    for (int i = 0; i < COUNT_OF(sides); i++)
        TRY(http_number(request, sides[i], i < 2 ? -FARTHEST_M : FRAME_MIN_CELL_M, FARTHEST_M,
                        &order->window_m[i]));
    TRY(http_number(request, "cell_m", FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &order->cell_m));
    TRY(http_number(request, "spacing_m", FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &order->tile_cell_m));
    TRY(http_number(request, "tile_m", 1, FARTHEST_M, &order->tile_side_m));
    order->tile_width_m = fmin(order->window_m[2], order->tile_side_m);
    order->tile_height_m = fmin(order->window_m[3], order->tile_side_m);
    return OK;
}

/* Puts the window on its chart. */
static Status find_chart(const Frame *globe, double window_m[4], LocalCrs *crs, Frame *chart) {
    const double round_m = frame_world_width_m(globe);
    const Vec3 middle = {window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0};
    *chart = local_frame(globe, local_centre_for(map_to_degrees(round_m, middle)), crs);
    const Local local = local_of(chart);
    if (chart_scale_error(&local, window_m) > CHART_GREATEST_ERROR)
        return FAIL(
            "that is too much of the globe to lie flat; keep the window under about %.2g km "
            "square",
            round_m / CHART_WINDOWS_ROUND / 1000);
    local_window_from_map(&local, window_m);
    return OK;
}

/* Tiles of open sea are left out, unless there are no others. */
static Status count_tiles(const Grid *world, const Forecast *order, List *places, Tiles *tiles) {
    double window_m[4];
    LocalCrs crs;
    Frame source = world->frame, lattice;
    memcpy(window_m, order->window_m, sizeof window_m);
    if (source.sphere)
        TRY(find_chart(&world->frame, window_m, &crs, &source));
    TRY(window_lattice(&source, order->tile_cell_m, &lattice));
    TRY(tiling_make(&source, &lattice, order->tile_side_m, window_m, places));
    const double rim = 2 * (order->apron + (double)erode_reach(ERODE_USUAL_ROUNDS));
    Tiles kinds[2] = {0};
    for (int64_t i = 0; i < places->count; i++) {
        const Frame *tile = &((const TilePlace *)places->items)[i].window;
        Tiles *kind = &kinds[world->frame.sphere || tiling_has_land(world, tile)];
        kind->count++;
        kind->samples += (double)frame_cells(tile);
        kind->seconds += TILE_START_S + TILE_S_PER_SAMPLE * ((double)tile->width + rim) *
                                            ((double)tile->height + rim);
    }
    *tiles = kinds[kinds[1].count > 0];
    return OK;
}

static Status require_room(const char *what, double need_mb, double free_mb, const char *remedy) {
    return need_mb <= free_mb
               ? OK
               : FAIL("that needs about %.0f GB of %s, and %.0f GB are free; take %s",
                      ceil(need_mb / 1000), what, floor(free_mb / 1000), remedy);
}

static Status add_forecast(const Grid *world, HttpRequest *request, List *places) {
    const Step *step;
    Forecast order;
    Tiles tiles = {0};
    TRY(find_step(http_word(request, "target"), &step));
    TRY(read_order(request, &world->frame, &order));
    if (step->seconds.per_samples > 0) {
        TRY(count_tiles(world, &order, places, &tiles));
        TRY(require_room("memory", forecast_tile_mb(&order), free_memory_mb(), LESS_GROUND));
    }
    const double cells = order.width_m * order.height_m / (order.cell_m * order.cell_m);
    const double whole_tiles = tiles.samples * order.tile_cell_m * order.tile_cell_m /
                               (order.tile_width_m * order.tile_height_m);
    const double bakes = strcmp(http_word(request, "lane"), "bake") != 0;
    TRY(bakes > 0
            ? require_room("memory", forecast_world_mb(&order), free_memory_mb(), "a larger cell")
            : OK);
    const double disk_mb = bakes * amount(BAKE.megabytes, cells, 0) +
                           forecast_tiles_disk_mb(&order, whole_tiles) +
                           amount(step->megabytes, cells, tiles.samples);
    if (disk_mb > free_disk_mb()) /* what it replaces gives its space back */
        TRY(require_room("disk", disk_mb, free_disk_mb() + megabytes_under(BAKE_FOLDER),
                         LESS_GROUND));
    Json *json = &(Json){.text = &request->reply};
    json_object(json, NULL);
    json_integer(json, "tiles", (int64_t)tiles.count);
    json_real(json, "time_s", "%.3g",
              bakes * amount(BAKE.seconds, cells, 0) + tiles.seconds +
                  amount(step->seconds, cells, tiles.samples));
    json_real(json, "disk_mb", "%.3g", disk_mb);
    json_end(json);
    return OK;
}

Status studio_forecast_export(void *studio, HttpRequest *request) {
    (void)studio;
    const char *folder;
    TRY(studio_find_folder(request, &folder));
    TRY(http_send_file(request, folder, studio_grid_of(folder, "final", "land").text));
    Grid world = {0};
    List places = {0};
    Status status = studio_read_sent_grid(request, &world);
    status = status.failed ? status : add_forecast(&world, request, &places);
    list_free(&places);
    grid_free(&world);
    return status;
}
