/* From a georeferenced raster's own cells to square ones in metres. */
#ifndef GRABEN_FORMATS_GDAL_WARP_H
#define GRABEN_FORMATS_GDAL_WARP_H

#include "base/vector.h"
#include "grid/frame.h"

typedef struct {
    double width_m, height_m; /* at the middle */
    double stretch; /* how far either strays from that towards the edges, as a share of it */
} GroundCell;

/* Measures the cells of a frame that has a CRS. */
Status warp_measure(const Frame *frame, GroundCell *cell);

/* Moves a place from the frame's CRS to longitude and latitude, or else back. */
Status warp_degrees(const Frame *frame, bool is_back, Vec3 *place);

/* The latitudes of the middles of its lower and upper edges, the lesser first. */
Status warp_latitudes(const Frame *frame, double latitude_deg[2]);

/* Square cells as fine as the finer side of `cell`, in the same CRS and over the same ground. */
Frame warp_square_frame(const Frame *frame, GroundCell cell);

/* Square cells of `cell_m` in an equal-area projection about the frame's middle, which hold all its
 * ground. Fails if that would stretch them by more than `most_stretch`. */
Status warp_local_frame(const Frame *frame, double cell_m, double most_stretch, Pool *pool,
                        Frame *local);

/* Cubic resampling. Holes do not grow, and what lies outside `from` is NaN. */
Status warp_values(const Frame *from, const float *values, const Frame *to, float *result);

#endif
