/* The layout of a grid's body, which its reader and its writer share. */
#ifndef GRABEN_GRID_BLOCKS_H
#define GRABEN_GRID_BLOCKS_H

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "base/checksum.h"
#include "base/numeric.h"
#include "grid/header.h"

enum { BLOCK_BYTES = 1 << 20, CHECKSUM_BYTES = 4, END_BYTES = 21 };

/* A layer is written a stretch at a time. Pages of a mapped one that is longer are given back as
 * they are verified or written, so that a pass holds only those that it uses. */
enum { STRETCH_BLOCKS = 32 };

static const uint8_t ZEROS[GRID_ALIGN];

static inline int64_t padding_bytes(const Frame *frame, const Layer *layer) {
    return wrap_i64(-layer_bytes(frame, layer), GRID_ALIGN);
}

static inline int64_t block_count(const Frame *frame, const Layer *layer) {
    return ceil_div(layer_bytes(frame, layer), BLOCK_BYTES);
}

static inline int64_t table_bytes(const Grid *grid) {
    int64_t blocks = 0;
    for (int i = 0; i < grid->layer_count; i++)
        blocks += block_count(&grid->frame, &grid->layers[i]);
    return blocks * CHECKSUM_BYTES;
}

static inline uint32_t block_checksum(const Frame *frame, const Layer *layer, int64_t block) {
    const int64_t start = block * BLOCK_BYTES;
    return checksum_of((const uint8_t *)layer->data + start,
                       min_i64(BLOCK_BYTES, layer_bytes(frame, layer) - start));
}

static inline uint32_t stored_checksum(const Layer *layer, int64_t block) {
    uint32_t checksum;
    memcpy(&checksum, layer->checksums + block * CHECKSUM_BYTES, sizeof checksum);
    return checksum;
}

static inline void release_blocks(const Frame *frame, const Layer *layer, int64_t first,
                                  int64_t end) {
    if (layer->mapped != layer->data)
        return;
    uint8_t *start = (uint8_t *)layer->data + first * BLOCK_BYTES;
    const size_t into_page = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    const int64_t bytes =
        min_i64(end * BLOCK_BYTES, layer_bytes(frame, layer)) - first * BLOCK_BYTES;
    madvise(start - into_page, into_page + (size_t)bytes, MADV_DONTNEED);
}

/* The marker's checksum ties the table to its header. */
static inline void format_end(char end[END_BYTES + 16], const void *header, int64_t header_bytes,
                              const uint8_t *table, int64_t bytes) {
    snprintf(end, END_BYTES + 16, "\ngraben end %08lx\n",
             crc32(crc32(0, header, (uInt)header_bytes), table, (uInt)bytes));
}

#endif
