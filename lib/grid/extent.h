/* Arithmetic on extents. */
#ifndef GRABEN_GRID_EXTENT_H
#define GRABEN_GRID_EXTENT_H

#include "grid/seam.h"

#define EXTENT_EMPTY ((Extent){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline Extent extent_of_frame(const Frame *frame) {
    const double cell_m = frame->cell_m, top = (double)(frame->world_height - frame->row);
    return (Extent){(double)frame->column * cell_m, (top - (double)frame->height) * cell_m,
                    (double)(frame->column + frame->width) * cell_m, top * cell_m};
}

/* Widens an extent to hold a disc. */
static inline Extent extent_with(Extent extent, double east_m, double north_m, double radius_m) {
    return (Extent){fmin(extent.west, east_m - radius_m), fmin(extent.south, north_m - radius_m),
                    fmax(extent.east, east_m + radius_m), fmax(extent.north, north_m + radius_m)};
}

static inline Extent extent_grown(Extent extent, double by_m) {
    return (Extent){extent.west - by_m, extent.south - by_m, extent.east + by_m,
                    extent.north + by_m};
}

static inline bool extents_touch(const Frame *frame, Extent a, Extent b) {
    return a.south <= b.north && b.south <= a.north &&
           fabs(frame_offset_m(frame, (a.west + a.east - b.west - b.east) / 2)) <=
               (a.east - a.west + b.east - b.west) / 2;
}

#endif
