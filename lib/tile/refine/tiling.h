/* A world in square tiles, counted east and north from its south-west corner. */
#ifndef GRABEN_TILE_REFINE_TILING_H
#define GRABEN_TILE_REFINE_TILING_H

#include "grid/grid.h"
#include "tile/refine/window.h"

enum { TILING_MAX_TILES = 100000 };

typedef struct {
    char name[32];
    Frame window;
} TilePlace;

/* Appends a TilePlace for each tile that touches the window `metres`, cut to it; for NULL, the
 * whole world's. Tiles stop at the seam, but keep their size at the other edges. */
Status tiling_make(const Frame *source, const Frame *lattice, double size_m, const double *metres,
                   List *tiles);

/* Whether the world has land under a tile, or in the next cell. One with no layer `land` has. */
bool tiling_has_land(const Grid *world, const Frame *window);

#endif
