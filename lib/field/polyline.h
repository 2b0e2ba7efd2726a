/* Polylines in world metres. A line runs on unbroken past the seam. */
#ifndef GRABEN_FIELD_POLYLINE_H
#define GRABEN_FIELD_POLYLINE_H

#include "base/vector.h"
#include "grid/seam.h"

typedef struct {
    double width_m, height_m;
    bool wrap;
} MapSize;

static inline MapSize map_size(const Frame *frame) {
    return (MapSize){frame_world_width_m(frame), frame_world_height_m(frame), frame->wrap};
}

/* The copy of `x` that is nearest to `near`. */
static inline double map_near(const MapSize *map, double x, double near) {
    return seam_nearest(x, near, map->wrap ? map->width_m : 0);
}

static inline double map_distance(const MapSize *map, Vec3 a, Vec3 b) {
    return length_of(map_near(map, b.x, a.x) - a.x, b.y - a.y);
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
void line_reverse(Line *line);

/* Each keeps the ends. Resampling gives equal steps of at most `spacing_m`. */
void line_resample(Line *line, double spacing_m);
void line_smooth(Line *line, int64_t passes);

#endif
