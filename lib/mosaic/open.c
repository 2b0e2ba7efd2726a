#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/records.h"
#include "grid/bilinear.h"
#include "grid/local.h"
#include "mosaic/origin.h"
#include "mosaic/receipt.h"
#include "mosaic/sculpted.h"
#include "mosaic/store.h"

#define MAX_LIST_BYTES ((int64_t)1 << 27)

static Status create(Mosaic **made) {
    Pool pool = {0};
    Mosaic *mosaic = *made = POOL_ARRAY(&pool, Mosaic, 1);
    TRY(pool_status(&pool));
    mosaic->pool = pool;
    pthread_mutex_init(&mosaic->lock, NULL);
    return OK;
}

void mosaic_close(Mosaic *mosaic) {
    while (mosaic) {
        for (int i = 0; i < MOSAIC_OPEN_TILES; i++)
            store_close(&mosaic->open[i]);
        list_free(&mosaic->tiles);
        list_free(&mosaic->cuts[0]);
        list_free(&mosaic->cuts[1]);
        grid_free(&mosaic->model);
        pthread_mutex_destroy(&mosaic->lock);
        Pool pool = mosaic->pool;
        mosaic = mosaic->fallback;
        pool_free(&pool);
    }
}

static Status close_on_failure(Status status, Mosaic **mosaic) {
    if (status.failed) {
        mosaic_close(*mosaic);
        *mosaic = NULL;
    }
    return status;
}

static const char *joined(Pool *pool, const char *start, size_t length, const char *rest) {
    char *path = pool_take(pool, (int64_t)(length + strlen(rest) + 1), 1);
    if (!path)
        return "";
    memcpy(path, start, length);
    memcpy(path + length, rest, strlen(rest) + 1);
    return path;
}

static void add_tile(Mosaic *mosaic, const char *path, const Frame *frame) {
    LIST_PUSH(&mosaic->tiles, MosaicTile,
              (MosaicTile){path, frame->column, frame->row, frame->width, frame->height});
}

/* A lone tile is never closed, so its slot may borrow the layers. */
static Status adopt(Mosaic *mosaic, const Grid *grid, const char *path) {
    Grid *borrowed = mosaic->open[0].grid = POOL_ARRAY(&mosaic->open[0].pool, Grid, 1);
    TRY(pool_status(&mosaic->open[0].pool));
    mosaic->frame = borrowed->frame = grid->frame;
    for (int i = 0; i < grid->layer_count; i++)
        TRY(grid_put(borrowed, &grid->layers[i]));
    sculpted_take(borrowed);
    for (int i = 0; i < grid->layer_count && grid != &mosaic->model; i++)
        TRY(grid_put(&mosaic->model, &grid->layers[i]));
    if (grid != &mosaic->model)
        grid_merge_history(&mosaic->model, grid);
    add_tile(mosaic, path, &grid->frame);
    return store_index(mosaic);
}

Status mosaic_of_grid(const Grid *grid, Mosaic **mosaic) {
    TRY(create(mosaic));
    return close_on_failure(adopt(*mosaic, grid, "the grid"), mosaic);
}

static Status open_grid(Mosaic *mosaic, const char *path) {
    TRY(store_map(path, &mosaic->model));
    return adopt(mosaic, &mosaic->model, joined(&mosaic->pool, "", 0, path));
}

static Status list_tile(Mosaic *mosaic, const char *path) {
    if (mosaic->tiles.count == MOSAIC_MAX_TILES)
        return FAIL("a list holds at most %d tiles", MOSAIC_MAX_TILES);
    if (!mosaic->tiles.count) {
        TRY(store_map(path, &mosaic->model));
        Frame *world = &mosaic->frame;
        *world = mosaic->model.frame;
        add_tile(mosaic, path, world);
        world->column = world->row = 0;
        world->width = world->world_width;
        world->height = world->world_height;
        return list_status(&mosaic->tiles);
    }
    Grid *grid = &mosaic->checked;
    const Frame *frame = &grid->frame, *world = &mosaic->frame;
    Status status = store_map(path, grid);
    if (!status.failed &&
        (frame->cell_m != world->cell_m || frame->wrap != world->wrap ||
         frame->world_width != world->width || frame->world_height != world->height))
        status = FAIL("%s and %s are not on one lattice; build the tiles again",
                      mosaic_tile_path(mosaic, 0), path);
    add_tile(mosaic, path, frame);
    grid_free(grid);
    *grid = (Grid){0};
    return status;
}

static Status list_tiles(Mosaic *mosaic, const char *list, char *lines) {
    const char *slash = strrchr(list, '/');
    const size_t folder = slash ? (size_t)(slash + 1 - list) : 0;
    while (*lines) {
        char *line = next_line(&lines);
        if (!*line)
            continue;
        /* A line starts from the list's folder, or from the build's, which is one above. */
        const char *path = joined(&mosaic->pool, list, *line == '/' ? 0 : folder, line);
        if (access(path, F_OK) != 0 && strncmp(line, "tiles/", 6) == 0)
            path = joined(&mosaic->pool, list, folder, line + 6);
        TRY(pool_status(&mosaic->pool));
        TRY(list_tile(mosaic, path));
    }
    return mosaic->tiles.count ? store_index(mosaic) : OK;
}

static Status open_list(Mosaic *mosaic, const char *path) {
    TRY(receipt_check(path));
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL("%s: %s", path, strerror(errno));
    Text text = {0};
    Status status = text_read(&text, file, MAX_LIST_BYTES);
    fclose(file);
    if (status.failed)
        status = FAIL("%s: %s", path, status.cause);
    else if (text.count)
        status = list_tiles(mosaic, path, (char *)skip_bom(text.items));
    list_free(&text);
    return status;
}

static Status check_origins(Mosaic *mosaic, const Grid *world, const char *path) {
    for (int64_t i = 0; i < mosaic->tiles.count && grid_find(world, "height"); i++) {
        Grid *tile = &mosaic->checked;
        *tile = (Grid){0};
        const Status status = i ? store_map(mosaic_tile_path(mosaic, i), tile) : OK;
        const bool differs = !status.failed && origin_differs(i ? tile : &mosaic->model, world);
        grid_free(tile);
        *tile = (Grid){0};
        TRY(status);
        if (differs)
            return FAIL("%s is stale: it was not cut from the present %s; run graben make tiles",
                        mosaic_tile_path(mosaic, i), path);
    }
    return OK;
}

Status mosaic_add_fallback(Mosaic *mosaic, const char *path) {
    if (!mosaic->tiles.count)
        return open_grid(mosaic, path);
    if (!ends_with(path, "world.grid"))
        TRY(receipt_check(path));
    Mosaic *added = NULL;
    TRY(create(&added));
    Status status = open_grid(added, path);
    const Frame *fine = &mosaic->frame, *coarse = &added->frame;
    const double slack_m = 2 * fmax(fine->cell_m, coarse->cell_m); /* each rounds its own size */
    if (!status.failed && (fine->wrap != coarse->wrap ||
                           fabs(frame_world_width_m(fine) - frame_world_width_m(coarse)) > slack_m))
        status = FAIL("%s and %s are of different worlds", mosaic_tile_path(mosaic, 0), path);
    const Local ours = local_of(fine), theirs = local_of(coarse);
    if (!status.failed && !local_is_same(&ours, &theirs))
        status = FAIL("%s and %s are not on one chart; run graben make tiles",
                      mosaic_tile_path(mosaic, 0), path);
    TRY(close_on_failure(status, &added));
    TRY(close_on_failure(check_origins(mosaic, &added->model, path), &added));
    mosaic->frame.column = mosaic->frame.row = 0;
    mosaic->frame.width = fine->world_width;
    mosaic->frame.height = fine->world_height;
    Mosaic *last = mosaic;
    while (last->fallback)
        last = last->fallback;
    last->fallback = added;
    return store_index(mosaic);
}

static bool is_globe(Mosaic *mosaic, const char *path) {
    Grid *grid = &mosaic->checked;
    const bool found =
        access(path, F_OK) == 0 && !store_map(path, grid).failed && grid->frame.sphere;
    grid_free(grid);
    *grid = (Grid){0};
    return found;
}

/* Any tiles that a globe has with no chart are of a window that it had once. */
static Status open_folder(Mosaic *mosaic, const char *folder) {
    enum { TILES, WORLD, SURFACE };
    static const char *const flat[] = {"/tiles/tiles.txt", "/world.grid", "/surface.grid"};
    static const char *const charted[] = {"/tiles/tiles.txt", ("/" MOSAIC_CHART),
                                          "/chart/surface.grid"};
    const bool has_chart =
        access(joined(&mosaic->pool, folder, strlen(folder), charted[WORLD]), F_OK) == 0;
    const char *const *names = has_chart ? charted : flat;
    const bool has_lost_window =
        !has_chart && is_globe(mosaic, joined(&mosaic->pool, folder, strlen(folder), flat[WORLD]));
    for (int i = has_lost_window ? WORLD : TILES; i < COUNT_OF(flat); i++) {
        const char *path = joined(&mosaic->pool, folder, strlen(folder), names[i]);
        TRY(pool_status(&mosaic->pool));
        if (access(path, F_OK) != 0)
            continue;
        if (i == WORLD && has_chart)
            TRY(receipt_check(path));
        if (i == SURFACE)
            mosaic->omission = receipt_check(path);
        if (!mosaic->omission.failed)
            TRY(i == TILES ? open_list(mosaic, path) : mosaic_add_fallback(mosaic, path));
    }
    return mosaic->tiles.count
               ? OK
               : FAIL("%s holds no world.grid and no tiles; run graben make", folder);
}

Status mosaic_open(const char *path, Mosaic **mosaic) {
    TRY(create(mosaic));
    struct stat file;
    const char *ending = strrchr(path, '.');
    if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
        return close_on_failure(open_folder(*mosaic, path), mosaic);
    if (ending && strcmp(ending, ".txt") == 0)
        return close_on_failure(open_list(*mosaic, path), mosaic);
    return close_on_failure(open_grid(*mosaic, path), mosaic);
}

void mosaic_from_map(const Mosaic *mosaic, double *east_m, double *north_m) {
    const Local local = local_of(&mosaic->frame);
    const Vec3 at = local_from_map(&local, (Vec3){*east_m, *north_m, 0});
    *east_m = at.x;
    *north_m = at.y;
}

void mosaic_to_map(const Mosaic *mosaic, double *east_m, double *north_m) {
    const Local local = local_of(&mosaic->frame);
    const Vec3 at = local_to_map(&local, (Vec3){*east_m, *north_m, 0});
    *east_m = at.x;
    *north_m = at.y;
}

const char *mosaic_omission(const Mosaic *mosaic) {
    return mosaic->omission.failed ? mosaic->omission.cause : NULL;
}

const Frame *mosaic_frame(const Mosaic *mosaic) {
    return &mosaic->frame;
}

const Layer *mosaic_layer(const Mosaic *mosaic, const char *name) {
    const Layer *layer = NULL;
    for (; mosaic && !layer; mosaic = mosaic->fallback)
        layer = grid_find(&mosaic->model, name);
    return layer;
}

bool mosaic_is_partial(const Mosaic *mosaic, const char *layer) {
    if (!mosaic->fallback || !mosaic_layer(mosaic, layer) || mosaic_layer(mosaic->fallback, layer))
        return false;
    double cells = 0;
    for (int64_t i = 0; i < mosaic->tiles.count; i++) {
        const Frame tile = mosaic_tile_frame(mosaic, i);
        cells += (double)frame_cells(&tile);
    }
    return cells < (double)frame_cells(&mosaic->frame);
}

double mosaic_cell_m(const Mosaic *mosaic, double east_m, double north_m) {
    const Frame *frame = &mosaic->frame;
    if (!mosaic->fallback)
        return frame->cell_m;
    const int64_t cell = bilinear_cell(frame, east_m, north_m);
    return store_owner(mosaic, cell % frame->width, cell / frame->width) < 0
               ? mosaic->fallback->frame.cell_m
               : frame->cell_m;
}

int64_t mosaic_tile_count(const Mosaic *mosaic) {
    return mosaic->tiles.count;
}

Frame mosaic_tile_frame(const Mosaic *mosaic, int64_t tile) {
    const MosaicTile *place = (const MosaicTile *)mosaic->tiles.items + tile;
    Frame frame = mosaic->frame;
    frame.column = place->column;
    frame.row = place->row;
    frame.width = place->width;
    frame.height = place->height;
    return frame;
}

const char *mosaic_tile_path(const Mosaic *mosaic, int64_t tile) {
    return ((const MosaicTile *)mosaic->tiles.items)[tile].path;
}
