#include "export/engines/splines.h"

#include "base/vector.h"

enum { MOST_TURNS = 16 };

typedef struct {
    Text points, widths;
} Stretch;

/* To the centimetre. */
static void add_length(Json *json, const Region *region, double length) {
    const double per_unit = 100 / region->engine->units_per_m;
    json_real(json, NULL, "%.12g", floor(length * per_unit + 0.5) / per_unit);
}

static void add_point(Stretch *stretch, const Region *region, const SplineVertex *a, double t,
                      double shift_m) {
    const SplineVertex *b = a + 1;
    const EnginePoint point = region_to_engine(
        region, a->east_m + (b->east_m - a->east_m) * t + shift_m,
        a->north_m + (b->north_m - a->north_m) * t, a->height_m + (b->height_m - a->height_m) * t);
    Json points = {&stretch->points, .is_compact = true, .has_item = stretch->points.count};
    Json widths = {&stretch->widths, .is_compact = true, .has_item = stretch->widths.count};
    json_array(&points, NULL);
    for (int axis = 0; axis < 3; axis++)
        add_length(&points, region, point.at[axis]);
    json_end(&points);
    add_length(&widths, region,
               (a->width_m + (b->width_m - a->width_m) * t) * region->engine->units_per_m);
}

static void end_stretch(Text *text, int64_t id, Stretch *stretch) {
    if (stretch->points.count) {
        Json *json = &(Json){text, .has_item = text->count};
        json_object(json_break(json, 6), NULL);
        json_integer(json, "id", id);
        json_raw(json, "points", "[%s]", text_string(&stretch->points));
        json_raw(json, "widths", "[%s]", text_string(&stretch->widths));
        json_end(json);
    }
    text->refused_bytes += stretch->points.refused_bytes + stretch->widths.refused_bytes;
    list_free(&stretch->points);
    list_free(&stretch->widths);
}

static void add_shifted(Text *json, const Region *region, int64_t id, const SplineVertex *points,
                        int64_t count, double shift_m) {
    double window_m[4];
    region_window(region, window_m);
    Stretch stretch = {{0}, {0}};
    for (const SplineVertex *a = points; a + 1 < points + count; a++) {
        double t[2] = {0, 1};
        clip_segment(a->east_m + shift_m, a[1].east_m + shift_m, window_m[0],
                     window_m[0] + window_m[2], t);
        clip_segment(a->north_m, a[1].north_m, window_m[1], window_m[1] + window_m[3], t);
        if (t[0] < t[1] && !stretch.points.count)
            add_point(&stretch, region, a, t[0], shift_m);
        if (t[0] < t[1])
            add_point(&stretch, region, a, t[1], shift_m);
        if (t[1] < 1)
            end_stretch(json, id, &stretch);
    }
    end_stretch(json, id, &stretch);
}

void splines_add(Text *json, const Region *region, int64_t id, const SplineVertex *points,
                 int64_t count) {
    const Frame *frame = mosaic_frame(region->ground);
    if (!frame->wrap) {
        add_shifted(json, region, id, points, count, 0);
        return;
    }
    double window_m[4], west_m = INFINITY, east_m = -INFINITY;
    region_window(region, window_m);
    for (int64_t i = 0; i < count; i++) {
        west_m = fmin(west_m, points[i].east_m);
        east_m = fmax(east_m, points[i].east_m);
    }
    const double turn_m = frame_world_width_m(frame);
    const double first = ceil((window_m[0] - east_m) / turn_m);
    for (int i = 0; i < MOST_TURNS && west_m + (first + i) * turn_m <= window_m[0] + window_m[2];
         i++)
        add_shifted(json, region, id, points, count, (first + i) * turn_m);
}
