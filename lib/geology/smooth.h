/* Smoothing that keeps crests, cliffs and the ways that water takes. */
#ifndef GRABEN_GEOLOGY_SMOOTH_H
#define GRABEN_GEOLOGY_SMOOTH_H

#include "grid/frame.h"

/* The work grows with the square of the radius. */
#define SMOOTH_MAX_RADIUS_CELLS 32.0

typedef struct {
    double radius_m; /* the standard deviation of the blur that gentle ground gets */
    double
        edge_slope; /* a break of slope that is smoothed half as fast; NaN is set from the land */
} SmoothOptions;

/* Each land cell stays above the neighbour that it fell to most steeply. The sea, no-data and
 * level ground stay as they are, and lakes with their shores. `land` and `lake` may be NULL. */
Status smooth_ground(const Frame *frame, const float *height, const uint8_t *land,
                     const uint8_t *lake, SmoothOptions *options, float *result);

#endif
