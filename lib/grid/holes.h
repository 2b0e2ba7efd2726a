/* Holes: long runs of zeros, such as the sea leaves in most layers, that a file does not store. */
#ifndef GRABEN_GRID_HOLES_H
#define GRABEN_GRID_HOLES_H

#include "base/span.h"
#include "grid/grid.h"

/* A hole ends one write, one extent and one request to the disk, and starts another of each. A
 * shorter one costs more than its zeros would, when it is written and again when it is removed. */
enum { LEAST_HOLE_BYTES = 64 << 10 };

/* The first hole from `at` on, in whole pages of GRID_ALIGN; or else an empty one at `count`. */
Span holes_find(const uint8_t *bytes, int64_t at, int64_t count);

/* Reading a hole of a mapped file fills the cache with pages of zeros, so this has the longest read
 * from the kernel's one page of zeros instead. `layer` lies in the grid's mapping of the file `fd`.
 * Its samples stay as they are. */
Status holes_map_zeros(int fd, const Grid *grid, const Layer *layer);

#endif
