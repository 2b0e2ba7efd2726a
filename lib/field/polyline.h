/* Points and polylines in world metres. A line runs on unbroken past the seam. */
#ifndef GRABEN_FIELD_POLYLINE_H
#define GRABEN_FIELD_POLYLINE_H

#include "base/numeric.h"
#include "grid/frame.h"

typedef struct {
    double width_m, height_m;
    bool wrap;
} MapSize;

typedef struct {
    double x, y, z;
    bool is_junction; /* another path ends here */
} Waypoint;

static inline MapSize map_size(const Frame *frame) {
    return (MapSize){(double)frame->world_width * frame->cell_m,
                     (double)frame->world_height * frame->cell_m, frame->wrap};
}

/* The copy of `x` that is nearest to `near`. */
static inline double map_near(const MapSize *map, double x, double near) {
    if (!map->wrap || fabs(x - near) < map->width_m / 2)
        return x;
    return x - map->width_m * floor((x - near) / map->width_m + 0.5);
}

static inline double length_of(double east, double north) {
    return sqrt(east * east + north * north);
}

static inline double map_distance(const MapSize *map, Waypoint a, Waypoint b) {
    return length_of(map_near(map, b.x, a.x) - a.x, b.y - a.y);
}

static inline double waypoint_distance(Waypoint a, Waypoint b) {
    return length_of(b.x - a.x, b.y - a.y);
}

static inline Waypoint waypoint_between(Waypoint a, Waypoint b, double t) {
    return (Waypoint){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t, false};
}

/* How far from `a` to `b`, from 0 to 1, the point nearest to `p` lies. */
static inline double waypoint_along(Waypoint a, Waypoint b, Waypoint p) {
    const double east = b.x - a.x, north = b.y - a.y, square = east * east + north * north;
    const double t = square > 0 ? ((p.x - a.x) * east + (p.y - a.y) * north) / square : 0;
    return t < 0 ? 0 : t > 1 ? 1 : t;
}

/* A List of Waypoint. */
typedef List Line;

static inline Waypoint *line_at(const Line *line, int64_t index) {
    return (Waypoint *)line->items + index;
}

static inline Waypoint *line_last(const Line *line) {
    return line_at(line, line->count - 1);
}

void line_push(Line *line, Waypoint point);

/* Pushes the copy of the point that is nearest to the line's end. */
void line_continue(Line *line, const MapSize *map, Waypoint point);

/* Pushes the points of `from` from `first` to `last`, inclusive. */
void line_append(Line *line, const Line *from, int64_t first, int64_t last);

double line_length(const Line *line);
void line_reverse(Line *line);

/* Each keeps the ends. Resampling gives equal steps of at most `spacing_m`. */
void line_resample(Line *line, double spacing_m);
void line_smooth(Line *line, int64_t passes);

#endif
