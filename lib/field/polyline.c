#include "field/polyline.h"

#include "grid/sphere.h"

#define LEAST_BREADTH 1e-4

static const MapSize PLANE;

double map_breadth(const MapSize *map, double north_m) {
    return map->sphere ? fmax(sin_deg(180 * north_m / map->height_m), LEAST_BREADTH) : 1;
}

double map_great_circle_m(const MapSize *map, Vec3 a, Vec3 b) {
    Frame globe = frame_of_world(2, 1, map->height_m, true);
    globe.sphere = true;
    return frame_distance_m(&globe, point_from_world(&globe, a), point_from_world(&globe, b));
}

void line_push(Line *line, Vec3 point) {
    LIST_PUSH(line, Vec3, point);
}

void line_continue(Line *line, const MapSize *map, Vec3 point) {
    if (line->count)
        point.x = map_near(map, point.x, line_last(line)->x);
    line_push(line, point);
}

void line_append(Line *line, const Line *from, int64_t first, int64_t last) {
    for (int64_t i = first; i <= last; i++)
        line_push(line, *line_at(from, i));
}

double line_length(const Line *line) {
    return line_true_length(&PLANE, line);
}

double line_true_length(const MapSize *map, const Line *line) {
    double length_m = 0;
    for (int64_t i = 1; i < line->count; i++)
        length_m += map_leg_m(map, *line_at(line, i - 1), *line_at(line, i));
    return length_m;
}

void line_reverse(Line *line) {
    for (int64_t i = 0, j = line->count - 1; i < j; i++, j--) {
        const Vec3 swapped = *line_at(line, i);
        *line_at(line, i) = *line_at(line, j);
        *line_at(line, j) = swapped;
    }
}

void line_resample(Line *line, double spacing_m) {
    line_resample_true(&PLANE, line, spacing_m);
}

void line_resample_true(const MapSize *map, Line *line, double spacing_m) {
    if (line->count < 2)
        return;
    const Vec3 *points = line->items;
    const double length_m = line_true_length(map, line);
    const int64_t steps = max_i64(1, (int64_t)ceil(length_m / spacing_m));
    Line even = {.refused_bytes = line->refused_bytes};
    line_push(&even, points[0]);
    double passed_m = 0, leg_m = map_leg_m(map, points[0], points[1]);
    for (int64_t step = 1, i = 1; step < steps; step++) {
        const double wanted_m = length_m * (double)step / (double)steps;
        for (; passed_m + leg_m < wanted_m && i + 1 < line->count; i++) {
            passed_m += leg_m;
            leg_m = map_leg_m(map, points[i], points[i + 1]);
        }
        line_push(&even, point_between(points[i - 1], points[i], (wanted_m - passed_m) / leg_m));
    }
    line_push(&even, *line_last(line));
    list_free(line);
    *line = even;
}

void line_smooth(Line *line, int64_t passes) {
    Vec3 *points = line->items;
    for (int64_t pass = 0; pass < passes && line->count > 2; pass++) {
        Vec3 before = points[0];
        for (int64_t i = 1; i + 1 < line->count; i++) {
            const Vec3 old = points[i];
            points[i] = point_between(old, point_between(before, points[i + 1], 0.5), 0.5);
            before = old;
        }
    }
}
