/* Smoothing that keeps crests, cliffs and the ways that water takes. */
#ifndef GRABEN_FLOW_SMOOTH_H
#define GRABEN_FLOW_SMOOTH_H

#include "grid/frame.h"

/* The work grows with the square of the radius. */
#define SMOOTH_MAX_RADIUS_CELLS 32.0

typedef struct {
    double radius_m; /* the standard deviation of the blur that gentle ground gets */
    double
        edge_slope; /* a break of slope that is smoothed half as fast; NaN is set from the land */
} SmoothOptions;

/* All but the heights may be NULL. */
typedef struct {
    const float *height, *course_m;
    const uint8_t *land, *lake;
} SmoothGround;

/* Each land cell stays above the neighbour that it fell to most steeply. The sea, no-data and
 * level ground stay as they are, and so do lakes and drawn rivers, with their banks. On a sphere
 * the first holds in each chart, and the map gets no new hollow. */
Status smooth_ground(const Frame *frame, const SmoothGround *ground, SmoothOptions *options,
                     float *result);

#endif
