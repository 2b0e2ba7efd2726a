/* Writing a grid, as fast as a file will take it. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "grid/blocks.h"
#include "grid/direct.h"
#include "grid/file.h"
#include "grid/write_layer.h"

enum { DIRECT_BYTES = 256 << 20 };

/* Whether the file grows as it is written, so that zeros can be skipped and left as holes. */
static bool takes_holes(FILE *file) {
    struct stat info;
    const int fd = fileno(file);
    return fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
           !(fcntl(fd, F_GETFL) & O_APPEND) && ftello(file) >= info.st_size;
}

/* Puts a stretch of a layer that lies in a mapped file straight on the disk, if it can. */
static bool pass_on_blocks(FILE *file, const Frame *frame, const Layer *layer, int64_t first,
                           Status *status) {
    const uint8_t *start = (const uint8_t *)layer->data + first * BLOCK_BYTES;
    const int64_t bytes =
        min_i64(STRETCH_BLOCKS * BLOCK_BYTES, layer_bytes(frame, layer) - first * BLOCK_BYTES);
    const int64_t done = direct_write(file, start, bytes / GRID_ALIGN * GRID_ALIGN);
    if (!done)
        return false;
    *status = write_bytes(file, start + done, bytes - done);
    release_blocks(frame, layer, first, first + STRETCH_BLOCKS);
    return true;
}

static Status put_layer(const Sink *to, const Frame *frame, const Layer *layer, uint32_t *table) {
    const bool may_pass_on = to->will_sync && to->has_holes && to->bytes >= DIRECT_BYTES &&
                             layer->checksums && layer->mapped == layer->data;
    const int64_t blocks = block_count(frame, layer);
    int64_t block = 0;
    Status status = OK;
    for (; may_pass_on && block < blocks && pass_on_blocks(to->file, frame, layer, block, &status);
         block += STRETCH_BLOCKS)
        TRY(status);
    if (block < blocks)
        TRY(write_layer(to, frame, layer, block, table));
    return write_bytes(to->file, ZEROS, padding_bytes(frame, layer));
}

/* The first `kept_layers` are in the file already. */
static Status write_parts(const Grid *grid, Sink to, int kept_layers, Text *header, Pool *pool) {
    const Frame *frame = &grid->frame;
    uint32_t *table = pool_take(pool, table_bytes(grid), 1), *entry = table;
    TRY(pool_status(pool));
    to.has_holes = kept_layers || takes_holes(to.file);
    to.bytes = table_bytes(grid) / CHECKSUM_BYTES * BLOCK_BYTES;
    TRY(header_format(grid, header));
    TRY(write_bytes(to.file, header->items, header->count));
    if (kept_layers && fseeko(to.file, 0, SEEK_END) != 0)
        return FAIL("%s", strerror(errno));
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        /* A forwarded layer keeps its checksums, so damage to it never comes to look sound. */
        if (layer->checksums)
            memcpy(entry, layer->checksums, (size_t)block_count(frame, layer) * CHECKSUM_BYTES);
        if (layer >= grid->layers + kept_layers)
            TRY(put_layer(&to, frame, layer, entry));
        entry += block_count(frame, layer);
    }
    char end[END_BYTES + 16];
    format_end(end, header->items, header->count, (const uint8_t *)table, table_bytes(grid));
    TRY(write_bytes(to.file, table, table_bytes(grid)));
    return write_bytes(to.file, end, END_BYTES);
}

static Status write_grid(const Grid *grid, Sink to, int kept_layers) {
    Text header = {0};
    Pool pool = {0};
    const Status status = write_parts(grid, to, kept_layers, &header, &pool);
    pool_free(&pool);
    list_free(&header);
    return status;
}

Status grid_write(const Grid *grid, FILE *file) {
    return write_grid(grid, (Sink){.file = file}, 0);
}

Status grid_write_for_sync(const Grid *grid, FILE *file) {
    return write_grid(grid, (Sink){.file = file, .will_sync = true}, 0);
}

/* Moves all of a file `bytes` further on, where that copies nothing. */
static bool shift(FILE *file, int64_t bytes) {
#ifdef FALLOC_FL_INSERT_RANGE
    if (bytes > 0)
        return fallocate(fileno(file), FALLOC_FL_INSERT_RANGE, 0, bytes) == 0;
#else
    (void)file;
#endif
    return bytes == 0;
}

Status grid_write_over(const Grid *grid, const Grid *old, FILE *file) {
    Text header = {0};
    const Status formatted = header_format(grid, &header);
    const int64_t header_bytes = header.count;
    list_free(&header);
    TRY(formatted);
    int kept = 0;
    int64_t end = header_bytes;
    for (; old->mapping && kept < min_i64(grid->layer_count, old->layer_count) &&
           grid_same_layer(grid, &grid->layers[kept], old, &old->layers[kept]);
         kept++)
        end += layer_bytes(&grid->frame, &grid->layers[kept]) +
               padding_bytes(&grid->frame, &grid->layers[kept]);
    if (kept && !shift(file, header_bytes - grid_layer_offset(old, old->layers)))
        kept = 0;
    if (kept < old->layer_count)
        TRY(grid_verify_rows(grid, 0, grid->frame.height));
    if (ftruncate(fileno(file), kept ? end : 0) != 0)
        return FAIL("%s", strerror(errno));
    return write_grid(grid, (Sink){.file = file, .will_sync = true}, kept);
}
