/* Layers whose samples are found only as the grid is written. If they are spent too, one of them
 * takes up memory at a time. */
#ifndef GRABEN_GRID_LATE_H
#define GRABEN_GRID_LATE_H

#include "grid/grid.h"

typedef struct {
    Status (*fill)(const void *context, const Layer *layer); /* before each layer; or NULL */
    const void *context;
} LateFill;

/* As grid_write. It is quicker to a regular file that the caller will sync, if it is told. */
Status grid_write_late(const Grid *grid, FILE *file, bool will_sync, LateFill late);

#endif
