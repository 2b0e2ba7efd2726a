/* A map in numbered regions, for a game that reveals it a part at a time. */
#ifndef GRABEN_DRAW_MAP_REGIONS_H
#define GRABEN_DRAW_MAP_REGIONS_H

#include "draw/map/raster.h"

enum { REGIONS_MAX = 255 };

/* Gives every pixel an id from 1 to `*count`, which is at most `wanted`. Each region is one piece,
 * across the seam too. Regions grow from spread seeds, and slowly over steep ground and shores, so
 * that is where they tend to meet. */
Status regions_make(const MapRaster *patch, int wanted, uint32_t seed, uint8_t *ids, int *count);

#endif
