/* Exact Euclidean distance to a mask (Felzenszwalb and Huttenlocher 2012). */
#ifndef GRABEN_FIELD_DISTANCE_H
#define GRABEN_FIELD_DISTANCE_H

#include "grid/frame.h"

/* In cells, from each cell's centre to the nearest where `mask` is not 0, over the seam too; or
 * `reach` if that is less. A short reach is quicker. On a sphere it is by the great circle, in
 * cells of the equator. */
Status distance_to_mask(const Frame *frame, const uint8_t *mask, float reach, float *distance);

#endif
