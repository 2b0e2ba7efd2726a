/* The signed distance to a smooth outline of a mask, on one small square of it. */
#ifndef GRABEN_FIELD_OUTLINE_H
#define GRABEN_FIELD_OUTLINE_H

#include <stdint.h>

/* Distances within OUTLINE_MARGIN of the square's sides are not to be used. Further in they do not
 * depend on where the square was put. */
enum { OUTLINE_SIDE = 96, OUTLINE_CELLS = OUTLINE_SIDE * OUTLINE_SIDE, OUTLINE_MARGIN = 18 };

/* The mask holds 0 and 1. The distance is in cells, above 0 at every cell of the mask and below 0
 * at every other, and level a few cells from the outline. `scratch` holds 3 OUTLINE_CELLS floats.
 */
void outline_distance(const uint8_t *mask, float *distance, float *scratch);

#endif
