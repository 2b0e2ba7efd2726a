/* Where the ground meets the sea or a lake: a clean waterline, broken cliffs with stacks and a
 * platform where there is surf, and a berm and dunes where there is sand. */
#ifndef GRABEN_TILE_DETAIL_SHORE_H
#define GRABEN_TILE_DETAIL_SHORE_H

#include "tile/refine/upsample.h"

enum { SHORE_BROAD, SHORE_MIDDLE, SHORE_FINE, SHORE_REGION, SHORE_NOISES };

/* One row of a strip. */
typedef struct {
    const Upsampler *spline;
    const float *level_m;
    const float *noise[SHORE_NOISES];
    float cell_m, amount;
    float *height_m;               /* is reshaped */
    float *water_m, *sand, *rocky; /* results */
    float *calm;                   /* is raised where erosion must keep off */
} ShoreRow;

void shore_shape(const ShoreRow *row);

#endif
