/* A world that is a globe. Its cells are an equirectangular map: rows are `cell_m` apart, and so
 * are columns on the equator. World metres are that map's. The first column starts at 180 W.
 *
 * A direction is a unit vector from the globe's centre: x is toward 0 N 0 E, y toward 0 N 90 E, and
 * z toward the north pole. A point is in cells, as in grid/cells.h. */
#ifndef GRABEN_GRID_SPHERE_H
#define GRABEN_GRID_SPHERE_H

#include "grid/cells.h"

/* The globe that is `width_m` round, at about `cell_m`, for a map of `width` x `height` samples.
 * Fails unless that is about twice as wide as it is high. */
Status sphere_fit(int64_t width, int64_t height, double width_m, double cell_m, Frame *frame);

static inline double sphere_radius_m(const Frame *globe) {
    return frame_world_width_m(globe) / (2 * PI);
}

/* Of a row, or a column, of the window. Each may lie between two. */
static inline double sphere_latitude_deg(const Frame *globe, double y) {
    return 90 - ((double)globe->row + y + 0.5) * 180 / (double)globe->world_height;
}

static inline double sphere_longitude_deg(const Frame *globe, double x) {
    return ((double)globe->column + x + 0.5) * 360 / (double)globe->world_width - 180;
}

/* The true width of a row's cells over `cell_m`, and so their area over its square. It is exactly 1
 * in a world that is no sphere. */
double frame_row_breadth(const Frame *frame, double y);

/* That of every row of the window. NULL if the pool has run out. */
float *frame_row_breadths(const Frame *frame, Pool *pool);

Vec3 sphere_direction(double longitude_deg, double latitude_deg);
Vec3 sphere_direction_at(const Frame *globe, Vec3 point);

/* The point in a direction. Its x is from -0.5 up to one turn more. */
Vec3 sphere_point(const Frame *globe, Vec3 direction);

/* The true distance between two points, in any world: by the great circle, or the shorter way over
 * the seam. */
double frame_distance_m(const Frame *frame, Vec3 a, Vec3 b);

#endif
