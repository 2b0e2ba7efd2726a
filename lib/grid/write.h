/* Writing grids to files and pipes, as graben-grid(5) describes them. */
#ifndef GRABEN_GRID_WRITE_H
#define GRABEN_GRID_WRITE_H

#include "grid/grid.h"

/* A hole ends one write, one extent and one request to the disk, and starts another of each. A
 * shorter one costs more than its zeros would, when it is written and again when it is removed. */
enum { LEAST_HOLE_BYTES = 64 << 10 };

/* In a regular file, long runs of zeros, such as the sea leaves in most layers, become holes. */
Status grid_write(const Grid *grid, FILE *file);

#endif
