/* The cells of a frame, their neighbours, and points among them. Such a point is in cells east and
 * south from the centre of the window's north-west cell, and its z is in metres. On a world that
 * wraps, x may run past the seam. */
#ifndef GRABEN_GRID_CELLS_H
#define GRABEN_GRID_CELLS_H

#include "base/span.h"
#include "base/vector.h"
#include "grid/seam.h"

/* For |value| < 2^31. */
static inline int64_t nearest_i64(double value) {
    const int64_t toward_zero = (int64_t)(value + 0.5);
    return toward_zero - (value + 0.5 < (double)toward_zero);
}

/* Neighbours go clockwise from the east: E, SE, S, SW, W, NW, N, NE. Odd ones are diagonal, and
 * k ^ 4 is the opposite of k. */
enum { NEIGHBOURS = 8 };

SIMD_INLINE int neighbour_east(int k) {
    return (k < 2 || k == 7) - (k > 2 && k < 6);
}

SIMD_INLINE int neighbour_south(int k) {
    return (k > 0 && k < 4) - (k > 4);
}

/* The index of a cell, round the seam if need be; -1 off the map. */
static inline int64_t frame_cell(const Frame *frame, int64_t x, int64_t y) {
    x = frame_wrap_x(frame, x);
    return x < 0 || x >= frame->width || y < 0 || y >= frame->height ? -1 : y * frame->width + x;
}

/* The same, but off the map it is the nearest cell on it. */
static inline int64_t frame_nearest_cell(const Frame *frame, int64_t x, int64_t y) {
    return clamp_i64(y, 0, frame->height - 1) * frame->width +
           extend_i64(x, frame->width, frame_wraps(frame));
}

static inline int64_t frame_neighbour(const Frame *frame, int64_t cell, int k) {
    const int64_t row = cell / frame->width;
    return frame_cell(frame, cell - row * frame->width + neighbour_east(k),
                      row + neighbour_south(k));
}

/* The eight neighbours, as frame_cell gives them. */
static inline void cells_around(const Frame *frame, int64_t cell, int64_t around[8]) {
    const int64_t y = cell / frame->width, x = cell - y * frame->width;
    const bool inner = x && y && x + 1 < frame->width && y + 1 < frame->height;
    UNROLLED
    for (int k = 0; k < 8; k++)
        around[k] = inner ? cell + neighbour_south(k) * frame->width + neighbour_east(k)
                          : frame_cell(frame, x + neighbour_east(k), y + neighbour_south(k));
}

static inline int64_t frame_cell_at(const Frame *frame, Vec3 point) {
    return frame_cell(frame, nearest_i64(point.x), nearest_i64(point.y));
}

static inline Vec3 frame_centre(const Frame *frame, int64_t cell) {
    const int64_t row = cell / frame->width;
    return (Vec3){(double)(cell - row * frame->width), (double)row, 0};
}

/* A point, moved round the seam to be near another. */
static inline Vec3 point_near(const Frame *frame, Vec3 point, Vec3 near) {
    point.x = seam_nearest(point.x, near.x, frame_wraps(frame) ? (double)frame->width : 0);
    return point;
}

/* Whether two cells are the same or neighbours. */
static inline bool frame_cells_touch(const Frame *frame, int64_t cell, int64_t other) {
    const Vec3 at = frame_centre(frame, cell);
    return point_distance(at, point_near(frame, frame_centre(frame, other), at)) < 2;
}

/* To and from a file's coordinates: world metres, or the CRS of a georeferenced grid. */
Vec3 point_to_file(const Frame *frame, Vec3 point);
Vec3 point_from_file(const Frame *frame, Vec3 point);

/* To and from metres east and north of the world's south-west corner. */
static inline Vec3 point_to_world(const Frame *frame, Vec3 point) {
    return (Vec3){(point.x + 0.5 + (double)frame->column) * frame->cell_m,
                  ((double)(frame->world_height - frame->row) - point.y - 0.5) * frame->cell_m,
                  point.z};
}

static inline Vec3 point_from_world(const Frame *frame, Vec3 point) {
    return (Vec3){point.x / frame->cell_m - 0.5 - (double)frame->column,
                  (double)(frame->world_height - frame->row) - 0.5 - point.y / frame->cell_m,
                  point.z};
}

/* The decimals that a file's coordinates need to tell `steps` places apart in a cell. */
int frame_decimals(const Frame *frame, double steps);

/* "x 1234 y 567 (column 49, row 12)", for messages. */
typedef struct {
    char text[128];
} PlaceText;
PlaceText place_of(const Frame *frame, Vec3 point);

#endif
