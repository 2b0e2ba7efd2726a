/* Whether a tile was cut from a world. The tile itself says so, wherever it is copied to. */
#ifndef GRABEN_MOSAIC_ORIGIN_H
#define GRABEN_MOSAIC_ORIGIN_H

#include "grid/grid.h"

/* Adds a line to a tile's history, with a checksum of the world's heights under it. */
void origin_add_stamp(Text *history, const Grid *world, const Frame *tile);

/* True only if `world` has the cells that the tile was cut from, and other ground on them. */
bool origin_differs(const Grid *tile, const Grid *world);

#endif
