/* Bilinear sampling. bilinear_sample is the rule by which finished ground is read.
 *
 * Samples are cell centres. A position is rounded to 2^-20 of a cell, so a centre gives its sample
 * exactly, and so does the same place a turn of the world away. Past the outermost centres the edge
 * value holds, except over the seam of a world that wraps. Where the nearest sample has no data
 * neither has the point; other corners with no data are left out. */
#ifndef GRABEN_GRID_BILINEAR_H
#define GRABEN_GRID_BILINEAR_H

#include "base/numeric.h"
#include "grid/frame.h"

/* A position along one axis: two columns, or rows, of the window, and the share of the second. */
typedef struct {
    int64_t first, second;
    double share;
} Between;

/* Each holds its position to the frame's window. */
Between bilinear_column(const Frame *frame, double east_m);
Between bilinear_row(const Frame *frame, double north_m);

/* Corners run north-west, north-east, south-west, south-east. A tie goes east and south. */
static inline int bilinear_nearest(double east, double south) {
    return (east >= 0.5) + 2 * (south >= 0.5);
}

static inline void bilinear_factors(double east, double south, double factors[4]) {
    factors[0] = (1 - east) * (1 - south);
    factors[1] = east * (1 - south);
    factors[2] = (1 - east) * south;
    factors[3] = east * south;
}

/* The plain blend, in floats, for passes whose corners all have data. */
SIMD_INLINE float bilerp_f(float north_west, float north_east, float south_west, float south_east,
                           float east, float south) {
    return lerp_f(lerp_f(north_west, north_east, east), lerp_f(south_west, south_east, east),
                  south);
}

/* The same, from the north-west corner in an array whose rows are `stride` apart. */
SIMD_INLINE float bilerp_at(const float *corner, int64_t stride, float east, float south) {
    return bilerp_f(corner[0], corner[1], corner[stride], corner[stride + 1], east, south);
}

float bilinear_blend_gaps(const float corners[4], double east, double south);

static inline float bilinear_blend(const float corners[4], double east, double south) {
    const double above = corners[0] + ((double)corners[1] - corners[0]) * east;
    const double below = corners[2] + ((double)corners[3] - corners[2]) * east;
    const double value = above + (below - above) * south;
    return value == value ? (float)value : bilinear_blend_gaps(corners, east, south);
}

/* The rule on an array that covers `frame`. */
float bilinear_sample(const Frame *frame, const float *values, double east_m, double north_m);

/* The index in such an array of the sample nearest to a point. */
int64_t bilinear_cell(const Frame *frame, double east_m, double north_m);

/* Whether a point lies in the frame's window, edges included. */
bool bilinear_covers(const Frame *frame, double east_m, double north_m);

/* From a point to the nearest of that window, by the shorter way round. */
double bilinear_distance_m(const Frame *frame, double east_m, double north_m);

#endif
