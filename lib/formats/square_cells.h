/* From a georeferenced raster's own cells to square ones in metres, north row first. */
#ifndef GRABEN_FORMATS_SQUARE_CELLS_H
#define GRABEN_FORMATS_SQUARE_CELLS_H

#include "grid/frame.h"

typedef struct {
    double width_m, height_m;
    double stretch; /* how far the width strays from the middle's, as a share of it */
} GroundCell;

/* For a raster that does not say what its unit is. */
bool ground_looks_like_degrees(const Frame *frame, double cell_size);

/* The cell at the middle of a frame whose geotransform is in angles of `unit_deg`. */
GroundCell ground_cell_of_angles(const Frame *frame, double unit_deg, double radius_m,
                                 double flattening);

/* Turns over the rows of a raster that is stored south row first, and the columns of one that is
 * stored east first, with its geotransform. */
void ground_put_north_up(Frame *frame, float *values);

/* The frame of square cells, as fine as the finer side of `cell`, over the same ground. */
Frame ground_square_frame(const Frame *frame, GroundCell cell);

/* Interpolates along the coarser axis with a Catmull-Rom cubic, which passes through the samples.
 * Beside no-data it is linear or nearest, so that holes do not grow. */
void ground_make_square(const Frame *frame, GroundCell cell, const float *values, float *square);

#endif
