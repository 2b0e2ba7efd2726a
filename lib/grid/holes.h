/* Reading a hole of a mapped file fills the cache with pages of zeros. Long holes, such as the sea
 * leaves in most layers, are read from the kernel's one page of zeros instead. */
#ifndef GRABEN_GRID_HOLES_H
#define GRABEN_GRID_HOLES_H

#include "grid/grid.h"

/* `layer` lies in the grid's mapping of the file `fd`. Its samples stay as they are. */
Status holes_map_zeros(int fd, const Grid *grid, const Layer *layer);

#endif
