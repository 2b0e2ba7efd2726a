/* A grid compressed without loss, as graben-lock(5) describes it. The bytes depend on neither the
 * threads nor the installed zlib. It holds no rock columns. */
#ifndef GRABEN_FORMATS_PACKED_GRID_H
#define GRABEN_FORMATS_PACKED_GRID_H

#include "grid/grid.h"

/* A file of packed heights is this, and then a packed grid that has the layer height. */
#define PACKED_HEIGHTS_SIGNATURE "graben heights 1\n"

Status grid_pack(const Grid *grid, Text *packed);

/* Each fills a zeroed `grid`, which the caller frees even on failure. The first leaves the layers
 * without their samples. */
Status grid_unpack_header(const uint8_t *packed, int64_t count, Grid *grid);
Status grid_unpack(const uint8_t *packed, int64_t count, Grid *grid);

#endif
