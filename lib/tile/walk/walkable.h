/* Where one can stand, on a lattice of its own. Any two open cells that share a side are one
 * legal step apart, so the bits alone are enough to find a path. */
#ifndef GRABEN_TILE_WALK_WALKABLE_H
#define GRABEN_TILE_WALK_WALKABLE_H

#include "mosaic/mosaic.h"

#define WALKABLE_MAX_CELLS 5e8

typedef struct {
    double cell_m, slope_deg, step_m, wade_m;
    double jump_m, climb_m, drop_m; /* across, up and down */
    double min_region_m2;
} Gait;

/* A jump can pass over ground that is SHUT, but not through a SOLID. */
enum { WALKABLE_SHUT, WALKABLE_OPEN, WALKABLE_SOLID };

/* One tile's window, with a margin that holds the end of any jump from inside it. */
typedef struct {
    Frame frame; /* without the margin */
    int64_t margin, stride;
    float *height; /* these two point at the window's first cell */
    uint8_t *state;
    Pool pool;
} Walkable;

/* The window of the walking lattice whose cell centres lie in a tile. It may be empty. */
Frame walkable_frame(const Mosaic *ground, int64_t tile, const Gait *gait);

/* Fills a zeroed Walkable from the layers height, water, land, hole, deck and blocked. */
Status walkable_read(Mosaic *ground, Frame frame, const Gait *gait, Walkable *walkable);

/* Makes solid the cell under a point, and those whose centres are within the radius. */
void walkable_block(Walkable *walkable, double east_m, double north_m, double radius_m);

/* Rows of whole bytes, with the highest bit first and 1 for open: the body of a PBM file. */
void walkable_pack(const Walkable *walkable, uint8_t *bits);

#endif
