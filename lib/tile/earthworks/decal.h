/* A raster that is placed in world metres, such as a sculpt or a protect mask. */
#ifndef GRABEN_TILE_EARTHWORKS_DECAL_H
#define GRABEN_TILE_EARTHWORKS_DECAL_H

#include "tile/refine/core.h"

typedef struct {
    const char *name;
    const float *values; /* NaN counts as 0 */
    const float *base_m; /* the ground that a sculpt was made on, or NULL */
    int64_t width, height;
    double west_m, south_m, width_m, height_m;
} Decal;

/* The rows of a frame that it may touch, as top and height. */
CoreBox decal_rows(const Decal *decal, const Frame *frame);

/* One of its rasters along row `y` of a frame: bilinear, and 0 outside it. Returns whether any
 * value is not 0. */
bool decal_row(const Decal *decal, const float *raster, const Frame *frame, int64_t y,
               float *values);

#endif
