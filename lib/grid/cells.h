/* Lines and polygons on a map. */
#ifndef GRABEN_GRID_CELLS_H
#define GRABEN_GRID_CELLS_H

#include "base/numeric.h"
#include "base/span.h"
#include "grid/frame.h"

/* In cells, east and south from the centre of the window's north-west cell; z is in metres. On a
 * world that wraps, x may run past the seam. */
typedef struct {
    double x, y, z;
} Point;

static inline double point_distance(Point a, Point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline Point point_between(Point a, Point b, double t) {
    return (Point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

/* The share of the way from a to b at which the segment is nearest to p. */
static inline double point_project(Point p, Point a, Point b) {
    const double dx = b.x - a.x, dy = b.y - a.y, square = dx * dx + dy * dy;
    const double along = (p.x - a.x) * dx + (p.y - a.y) * dy;
    return along <= 0 ? 0 : along >= square ? 1 : along / square;
}

/* For |value| < 2^31. */
static inline int64_t nearest_i64(double value) {
    const int64_t toward_zero = (int64_t)(value + 0.5);
    return toward_zero - (value + 0.5 < (double)toward_zero);
}

/* The index of a cell, round the seam if need be; -1 off the map. */
static inline int64_t map_cell(const Frame *frame, int64_t x, int64_t y) {
    if (frame_wraps(frame))
        x = wrap_i64(x, frame->width);
    return x < 0 || x >= frame->width || y < 0 || y >= frame->height ? -1 : y * frame->width + x;
}

static inline int64_t map_cell_at(const Frame *frame, Point point) {
    return map_cell(frame, nearest_i64(point.x), nearest_i64(point.y));
}

static inline Point map_centre(const Frame *frame, int64_t cell) {
    const int64_t row = cell / frame->width;
    return (Point){(double)(cell - row * frame->width), (double)row, 0};
}

/* A point, moved round the seam to be near another. */
static inline Point point_near(const Frame *frame, Point point, Point near) {
    const double width = (double)frame->width;
    if (frame_wraps(frame) && fabs(point.x - near.x) > width / 2)
        point.x -= width * (double)nearest_i64((point.x - near.x) / width);
    return point;
}

/* Whether two cells are the same or neighbours. */
static inline bool map_cells_touch(const Frame *frame, int64_t cell, int64_t other) {
    const Point at = map_centre(frame, cell);
    return point_distance(at, point_near(frame, map_centre(frame, other), at)) < 2;
}

/* To and from a file's coordinates: world metres, or the CRS of a georeferenced grid. */
Point point_to_file(const Frame *frame, Point point);
Point point_from_file(const Frame *frame, Point point);

/* To and from metres east and north of the world's south-west corner. */
static inline Point point_to_world(const Frame *frame, Point point) {
    return (Point){(point.x + 0.5 + (double)frame->column) * frame->cell_m,
                   ((double)(frame->world_height - frame->row) - point.y - 0.5) * frame->cell_m,
                   point.z};
}

static inline Point point_from_world(const Frame *frame, Point point) {
    return (Point){point.x / frame->cell_m - 0.5 - (double)frame->column,
                   (double)(frame->world_height - frame->row) - 0.5 - point.y / frame->cell_m,
                   point.z};
}

/* The decimals that a file's coordinates need to tell `steps` places apart in a cell. */
int frame_decimals(const Frame *frame, double steps);

/* "x 1234 y 567 (column 49, row 12)", for messages. */
typedef struct {
    char text[128];
} PlaceText;
PlaceText place_of(const Frame *frame, Point point);

#endif
