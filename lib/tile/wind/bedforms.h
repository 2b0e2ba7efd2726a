/* The dunes of an erg, at any spacing. A sample depends only on its world position and on the erg's
 * cells near it. */
#ifndef GRABEN_TILE_WIND_BEDFORMS_H
#define GRABEN_TILE_WIND_BEDFORMS_H

#include "tile/refine/window.h"
#include "world/wind/erg.h"

/* A world may be this many spacings across: the rows of the smallest dunes are counted in floats.
 */
#define BEDFORMS_MOST_SPACINGS 3e5

/* The erg's cells that a tile reads. */
CoreBox bedforms_source_box(const Frame *source, const Frame *tile);

/* The depth of sand on a tile whose rock is at `rock_m`. It starts as zeros. */
Status bedforms_on_tile(const Erg *erg, const Frame *tile, const float *rock_m, float *depth_m);

/* The same on the erg's own cells, as the mean of each. */
Status bedforms_on_world(const Erg *erg, const float *rock_m, float *depth_m);

/* What that does on a sphere. */
Status bedforms_on_globe(const Erg *erg, const float *rock_m, float *depth_m);

#endif
