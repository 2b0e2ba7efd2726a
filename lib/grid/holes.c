#include "grid/holes.h"

#include <errno.h>

#include "grid/blocks.h"
#include "grid/file.h"

Span holes_find(const uint8_t *bytes, int64_t at, int64_t count) {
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

#if defined(SEEK_DATA) && defined(MADV_HUGEPAGE)
#define ZERO_BLOCK_CHECKSUM 0xa738ea1cU

enum { LEAST_BLOCKS = 4, MOST_HOLES = 16 /* in a layer: each costs a mapping */ };

/* The checksums only say where to ask. What is taken for zeros is what the file has no data for. */
static Status map_zeros(int fd, const Grid *grid, int64_t first, int64_t end) {
    const int64_t page = sysconf(_SC_PAGESIZE), start = ceil_div(first, page) * page;
    const off_t before = lseek(fd, 0, SEEK_CUR), data = lseek(fd, start, SEEK_DATA);
    lseek(fd, before, SEEK_SET);
    const int64_t bytes = min_i64(data, end) / page * page - start;
    if (bytes < BLOCK_BYTES)
        return OK;
    char *hole = (char *)grid->mapping + start;
    if (mmap(hole, (size_t)bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
        MAP_FAILED)
        return FAIL("%s", strerror(errno));
    madvise(hole, (size_t)bytes, MADV_HUGEPAGE);
    return OK;
}

Status holes_map_zeros(int fd, const Grid *grid, const Layer *layer) {
    const int64_t blocks = block_count(&grid->frame, layer), at = grid_layer_offset(grid, layer);
    for (int64_t first = 0, end = 0, holes = 0; first < blocks && holes < MOST_HOLES;
         first = ++end) {
        while (end < blocks && stored_checksum(layer, end) == ZERO_BLOCK_CHECKSUM)
            end++;
        if (end - first < LEAST_BLOCKS)
            continue;
        TRY(map_zeros(fd, grid, at + first * BLOCK_BYTES, at + end * BLOCK_BYTES));
        holes++;
    }
    return OK;
}
#else
Status holes_map_zeros(int fd, const Grid *grid, const Layer *layer) {
    (void)fd, (void)grid, (void)layer;
    return OK;
}
#endif
