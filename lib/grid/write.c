#include "grid/write.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "grid/blocks.h"
#include "grid/header.h"
#include "grid/late.h"

/* A file of this many blocks would only push everything else out of the page cache. */
enum { DIRECT_BLOCKS = 256 };

typedef struct {
    FILE *file;
    bool has_holes, is_direct;
} Sink;

/* Whether the file grows as it is written, so that zeros can be skipped. */
static bool takes_holes(FILE *file) {
    struct stat info;
    const int fd = fileno(file);
    return fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
           !(fcntl(fd, F_GETFL) & O_APPEND) && ftello(file) >= info.st_size;
}

/* The first hole from `at` on, in whole pages of GRID_ALIGN; or else an empty one at `count`. */
static Span find_hole(const uint8_t *bytes, int64_t at, int64_t count) {
    while (at + LEAST_HOLE_BYTES <= count) {
        int64_t end = at;
        while (end + GRID_ALIGN <= count && memcmp(bytes + end, ZEROS, GRID_ALIGN) == 0)
            end += GRID_ALIGN;
        if (end - at >= LEAST_HOLE_BYTES)
            return (Span){at, end};
        at = end + GRID_ALIGN;
    }
    return (Span){count, count};
}

static Status write_bytes(FILE *file, const void *bytes, int64_t count) {
    return fwrite(bytes, 1, (size_t)count, file) == (size_t)count ? OK
                                                                  : FAIL("%s", strerror(errno));
}

static Status write_sparse(FILE *file, const uint8_t *bytes, int64_t count) {
    for (int64_t at = 0; at < count;) {
        const Span hole = find_hole(bytes, at, count);
        TRY(write_bytes(file, bytes + at, hole.first - at));
        if (hole.end > hole.first && fseeko(file, hole.end - hole.first, SEEK_CUR) != 0)
            return FAIL("%s", strerror(errno));
        at = hole.end;
    }
    return OK;
}

/* Direct I/O: the disk takes whole pages from where they lie, and nothing is copied. Returns how
 * many bytes it wrote. The caller writes the rest in the usual way, and so meets any error. */
static int64_t write_direct(FILE *file, const uint8_t *bytes, int64_t count) {
#ifdef O_DIRECT
    const int fd = fileno(file), flags = fcntl(fd, F_GETFL);
    const off_t start = fflush(file) == 0 ? ftello(file) : -1;
    if (flags < 0 || start < 0 || fcntl(fd, F_SETFL, flags | O_DIRECT) != 0)
        return 0;
    int64_t at = 0;
    for (count -= count % GRID_ALIGN; at < count;) {
        const Span hole = find_hole(bytes, at, count);
        const int64_t run = hole.first - at;
        if (run && pwrite(fd, bytes + at, (size_t)run, start + at) != run)
            break;
        at = hole.end;
    }
    fcntl(fd, F_SETFL, flags);
    return fseeko(file, at, SEEK_CUR) == 0 ? at : 0;
#else
    (void)file, (void)bytes, (void)count;
    return 0;
#endif
}

static Status write_layer(Sink to, const Frame *frame, const Layer *layer, uint32_t *table) {
    const int64_t blocks = block_count(frame, layer), bytes = layer_bytes(frame, layer);
    /* A forwarded layer keeps its checksums, so damage to it never comes to look sound. */
    if (layer->checksums) {
        memcpy(table, layer->checksums, (size_t)blocks * CHECKSUM_BYTES);
    } else {
        PARALLEL_FOR(block, 0, blocks, (blocks - 1) * PARALLEL_MIN_CELLS)
            table[block] = block_checksum(frame, layer, block);
    }
    for (int64_t block = 0; block < blocks; block += STRETCH_BLOCKS) {
        const uint8_t *start = (const uint8_t *)layer->data + block * BLOCK_BYTES;
        const int64_t count = min_i64(STRETCH_BLOCKS * BLOCK_BYTES, bytes - block * BLOCK_BYTES);
        const int64_t done =
            to.is_direct && layer->mapped == layer->data ? write_direct(to.file, start, count) : 0;
        TRY(to.has_holes ? write_sparse(to.file, start + done, count - done)
                         : write_bytes(to.file, start, count));
        if (layer->is_spent) /* the file's next pages can then be these, which are already backed */
            memory_discard(layer->data, block * BLOCK_BYTES + count);
        if (blocks > STRETCH_BLOCKS)
            release_blocks(frame, layer, block, block + STRETCH_BLOCKS);
    }
    return write_bytes(to.file, ZEROS, padding_bytes(frame, layer));
}

static Status write_parts(const Grid *grid, FILE *file, bool will_sync, LateFill late, Text *header,
                          Pool *pool) {
    uint32_t *table = pool_take(pool, table_bytes(grid), 1), *entry = table;
    const bool has_holes = takes_holes(file),
               is_large = table_bytes(grid) / CHECKSUM_BYTES >= DIRECT_BLOCKS;
    const Sink to = {file, has_holes, has_holes && will_sync && is_large};
    TRY(pool_status(pool));
    TRY(header_format(grid, header));
    TRY(write_bytes(file, header->items, header->count));
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (late.fill)
            TRY(late.fill(late.context, layer));
        TRY(write_layer(to, &grid->frame, layer, entry));
        entry += block_count(&grid->frame, layer);
    }
    char end[END_BYTES + 16];
    format_end(end, header->items, header->count, (const uint8_t *)table, table_bytes(grid));
    TRY(write_bytes(file, table, table_bytes(grid)));
    return write_bytes(file, end, END_BYTES);
}

Status grid_write_late(const Grid *grid, FILE *file, bool will_sync, LateFill late) {
    Text header = {0};
    Pool pool = {0};
    const Status status = write_parts(grid, file, will_sync, late, &header, &pool);
    pool_free(&pool);
    list_free(&header);
    return status;
}

Status grid_write(const Grid *grid, FILE *file) {
    return grid_write_late(grid, file, false, (LateFill){0});
}
