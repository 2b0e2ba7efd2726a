/* The quick way to read posts that are the samples themselves. */
#include "base/numeric.h"
#include "grid/read.h"
#include "mosaic/store.h"

SIMD_KERNEL(interleave, (const uint8_t *const planes[], int64_t first, int64_t count, uint8_t *out),
            (planes, first, count, out)) {
    const uint8_t *from[sizeof(Mix)];
    for (size_t part = 0; part < sizeof(Mix); part++)
        from[part] = planes[part] + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        UNROLLED
        for (int part = 0; part < (int)sizeof(Mix); part++)
            out[i * (int64_t)sizeof(Mix) + part] = from[part][i];
    }
}

static Status copy_locked(Mosaic *mosaic, int64_t tile, const char *name, ReadKind kind,
                          Block block) {
    const Frame *frame = NULL;
    const Layer *layer = NULL;
    const uint8_t *planes[sizeof(Mix)];
    for (int part = 0; part < (kind == READ_MIX ? COUNT_OF(MIX_LAYERS) : 1); part++) {
        TRY(store_layer(mosaic, tile, kind == READ_MIX ? MIX_LAYERS[part] : name, kind, block.row,
                        block.height, &frame, &layer));
        planes[part] = layer->data;
    }
    int64_t column = block.column + mosaic->frame.column - frame->column;
    column += column < 0 ? frame->world_width : 0;
    for (int64_t y = 0; y < block.height; y++) {
        const int64_t first =
            (block.row + y + mosaic->frame.row - frame->row) * frame->width + column;
        if (kind == READ_MIX)
            interleave(planes, first, block.width,
                       (uint8_t *)((Mix *)block.out + y * block.stride));
        else
            layer_read(layer, first, block.width, (float *)block.out + y * block.stride);
    }
    return OK;
}

Status store_copy(Mosaic *mosaic, const char *layer, ReadKind kind, Block block, bool *copied) {
    const Layer *model = grid_find(&mosaic->model, layer);
    const int64_t tile = store_owner(mosaic, block.column, block.row);
    *copied =
        model && model->type < LAYER_RGB8 && tile >= 0 &&
        store_run(mosaic, 0, (int64_t[]){block.column, block.column + block.width - 1}, 2) == 2 &&
        store_run(mosaic, 1, (int64_t[]){block.row, block.row + block.height - 1}, 2) == 2;
    if (!*copied)
        return OK;
    pthread_mutex_lock(&mosaic->lock);
    const Status status = copy_locked(mosaic, tile, layer, kind, block);
    pthread_mutex_unlock(&mosaic->lock);
    return status;
}

static void release(const Grid *grid) {
    for (int i = 0; grid && i < grid->layer_count; i++)
        grid_release_layer(grid, &grid->layers[i]);
}

void mosaic_release(Mosaic *mosaic) {
    for (; mosaic; mosaic = mosaic->fallback) {
        pthread_mutex_lock(&mosaic->lock);
        release(&mosaic->model);
        for (int i = 0; i < MOSAIC_OPEN_TILES; i++)
            release(mosaic->open[i].grid);
        pthread_mutex_unlock(&mosaic->lock);
    }
}
