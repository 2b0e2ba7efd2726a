/* Polylines in world metres. A line runs on unbroken past the seam. */
#ifndef GRABEN_FIELD_POLYLINE_H
#define GRABEN_FIELD_POLYLINE_H

#include "base/vector.h"
#include "grid/seam.h"

typedef struct {
    double width_m, height_m;
    bool wrap, sphere;
} MapSize;

static inline MapSize map_size(const Frame *frame) {
    return (MapSize){frame_world_width_m(frame), frame_world_height_m(frame), frame->wrap,
                     frame->sphere};
}

/* The copy of `x` that is nearest to `near`. */
static inline double map_near(const MapSize *map, double x, double near) {
    return seam_nearest(x, near, map->wrap ? map->width_m : 0);
}

/* The true length of a metre east on the map, at that place: 1 but on a sphere, and never 0. */
double map_breadth(const MapSize *map, double north_m);

double map_great_circle_m(const MapSize *map, Vec3 a, Vec3 b);

/* True distances: by the shorter way over the seam, and between two points of one line. */
static inline double map_distance(const MapSize *map, Vec3 a, Vec3 b) {
    return map->sphere ? map_great_circle_m(map, a, b)
                       : length_of(map_near(map, b.x, a.x) - a.x, b.y - a.y);
}

static inline double map_leg_m(const MapSize *map, Vec3 a, Vec3 b) {
    return map->sphere ? map_great_circle_m(map, a, b) : point_distance(a, b);
}

/* The place a short true distance east and north of another. */
static inline Vec3 map_step(const MapSize *map, Vec3 from, double east_m, double north_m) {
    return (Vec3){from.x + east_m / map_breadth(map, from.y), from.y + north_m, from.z};
}

/* How far `to` is east and north of `from`, which is near it, in true metres. */
static inline Vec3 map_offset(const MapSize *map, Vec3 from, Vec3 to) {
    return (Vec3){(to.x - from.x) * map_breadth(map, (from.y + to.y) / 2), to.y - from.y, to.z};
}

/* A List of Vec3. */
typedef List Line;

static inline Vec3 *line_at(const Line *line, int64_t index) {
    return (Vec3 *)line->items + index;
}

static inline Vec3 *line_last(const Line *line) {
    return line_at(line, line->count - 1);
}

void line_push(Line *line, Vec3 point);

/* Pushes the copy of the point that is nearest to the line's end. */
void line_continue(Line *line, const MapSize *map, Vec3 point);

/* Pushes the points of `from` from `first` to `last`, inclusive. */
void line_append(Line *line, const Line *from, int64_t first, int64_t last);

double line_length(const Line *line);
double line_true_length(const MapSize *map, const Line *line);
void line_reverse(Line *line);

/* Each keeps the ends. Resampling gives equal steps of at most `spacing_m`. */
void line_resample(Line *line, double spacing_m);
void line_resample_true(const MapSize *map, Line *line, double spacing_m);
void line_smooth(Line *line, int64_t passes);

#endif
