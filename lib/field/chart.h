/* A chart: part of a globe in a conformal projection, where cells are square and a kernel that
 * knows nothing of spheres can work. Points are in cells, as in grid/cells.h.
 *
 * A `map` is a sphere's frame, or any window of one. No result depends on which window it is.
 * field/chart_layers.h carries layers to and fro, and field/charted.h a whole landmass. */
#ifndef GRABEN_FIELD_CHART_H
#define GRABEN_FIELD_CHART_H

#include "field/landmass.h"
#include "grid/sphere.h"

typedef struct {
    Frame frame;          /* a flat world of its own, or a cylinder */
    Vec3 up, east, north; /* the direction of its centre, and its axes there */
    Vec2 centre;          /* the point of `frame` that lies there, which may be outside it */
    double radius_cells;  /* the globe's, in cells of the size that they have there */
    double centre_scale;  /* chart_scale there, where it is greatest */
    bool is_mercator;     /* about the axis `north`; or else it is stereographic */
} Chart;

/* The stereographic chart that is true at `up`, which is in the middle of `flat`. North is up. */
Chart chart_about(const Frame *globe, Vec3 up, Frame flat);

/* The chart that holds some cells of a map, and `margin` cells round them, with the least
 * distortion. It has the map's `cell_m`, and that is about the mean size of its cells there. North
 * is not up. It wraps if they ring the globe, and they reach its first or last row only where they
 * cover one of its own poles. It depends on those cells alone. */
Status chart_fit(const Frame *map, const Landmass *cells, int64_t margin, Chart *chart);

Vec3 chart_direction(const Chart *chart, Vec2 point);
Vec2 chart_point(const Chart *chart, Vec3 direction);

/* A cell's true side over the frame's `cell_m`; and that of `count` cells eastward from one. */
double chart_scale(const Chart *chart, Vec2 point);
void chart_row_scales(const Chart *chart, int64_t x, int64_t y, int64_t count, float *scales);

enum { CHART_BATCH = 256 };

/* Cells along a row of one grid, and the points of the other at which their centres lie. */
typedef struct {
    int64_t cell, count; /* the index of the first */
    double x[CHART_BATCH], y[CHART_BATCH];
} ChartBatch;
typedef void ChartVisitor(void *context, const ChartBatch *batch);

/* Each visits on several threads: every cell of a chart, with its point in the whole globe, whose x
 * is from -0.5 up to one turn more; or some cells of a map, with their points in the chart. */
void chart_visit(const Chart *chart, const Frame *globe, ChartVisitor *visit, void *context);
Status chart_visit_map(const Chart *chart, const Frame *map, const Landmass *cells,
                       ChartVisitor *visit, void *context);

#endif
