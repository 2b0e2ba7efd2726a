#include "mosaic/volume/underground.h"

#include <stdatomic.h>

#include "grid/read.h"
#include "grid/seam.h"
#include "mosaic/store.h"

typedef struct {
    atomic_bool is_tried;
    Grid *grid;
    Columns columns; /* with no code if the tile could not be read */
} Vault;

struct Underground {
    Mosaic *ground;
    Pile pile;
    Vault *vaults; /* for each tile */
    Status status;
    pthread_mutex_t lock; /* over the opening of a vault, `status` and `pool` */
    Pool pool;
};

Status underground_open(Mosaic *ground, Underground **underground) {
    const Layer *layer = grid_find(&ground->model, "volume");
    *underground = NULL;
    if (!layer || layer->type != LAYER_COLUMNS)
        return OK;
    Pool pool = {0};
    Underground *made = POOL_ARRAY(&pool, Underground, 1);
    Vault *vaults = POOL_ARRAY(&pool, Vault, mosaic_tile_count(ground));
    const Status status = pool_status(&pool);
    if (status.failed) {
        pool_free(&pool);
        return status;
    }
    *made = (Underground){ground, columns_view(layer).pile, vaults, OK, .pool = pool};
    pthread_mutex_init(&made->lock, NULL);
    *underground = made;
    return OK;
}

void underground_close(Underground *underground) {
    if (!underground)
        return;
    for (int64_t i = 0; i < mosaic_tile_count(underground->ground); i++)
        if (underground->vaults[i].grid)
            grid_free(underground->vaults[i].grid);
    pthread_mutex_destroy(&underground->lock);
    Pool pool = underground->pool;
    pool_free(&pool);
}

Status underground_status(Underground *underground) {
    pthread_mutex_lock(&underground->lock);
    const Status status = underground->status;
    pthread_mutex_unlock(&underground->lock);
    return status;
}

Mosaic *underground_mosaic(const Underground *underground) {
    return underground->ground;
}

const Pile *underground_pile(const Underground *underground) {
    return &underground->pile;
}

Cell underground_cell(const Underground *underground, double east_m, double north_m) {
    const double cell_m = underground->ground->frame.cell_m;
    return (Cell){(int64_t)floor(east_m / cell_m), (int64_t)ceil(north_m / cell_m) - 1};
}

/* The first tile is the mosaic's own, which may have come down a pipe. */
static Status open_vault(Underground *underground, int64_t tile, Vault *vault) {
    const char *path = mosaic_tile_path(underground->ground, tile);
    const Frame listed = mosaic_tile_frame(underground->ground, tile);
    Grid *grid = vault->grid = POOL_ARRAY(&underground->pool, Grid, 1);
    TRY(pool_status(&underground->pool));
    grid->frame = listed;
    if (tile)
        TRY(store_map(path, grid));
    const Layer *layer = grid_find(tile ? grid : &underground->ground->model, "volume");
    if (!layer || layer->type != LAYER_COLUMNS ||
        layer->label_count != underground->pile.materials || grid->frame.width != listed.width ||
        grid->frame.height != listed.height)
        return FAIL("%s has no volume like that of the first tile; build the tiles again", path);
    grid->layers[0] = *layer;
    grid->layer_count = 1;
    const Status status = grid_verify_rows(grid, 0, listed.height);
    if (status.failed)
        return store_blame(path, status);
    vault->columns = columns_view(grid->layers);
    return OK;
}

static const Columns *need_vault(Underground *underground, int64_t tile) {
    Vault *vault = &underground->vaults[tile];
    if (!vault->is_tried) {
        pthread_mutex_lock(&underground->lock);
        const Status status = vault->is_tried ? OK : open_vault(underground, tile, vault);
        if (status.failed && !underground->status.failed)
            underground->status = status;
        vault->is_tried = true;
        pthread_mutex_unlock(&underground->lock);
    }
    return vault->columns.code ? &vault->columns : NULL;
}

const Column *probe_column(Probe *probe, Cell cell) {
    const Mosaic *ground = probe->underground->ground;
    const Frame *frame = &ground->frame;
    const int64_t row = frame->world_height - 1 - cell.north, y = row - frame->row;
    const int64_t x = frame_wrap_column(frame, cell.east - frame->column);
    const int64_t index =
        x >= 0 && x < frame->width && y >= 0 && y < frame->height ? store_owner(ground, x, y) : -1;
    const Columns *columns = index < 0 ? NULL : need_vault(probe->underground, index);
    if (!columns)
        return NULL;
    const MosaicTile *tile = (const MosaicTile *)ground->tiles.items + index;
    const int64_t along = cell.east - tile->column;
    probe->pile = &columns->pile;
    return columns_at(columns, frame_wrap_column(frame, along), row - tile->row,
                      &probe->cursors[wrap_i64(row, COUNT_OF(probe->cursors))]);
}

int probe_gaps(Probe *probe, Cell cell, Gap gaps[COLUMN_MAX_SLABS]) {
    const Column *column = probe_column(probe, cell);
    int count = 0;
    for (int i = 0; column && i < column->count; i++) {
        const Slab *slab = &column->slabs[i];
        const int32_t roof = i + 1 < column->count ? slab[1].foot : SKY;
        if (roof > slab->top)
            gaps[count++] =
                (Gap){slab->top, roof, slab_material_at(probe->pile, column, slab, slab->top - 1)};
    }
    return count;
}
