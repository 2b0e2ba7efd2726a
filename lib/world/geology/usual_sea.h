/* The sea that suits a world of some width. */
#ifndef GRABEN_WORLD_GEOLOGY_USUAL_SEA_H
#define GRABEN_WORLD_GEOLOGY_USUAL_SEA_H

#include "base/numeric.h"

#define SEA_REFERENCE_WIDTH_M 100e3 /* up to here a world's sea is a miniature */
#define SEA_SMALL_DEPTH_M 512.0
#define SEA_OCEAN_DEPTH_M 4300.0 /* the median of the Earth's, off its shelves */
#define SEA_DEPTH_EXPONENT 0.6   /* so a map the size of the Mediterranean has its depth */

/* Of the open water, where a legend gives none. */
static inline double sea_usual_depth_m(double world_width_m) {
    const double widths = world_width_m / SEA_REFERENCE_WIDTH_M;
    return widths > 1 ? fmin(round(SEA_SMALL_DEPTH_M * portable_pow(widths, SEA_DEPTH_EXPONENT)),
                             SEA_OCEAN_DEPTH_M)
                      : SEA_SMALL_DEPTH_M;
}

/* The most that it may be, if the floor is to stay above `deepest_m`, which is 0 for no limit. The
 * rest is room for the floor's relief. */
static inline double sea_most_usual_m(double deepest_m) {
    return deepest_m > 0 ? 0.75 * deepest_m : INFINITY;
}

#endif
