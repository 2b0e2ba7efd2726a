/* A chart: part of a globe in a conformal projection, where cells are square and a kernel that
 * knows nothing of spheres can work. Points are in cells, as in grid/cells.h. */
#ifndef GRABEN_FIELD_CHART_H
#define GRABEN_FIELD_CHART_H

#include "grid/sphere.h"

typedef struct {
    Frame frame;          /* a flat world of its own */
    Vec3 up, east, north; /* the direction of its centre, and its axes there */
    Vec2 centre;          /* the point of `frame` that lies there */
    double radius_cells;  /* the globe's, in cells of the size that they have there */
} Chart;

/* The stereographic chart that is true at `up`, which is in the middle of `flat`. North is up. */
Chart chart_about(const Frame *globe, Vec3 up, Frame flat);

Vec3 chart_direction(const Chart *chart, Vec2 point);
Vec2 chart_point(const Chart *chart, Vec3 direction);

/* A cell's true side over the frame's `cell_m`. */
double chart_scale(const Chart *chart, Vec2 point);

#endif
