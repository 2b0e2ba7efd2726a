/* Writing a grid, as fast as a file will take it. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "grid/blocks.h"
#include "grid/direct.h"
#include "grid/wire.h"

enum {
    HOLE_BYTES = GRID_ALIGN,
    HUGE_PAGE = 2 << 20,
    PAGE_BLOCKS = HUGE_PAGE / BLOCK_BYTES,
    AHEAD_BYTES = 4 * HUGE_PAGE,
    PROBES = 16
};
enum { IN_FLIGHT_BYTES = 256 << 20, DIRECT_BYTES = 256 << 20, UNCACHED_BYTES = 1 << 30 };

static Status put(FILE *file, const void *bytes, int64_t count) {
    return fwrite(bytes, 1, (size_t)count, file) == (size_t)count ? OK
                                                                  : FAIL("%s", strerror(errno));
}

/* Whether the file grows as it is written, so that zeros can be skipped and left as holes. */
static bool takes_holes(FILE *file) {
    struct stat info;
    const int fd = fileno(file);
    return fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
           !(fcntl(fd, F_GETFL) & O_APPEND) && ftello(file) >= info.st_size;
}

typedef struct {
    bool at[HUGE_PAGE / HOLE_BYTES];
} Holes;

static void find_holes(const uint8_t *block, int64_t bytes, Holes *holes) {
    for (int64_t i = 0; i < bytes / HOLE_BYTES; i++)
        holes->at[i] = memcmp(block + i * HOLE_BYTES, ZEROS, HOLE_BYTES) == 0;
}

static Status put_block(FILE *file, const uint8_t *block, int64_t bytes, const Holes *holes) {
    for (int64_t start = 0, end = 0; start < bytes; start = end) {
        const bool is_hole = holes->at[start / HOLE_BYTES];
        while (end < bytes && holes->at[end / HOLE_BYTES] == is_hole)
            end = min_i64(end + HOLE_BYTES, bytes);
        if (!is_hole)
            TRY(put(file, block + start, end - start));
        else if (fseeko(file, end - start, SEEK_CUR) != 0)
            return FAIL("%s", strerror(errno));
    }
    return OK;
}

/* A file takes one write at a time, and finding it new pages is most of the work. Reading them
 * first is work that threads can share. If any of this fails, the writes do without. */
typedef struct {
    char *start; /* or NULL */
    int64_t bytes;
    const uint8_t *coming; /* what will be written there */
} Pages;

/* Maps the whole pages that a stretch of writes runs ahead to, of the `left` bytes at `next`. */
static Pages map_pages_ahead(FILE *file, const uint8_t *next, int64_t left) {
#ifdef MADV_POPULATE_READ
    const int64_t start = (ftello(file) + AHEAD_BYTES) / HUGE_PAGE * HUGE_PAGE;
    const int64_t bytes = min_i64(STRETCH_BLOCKS * BLOCK_BYTES,
                                  (ftello(file) + left - start) / HUGE_PAGE * HUGE_PAGE);
    if (bytes <= 0 || ftruncate(fileno(file), start + bytes) != 0)
        return (Pages){0};
    char *pages = mmap(NULL, (size_t)bytes, PROT_READ, MAP_SHARED, fileno(file), start);
    if (pages == MAP_FAILED)
        return (Pages){0};
    madvise(pages, (size_t)bytes, MADV_RANDOM);
    madvise(pages, (size_t)bytes, MADV_HUGEPAGE);
    return (Pages){pages, bytes, next + (start - ftello(file))};
#else
    (void)file, (void)next, (void)left;
    return (Pages){0};
#endif
}

/* A page that will be mostly holes is left to the writes, which need only parts of it. */
static void find_page(Pages pages, int64_t at) {
#ifdef MADV_POPULATE_READ
    int holes = 0;
    for (int64_t probe = 0; probe < PROBES && at < pages.bytes; probe++)
        holes += memcmp(pages.coming + at + probe * (HUGE_PAGE / PROBES), ZEROS, HOLE_BYTES) == 0;
    if (at < pages.bytes && holes <= PROBES * 3 / 4)
        madvise(pages.start + at, HUGE_PAGE, MADV_POPULATE_READ);
#else
    (void)pages, (void)at;
#endif
}

/* While one thread writes a page's worth, the others prepare the next. */
static Status put_blocks(FILE *file, bool has_holes, const Frame *frame, const Layer *layer,
                         int64_t first, uint32_t *table) {
    const int64_t end = min_i64(first + STRETCH_BLOCKS, block_count(frame, layer)),
                  total = layer_bytes(frame, layer);
    const bool is_long = block_count(frame, layer) > STRETCH_BLOCKS;
    const uint8_t *next = (const uint8_t *)layer->data + first * BLOCK_BYTES;
    const Pages pages = has_holes && is_long
                            ? map_pages_ahead(file, next, total - first * BLOCK_BYTES)
                            : (Pages){0};
    Status status = OK;
    PARALLEL_JOBS_WITH(max_i64(end - first - PAGE_BLOCKS, 0) * BLOCK_BYTES, ordered)
    for (int64_t from = first; from < end; from += PAGE_BLOCKS) {
        find_page(pages, (from - first) * BLOCK_BYTES);
        for (int64_t block = from; block < min_i64(from + PAGE_BLOCKS, end); block++)
            if (!layer->checksums)
                table[block] = block_checksum(frame, layer, block);
        const uint8_t *start = (const uint8_t *)layer->data + from * BLOCK_BYTES;
        const int64_t bytes = min_i64(HUGE_PAGE, total - from * BLOCK_BYTES);
        Holes holes = {0};
        if (has_holes)
            find_holes(start, bytes, &holes);
#pragma omp ordered
        if (!status.failed)
            status = put_block(file, start, bytes, &holes);
    }
    if (pages.start)
        munmap(pages.start, (size_t)pages.bytes);
    if (is_long)
        release_blocks(frame, layer, first, end);
    if (layer->is_spent) /* the file's next pages can then be these, which are still warm */
        memory_discard(layer->data, min_i64(end * BLOCK_BYTES, total));
    return status;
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
    *status = put(file, start + done, bytes - done);
    release_blocks(frame, layer, first, first + STRETCH_BLOCKS);
    return true;
}

/* Keeps the disk working while we do. A very large file's pages are given back once they are on it,
 * or they would push everything else out of the cache. */
static Status hasten(FILE *file, int64_t file_bytes) {
#ifdef SYNC_FILE_RANGE_WRITE
    const int fd = fileno(file);
    const off_t behind = ftello(file) - IN_FLIGHT_BYTES;
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    if (file_bytes < UNCACHED_BYTES || behind <= 0)
        return OK;
    /* An error that this call takes, fsync would not report again. */
    if (sync_file_range(fd, 0, behind, SYNC_FILE_RANGE_WAIT_BEFORE) != 0 && errno != ENOSYS)
        return FAIL("%s", strerror(errno));
    posix_fadvise(fd, 0, behind, POSIX_FADV_DONTNEED);
#else
    (void)file, (void)file_bytes;
#endif
    return OK;
}

typedef struct {
    FILE *file;
    bool will_sync, has_holes;
    int64_t bytes;   /* roughly */
    int kept_layers; /* the first so many are in the file already */
} Target;

static Status put_layer(const Target *to, const Frame *frame, const Layer *layer, uint32_t *table) {
    const bool may_pass_on = to->will_sync && to->has_holes && to->bytes >= DIRECT_BYTES &&
                             layer->checksums && layer->mapped == layer->data;
    for (int64_t block = 0; block < block_count(frame, layer); block += STRETCH_BLOCKS) {
        Status status = OK;
        if (may_pass_on && pass_on_blocks(to->file, frame, layer, block, &status)) {
            TRY(status);
            continue;
        }
        TRY(put_blocks(to->file, to->has_holes, frame, layer, block, table));
        if (to->will_sync && block_count(frame, layer) > STRETCH_BLOCKS)
            TRY(hasten(to->file, to->bytes));
    }
    return put(to->file, ZEROS, padding_bytes(frame, layer));
}

static Status write_parts(const Grid *grid, Target to, Text *header, Pool *pool) {
    const Frame *frame = &grid->frame;
    uint32_t *table = pool_take(pool, table_bytes(grid), 1), *entry = table;
    TRY(pool_status(pool));
    to.has_holes = to.kept_layers || takes_holes(to.file);
    to.bytes = table_bytes(grid) / CHECKSUM_BYTES * BLOCK_BYTES;
    TRY(header_format(grid, header));
    TRY(put(to.file, header->items, header->count));
    if (to.kept_layers && fseeko(to.file, 0, SEEK_END) != 0)
        return FAIL("%s", strerror(errno));
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        /* A forwarded layer keeps its checksums, so damage to it never comes to look sound. */
        if (layer->checksums)
            memcpy(entry, layer->checksums, (size_t)block_count(frame, layer) * CHECKSUM_BYTES);
        if (layer >= grid->layers + to.kept_layers)
            TRY(put_layer(&to, frame, layer, entry));
        entry += block_count(frame, layer);
    }
    char end[END_BYTES + 16];
    format_end(end, header->items, header->count, (const uint8_t *)table, table_bytes(grid));
    TRY(put(to.file, table, table_bytes(grid)));
    return put(to.file, end, END_BYTES);
}

static Status write_grid(const Grid *grid, Target to) {
    Text header = {0};
    Pool pool = {0};
    const Status status = write_parts(grid, to, &header, &pool);
    pool_free(&pool);
    list_free(&header);
    return status;
}

Status grid_write(const Grid *grid, FILE *file) {
    return write_grid(grid, (Target){.file = file});
}

Status grid_write_for_sync(const Grid *grid, FILE *file) {
    return write_grid(grid, (Target){.file = file, .will_sync = true});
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
    return write_grid(grid, (Target){.file = file, .will_sync = true, .kept_layers = kept});
}
