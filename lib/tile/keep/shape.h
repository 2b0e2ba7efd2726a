/* The height, water and land of one sample, as a lock hands them over to a tile. */
#ifndef GRABEN_TILE_KEEP_SHAPE_H
#define GRABEN_TILE_KEEP_SHAPE_H

#include "grid/grid.h"

/* The layers of a block or a tile. Each is NULL if it is missing, or of another type. */
typedef struct {
    float *height_m, *water_m;
    uint8_t *land;
    const float *sculpt_m;
} ShapeLayers;

ShapeLayers shape_of(const Grid *grid);

/* Sets the tile's sample `to` from the block's sample `from`, less its sculpts. At `gone` of 0 or
 * less it is wholly the block's, and at 1 the tile's. */
void shape_hand_over(const ShapeLayers *old, int64_t from, float gone, const ShapeLayers *now,
                     int64_t to);

/* Taking a sculpt off and adding it again is not exact, so this restores what rounding moved. */
void shape_settle(const ShapeLayers *old, int64_t from, const ShapeLayers *now, int64_t to);

/* 1 where the ground is as it was kept, and down to 0 where it has moved too far for its cover. */
float shape_stays(const ShapeLayers *old, int64_t from, const ShapeLayers *now, int64_t to);

#endif
