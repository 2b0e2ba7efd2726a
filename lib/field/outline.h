/* The signed distance to a smooth outline of a mask, on one small square of it. */
#ifndef GRABEN_FIELD_OUTLINE_H
#define GRABEN_FIELD_OUTLINE_H

#include <stdint.h>

/* Distances within OUTLINE_MARGIN of the square's sides are not to be had. Further in they do not
 * depend on where the square was put. */
enum { OUTLINE_SIDE = 96, OUTLINE_CELLS = OUTLINE_SIDE * OUTLINE_SIDE, OUTLINE_MARGIN = 18 };

/* A stretch of each row, by how far it reaches from the opposite side. It starts as {0}. */
typedef struct {
    uint8_t west[OUTLINE_SIDE], east[OUTLINE_SIDE];
} OutlinePart;

/* Adds the `side` by `side` cells whose north-west corner is (x, y). */
void outline_part_add(OutlinePart *part, int x, int y, int side);

/* The mask holds 0 and 1. The distance is in cells, above 0 at every cell of the mask and below 0
 * at every other, and level a few cells from the outline. It is right only in `wanted`. `scratch`
 * holds 3 OUTLINE_CELLS floats, and both arrays must start out holding numbers. */
void outline_distance(const uint8_t *mask, const OutlinePart *wanted, float *distance,
                      float *scratch);

#endif
