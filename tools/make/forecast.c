#include "make/forecast.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/json.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "formats/picture.h"
#include "grid/read.h"
#include "tile/detail/detail.h"
#include "tile/erode/erode.h"
#include "tile/refine/tiling.h"

enum { MAX_MANIFEST_BYTES = 1 << 28 };

static double grid_aspect(const char *path) {
    Grid grid = {0};
    const int fd = open(path, O_RDONLY);
    const double aspect = fd < 0 || grid_read(fd, &grid).failed
                              ? 0
                              : (double)grid.frame.height / (double)grid.frame.width;
    if (fd >= 0)
        close(fd);
    grid_free(&grid);
    return aspect;
}

/* Height over width. It is 0 if there is no header, and the first pass then says what is wrong. */
static double painting_aspect(void) {
    char start[64];
    const Text file = {.items = start,
                       .count = file_opening("state/painting.png", start, sizeof start)};
    PictureHead head = {0};
    return file.count <= 0 || picture_read_head(&file, &head).failed
               ? 0
               : (double)head.height / (double)head.width;
}

Forecast forecast_read(const char *planet) {
    Forecast forecast = {0};
    double *const fields[] = {
        &forecast.width_m,       &forecast.cell_m,      &forecast.tile_width_m,
        &forecast.tile_height_m, &forecast.tile_cell_m, &forecast.apron,
        &forecast.rounds,        &forecast.tile_side_m, &forecast.wrap};
    char *rest = tool_format("%s", json_lines(planet, "forecast"));
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = need_real(&rest, ' ', "planet.json");
    need_reals(&rest, COUNT_OF(forecast.window_m), forecast.window_m, "planet.json");
    forecast.rounds = forecast.rounds < 0 ? ERODE_USUAL_ROUNDS : forecast.rounds;
    const char *shaped = json_lines(planet, "shaped_as");
    forecast.height_m = forecast.width_m * (*shaped ? grid_aspect(shaped) : painting_aspect());
    forecast.tile_width_m = fmin(forecast.tile_width_m, forecast.width_m);
    forecast.tile_height_m = fmin(forecast.tile_height_m, forecast.height_m);
    const char *choices = read_text_file("state/choices.mk", MAX_MANIFEST_BYTES);
    forecast.has_glaciers = strstr(choices, "glaciers := yes");
    forecast.is_windowless = strstr(choices, "windowless := yes");
    forecast.is_charted = strstr(choices, "charted := yes");
    return forecast;
}

static Status list_tiles(const Forecast *forecast, List *tiles) {
    enum { PIXELS = 1 << 24 }; /* only the shape counts */
    Frame world, lattice;
    TRY(frame_fit(PIXELS, (int64_t)fmin(PIXELS * forecast->height_m / forecast->width_m, 1e15),
                  forecast->width_m, forecast->cell_m, forecast->wrap > 0, &world));
    TRY(window_lattice(&world, forecast->tile_cell_m, &lattice));
    return tiling_make(&world, &lattice, forecast->tile_side_m,
                       forecast->window_m[2] > 0 ? forecast->window_m : NULL, tiles);
}

bool forecast_may_list_tile(const Forecast *forecast, const char *name) {
    static List tiles, names;
    if (!tiles.count &&
        (forecast->is_charted || forecast->height_m <= 0 || list_tiles(forecast, &tiles).failed))
        return true;
    if (!names.count) {
        for (int64_t i = 0; i < tiles.count; i++)
            LIST_PUSH(&names, const char *, ((const TilePlace *)tiles.items)[i].name);
        list_sort(&names, sizeof(const char *), compare_words);
    }
    return has_sorted_word(&names, name);
}

typedef struct {
    const Forecast *forecast;
    bool bakes, publishes;
    double count; /* of worlds, or of whole tiles */
} Work;

/* How far glaciers reach is not known yet, so no world is refused for more than their least. */
static Cost world_cost(const void *what, double cell_m) {
    const Work *work = what;
    const double cells = work->forecast->width_m * work->forecast->height_m / (cell_m * cell_m);
    Cost cost = work->bakes ? cost_of_bake(cells, cells, cells) : cost_of_rates(cells);
    if (work->bakes && work->forecast->has_glaciers)
        cost.memory_mb = fmax(cost.memory_mb, cost_of_glaciers_mb(cells, 0, 0));
    cost.disk_mb =
        cost.disk_mb * work->count + (work->publishes ? cost_of_release(cells).disk_mb : 0);
    return cost;
}

static Cost tiles_cost(const void *what, double cell_m) {
    const Work *work = what;
    const Forecast *forecast = work->forecast;
    const double margin = (double)erode_reach((int64_t)forecast->rounds);
    const Frame world = frame_of_world((int64_t)ceil(forecast->width_m / forecast->cell_m), 1,
                                       forecast->cell_m, false);
    const double rim_m = 2 * (forecast->apron + margin) * cell_m +
                         2 * (double)detail_halo(&world, cell_m, NAN) * world.cell_m;
    const double patch_m2 = (forecast->tile_width_m + rim_m) * (forecast->tile_height_m + rim_m);
    Cost cost = cost_of_tile(forecast->tile_width_m / cell_m, forecast->tile_height_m / cell_m,
                             forecast->apron, margin, patch_m2 / (world.cell_m * world.cell_m));
    cost.disk_mb *= work->count;
    return cost;
}

double forecast_world_mb(const Forecast *forecast) {
    const double cell_m = forecast->cell_m;
    const double cells = forecast->width_m * forecast->height_m / (cell_m * cell_m);
    return ceil(fmax(world_cost(&(Work){forecast, true, false, 1}, cell_m).memory_mb,
                     forecast->has_glaciers ? cost_of_glaciers_mb(cells, cells, cells) : 0));
}

double forecast_tile_mb(const Forecast *forecast) {
    return ceil(tiles_cost(&(Work){.forecast = forecast}, forecast->tile_cell_m).memory_mb);
}

double forecast_tiles_disk_mb(const Forecast *forecast, double tiles) {
    return tiles_cost(&(Work){.forecast = forecast, .count = tiles}, forecast->tile_cell_m).disk_mb;
}

static SizedJob tiles_job(const Work *work, const char *name) {
    return (SizedJob){name, "tiles.cell_m", tiles_cost, work, work->forecast->tile_cell_m};
}

static bool would_make(const char *trace, const char *file) {
    return strstr(trace, tool_format("stale %s", file));
}

bool forecast_require(const Forecast *forecast, const Request *request, int seeds, Cost limits) {
    Work world = {forecast, true, has_word(&request->goals, "publish"), fmax(seeds, 1)};
    Work tiles = {.forecast = forecast,
                  .count = ceil(forecast->width_m / forecast->tile_width_m + 1) *
                           ceil(forecast->height_m / fmax(forecast->tile_height_m, 1) + 1)};
    Cost most = world_cost(&world, forecast->cell_m);
    most.memory_mb = fmax(most.memory_mb, forecast_tile_mb(forecast));
    most.disk_mb += tiles_cost(&tiles, forecast->tile_cell_m).disk_mb;
    if (limits_admit(most, limits))
        return false;

    /* Only what is stale counts, and the files that it replaces give their space back. The largest
     * of them stays until its successor is whole. */
    const char *trace = dag_trace(request);
    world.bakes = seeds || would_make(trace, "world.grid");
    if (world.bakes || would_make(trace, "grids/uplift.grid") ||
        would_make(trace, "grids/draft.grid")) {
        Cost with_old = limits;
        with_old.disk_mb += megabytes_under(seeds ? "seeds" : "grids");
        const char *name = seeds > 1 ? tool_format("%d seeds of this world", seeds) : "this world";
        limits_require(&(SizedJob){name, "cell_m", world_cost, &world, forecast->cell_m}, with_old);
    }
    if (!would_make(trace, "state/manifest.mk") && !would_make(trace, "tiles/"))
        return false;
    tiles.count = 1;
    const SizedJob one = tiles_job(&tiles, "one tile");
    limits_require(&one, limits);
    return true;
}

void forecast_require_tiles(const Forecast *forecast, const Request *request, Cost limits) {
    Work tiles = {.forecast = forecast};
    int count = 0;
    /* Each tile has a line "window.NAME := WEST,SOUTH,WIDTH,HEIGHT". */
    char *lines = tool_format("%s", read_text_file("state/manifest.mk", MAX_MANIFEST_BYTES));
    while (*lines) {
        char *line = next_field(&lines, '\n');
        if (!starts_with(line, "window."))
            continue;
        const char *name = next_field(&line, ' ') + strlen("window.");
        next_field(&line, ',');
        next_field(&line, ',');
        const double width_m = strtod(next_field(&line, ','), NULL), height_m = strtod(line, NULL);
        tiles.count += width_m * height_m / (forecast->tile_width_m * forecast->tile_height_m);
        limits.disk_mb += megabytes_under(tool_format("tiles/%s", name));
        count++;
    }
    if (has_word(&request->goals, "publish"))
        tiles.count *= 2; /* the release is a copy */
    const SizedJob all = tiles_job(&tiles, tool_format("the %d tiles", count));
    limits_require(&all, limits);
}
