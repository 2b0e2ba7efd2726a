#include "mosaic/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/numeric.h"
#include "grid/read.h"

enum { BLOCK_SHIFT = 20 /* the format's checksum blocks */, MAX_RECTANGLES = 1 << 26 };

/* The last cut at or before a place. The first cut is 0. */
static int64_t cut_before(const List *cuts, int64_t place) {
    int64_t low = 0;
    for (int64_t high = cuts->count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        *(((const int64_t *)cuts->items)[middle] <= place ? &low : &high) = middle;
    }
    return low;
}

/* Where a tile starts and ends along an axis of the mosaic's window. Tiles may overhang it. */
static void find_span(const Frame *frame, const MosaicTile *tile, int axis, int64_t span[2]) {
    const int64_t size = axis ? frame->height : frame->width;
    const int64_t start = axis ? tile->row - frame->row : tile->column - frame->column;
    const int64_t end = start + (axis ? tile->height : tile->width);
    const bool round = !axis && frame_wraps(frame);
    span[0] = round ? wrap_i64(start, size) : clamp_i64(start, 0, size);
    span[1] = round ? wrap_i64(min_i64(end, start + size), size) : clamp_i64(end, 0, size);
}

static Status find_cuts(Mosaic *mosaic, int axis) {
    List *cuts = &mosaic->cuts[axis];
    cuts->count = 0;
    LIST_PUSH(cuts, int64_t, 0);
    for (int64_t i = 0; i < mosaic->tiles.count; i++) {
        int64_t span[2];
        find_span(&mosaic->frame, (const MosaicTile *)mosaic->tiles.items + i, axis, span);
        LIST_PUSH(cuts, int64_t, span[0]);
        LIST_PUSH(cuts, int64_t, span[1]);
    }
    TRY(list_status(cuts));
    list_sort(cuts, sizeof(int64_t), compare_i64);
    int64_t *places = cuts->items, kept = 1;
    for (int64_t i = 1; i < cuts->count; i++)
        if (places[i] != places[kept - 1])
            places[kept++] = places[i];
    cuts->count = kept;
    return OK;
}

Status store_index(Mosaic *mosaic) {
    TRY(list_status(&mosaic->tiles));
    TRY(find_cuts(mosaic, 0));
    TRY(find_cuts(mosaic, 1));
    const List *columns = &mosaic->cuts[0], *rows = &mosaic->cuts[1];
    if (columns->count * rows->count > MAX_RECTANGLES)
        return FAIL("the tiles' edges cut the world into more than %d rectangles", MAX_RECTANGLES);
    mosaic->owners = POOL_ARRAY(&mosaic->pool, int32_t, columns->count * rows->count);
    TRY(pool_status(&mosaic->pool));
    const MosaicTile *tiles = mosaic->tiles.items;
    for (int32_t i = 0; i < mosaic->tiles.count; i++) {
        int64_t span[2];
        find_span(&mosaic->frame, &tiles[i], 0, span);
        const int64_t west = cut_before(columns, span[0]);
        const int64_t across =
            1 + wrap_i64(cut_before(columns, span[1]) - west - 1, columns->count);
        find_span(&mosaic->frame, &tiles[i], 1, span);
        const int64_t south = cut_before(rows, span[1]);
        for (int64_t y = cut_before(rows, span[0]); y < south; y++)
            for (int64_t x = west; x < west + across; x++) {
                int32_t *owner = &mosaic->owners[y * columns->count + x % columns->count];
                if (*owner)
                    return FAIL("the tiles %s and %s overlap", tiles[*owner - 1].path,
                                tiles[i].path);
                *owner = i + 1;
            }
    }
    return OK;
}

int64_t store_owner(const Mosaic *mosaic, int64_t column, int64_t row) {
    return mosaic->owners[cut_before(&mosaic->cuts[1], row) * mosaic->cuts[0].count +
                          cut_before(&mosaic->cuts[0], column)] -
           1;
}

int64_t store_run(const Mosaic *mosaic, int axis, const int64_t *places, int64_t count) {
    const List *cuts = &mosaic->cuts[axis];
    const int64_t *at = cuts->items, cut = cut_before(cuts, places[0]);
    const int64_t end = cut + 1 < cuts->count ? at[cut + 1] : INT64_MAX;
    int64_t run = 1;
    while (run < count && places[run] >= at[cut] && places[run] < end)
        run++;
    return run;
}

static void (*on_damage)(const char *path);

void mosaic_on_damage(void (*handler)(const char *path)) {
    on_damage = handler;
}

Status store_blame(const char *path, Status status) {
    if (status.failed && on_damage)
        on_damage(path);
    return status.failed ? FAIL("%s: %s", path, status.cause) : OK;
}

Status store_map(const char *path, Grid *grid) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL("%s: %s", path, strerror(errno));
    const Status status = grid_read(fd, grid);
    close(fd);
    return store_blame(path, status);
}

void store_close(OpenTile *open) {
    if (open->grid)
        grid_free(open->grid);
    pool_free(&open->pool);
    *open = (OpenTile){0};
}

static Status open_tile(Mosaic *mosaic, int64_t index, OpenTile **found) {
    OpenTile *slot = mosaic->open;
    for (OpenTile *open = slot; open < mosaic->open + MOSAIC_OPEN_TILES; open++) {
        if (open->grid && open->tile == index) {
            slot = open;
            break;
        }
        slot = open->last_use < slot->last_use ? open : slot;
    }
    if (!slot->grid || slot->tile != index) {
        const MosaicTile *tile = (const MosaicTile *)mosaic->tiles.items + index;
        store_close(slot);
        slot->grid = POOL_ARRAY(&slot->pool, Grid, 1);
        Status status = slot->grid ? store_map(tile->path, slot->grid) : pool_status(&slot->pool);
        const Frame *frame = status.failed || !slot->grid ? NULL : &slot->grid->frame;
        if (frame && (frame->column != tile->column || frame->row != tile->row ||
                      frame->width != tile->width || frame->height != tile->height))
            status = FAIL("%s was replaced while it was being read", tile->path);
        if (status.failed) {
            store_close(slot);
            return status;
        }
    }
    slot->tile = index;
    slot->last_use = ++mosaic->uses;
    *found = slot;
    return OK;
}

static Status verify_row(Mosaic *mosaic, OpenTile *open, const Layer *layer, int64_t row) {
    const Frame *frame = &open->grid->frame;
    const int64_t row_bytes = frame->width * layer_type_bytes(layer->type);
    uint8_t **verified = &open->verified[layer - open->grid->layers];
    if (!*verified)
        *verified = pool_take(&open->pool, 1 + (row_bytes * frame->height >> BLOCK_SHIFT), 1);
    if (!*verified)
        return memory_exhausted((double)frame->height);
    const int64_t first = row * row_bytes >> BLOCK_SHIFT;
    const size_t blocks = (size_t)((((row + 1) * row_bytes - 1) >> BLOCK_SHIFT) - first + 1);
    if (!memchr(*verified + first, 0, blocks))
        return OK;
    mosaic->checked.frame = *frame;
    mosaic->checked.layers[0] = *layer;
    mosaic->checked.layer_count = 1;
    TRY(grid_verify_rows(&mosaic->checked, row, 1));
    memset(*verified + first, 1, blocks);
    return OK;
}

static void copy_row(const Frame *frame, const Layer *layer, int byte, int64_t row, int64_t shift,
                     Crossings at, Datum *data) {
    const uint8_t *samples =
        (const uint8_t *)layer->data + row * frame->width * layer_type_bytes(layer->type);

    for (int64_t i = 0; i < at.width; i++) {
        const int64_t x = at.columns[i] + shift;
        if (layer->type == LAYER_F32)
            data[i].number = ((const float *)samples)[x];
        else if (byte >= 0)
            data[i].bytes[byte] = samples[x];
        else if (layer->type == LAYER_RGB8)
            data[i] = (Datum){.bytes = {samples[3 * x], samples[3 * x + 1], samples[3 * x + 2]}};
        else
            data[i].number = layer->type == LAYER_U8 ? samples[x] : ((const uint16_t *)samples)[x];
    }
}

Status store_layer(Mosaic *mosaic, int64_t tile, const char *name, ReadKind kind, int64_t row,
                   int64_t rows, const Frame **frame, const Layer **layer) {
    OpenTile *open = NULL;
    TRY(open_tile(mosaic, tile, &open));
    *frame = &open->grid->frame;
    *layer = grid_find(open->grid, name);
    const Layer *model = grid_find(&mosaic->model, name);
    if (!*layer || !model || (*layer)->type != (kind == READ_MIX ? LAYER_U8 : model->type))
        return FAIL("%s: layer \"%s\" is missing or of another type; build the tiles again",
                    mosaic_tile_path(mosaic, tile), name);
    for (int64_t y = 0; y < rows; y++) {
        const Status status =
            verify_row(mosaic, open, *layer, row + y + mosaic->frame.row - (*frame)->row);
        if (status.failed)
            return store_blame(mosaic_tile_path(mosaic, tile), status);
    }
    return OK;
}

static Status read_locked(Mosaic *mosaic, int64_t tile, const char *name, ReadKind kind,
                          Crossings at) {
    for (int part = 0; part < (kind == READ_MIX ? COUNT_OF(MIX_LAYERS) : 1); part++)
        for (int64_t y = 0, rows = 1; y < at.height; y += rows) {
            for (rows = 1; y + rows < at.height && at.rows[y + rows] == at.rows[y] + rows;)
                rows++;
            const Frame *frame = NULL;
            const Layer *layer = NULL;
            TRY(store_layer(mosaic, tile, kind == READ_MIX ? MIX_LAYERS[part] : name, kind,
                            at.rows[y], rows, &frame, &layer));
            int64_t shift = mosaic->frame.column - frame->column;
            shift += at.columns[0] + shift < 0 ? frame->world_width : 0;
            for (int64_t i = y; i < y + rows; i++)
                copy_row(frame, layer, kind == READ_MIX ? part : -1,
                         at.rows[i] + mosaic->frame.row - frame->row, shift, at,
                         at.data + i * at.stride);
        }
    return OK;
}

Status store_read(Mosaic *mosaic, int64_t tile, const char *layer, ReadKind kind, Crossings at) {
    pthread_mutex_lock(&mosaic->lock);
    const Status status = read_locked(mosaic, tile, layer, kind, at);
    pthread_mutex_unlock(&mosaic->lock);
    return status;
}
