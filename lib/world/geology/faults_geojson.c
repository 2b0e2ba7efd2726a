#include "world/geology/faults.h"

#include "base/numeric.h"
#include "base/vector.h"
#include "formats/geojson.h"

/* In cells from the world's north-west corner, and not brought back over the seam. */
static Vec2 trace_point(const Frame *frame, const Fault *fault, int32_t step) {
    return fault_place(frame, fault, (2.0 * step / fault->steps - 1) * fault->half_length,
                       fault->offsets[step]);
}

static void add_point(Json *json, const Frame *frame, Vec2 at) {
    const double width = (double)frame->world_width, height = (double)frame->world_height;
    const Vec3 point =
        geojson_position(frame, (Vec3){clamp_d(at.x, 0, width) * frame->cell_m,
                                       (height - clamp_d(at.y, 0, height)) * frame->cell_m, 0});
    JSON_REALS(json, NULL, "%.10g", point.x, point.y);
}

/* Adds the pieces of a trace that lie on the map when it is moved east by `shift` cells. */
static void add_pieces(Json *json, const Frame *frame, const Fault *fault, double shift) {
    bool is_open = false;
    Vec2 last = trace_point(frame, fault, 0);
    for (int32_t step = 0; step < fault->steps; step++) {
        Vec2 a = last, b = trace_point(frame, fault, step + 1);
        b.x = frame->sphere ? seam_nearest(b.x, a.x, frame_turn_cells(frame)) : b.x;
        last = b;
        a.x += shift;
        b.x += shift;
        double part[2] = {0, 1};
        clip_segment(a.x, b.x, 0, (double)frame->world_width, part);
        clip_segment(a.y, b.y, 0, (double)frame->world_height, part);
        const bool is_shown = part[0] < part[1];
        if (is_open && !is_shown)
            json_end(json);
        if (is_shown && !is_open) {
            json_array(json, NULL);
            add_point(json, frame, vec2_between(a, b, part[0]));
        }
        if (is_shown)
            add_point(json, frame, vec2_between(a, b, part[1]));
        is_open = is_shown && part[1] == 1 && step + 1 < fault->steps;
        if (is_shown && !is_open)
            json_end(json);
    }
}

static void add_feature(Json *json, const FaultClass *class, const Frame *frame,
                        const Fault *fault) {
    geojson_feature(json);
    json_string(json, "kind", "fault");
    json_string(json, "class", class->name);
    json_real(json, "throw_m", "%.7g", class->throw_m);
    json_real(json, "length_m", "%.7g", 2 * fault->half_length * frame->cell_m);
    json_string(json, "footwall", "right");
    json_real(json, "footwall_m", "%.7g", class->footwall_m);
    json_real(json, "hanging_wall_m", "%.7g", class->hanging_wall_m);
    geojson_geometry(json, "MultiLineString");
    json_array(json, "coordinates");
    const int64_t turns =
        frame->wrap ? 1 + (int64_t)(fault->half_length + fault->swing) / frame->world_width : 0;
    for (int64_t turn = -turns; turn <= turns; turn++)
        add_pieces(json, frame, fault,
                   (double)(turn * frame->world_width) * (fault->east > 0 ? -1 : 1));
    json_end(json);
    geojson_end_feature(json);
}

void faults_add_geojson(Text *text, const FaultOptions *options, const Frame *frame,
                        const Faults *faults) {
    Json json = {text, .is_compact = true};
    geojson_begin(&json);
    geojson_begin_features(&json, frame);
    for (int64_t i = 0; i < faults->count; i++)
        add_feature(&json, &options->classes[faults->items[i].class_index], frame,
                    &faults->items[i]);
    geojson_end(&json);
}
