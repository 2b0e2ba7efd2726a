#include "world/geology/faults.h"

#include "base/numeric.h"
#include "base/vector.h"

/* In cells from the world's north-west corner, and not brought back over the seam. */
static Vec2 trace_point(const Fault *fault, int32_t step) {
    const double along = (2.0 * step / fault->steps - 1) * fault->half_length,
                 right = fault->offsets[step];
    return (Vec2){fault->x + along * fault->east - right * fault->south,
                  fault->y + along * fault->south + right * fault->east};
}

/* Narrows `part`, a range of the way from `a` to `b`, to where that lies from 0 to `size`. */
static void clip(double a, double b, int64_t size, double part[2]) {
    const double way = a == b ? 1e-30 : b - a, first = -a / way, second = ((double)size - a) / way;
    part[0] = fmax(part[0], fmin(first, second));
    part[1] = fmin(part[1], fmax(first, second));
}

static void add_point(Text *text, const Frame *frame, Vec2 a, Vec2 b, double part) {
    const double width = (double)frame->world_width, height = (double)frame->world_height;
    text_add(text, "[%.10g,%.10g]", fmin(fmax(a.x + (b.x - a.x) * part, 0), width) * frame->cell_m,
             (height - fmin(fmax(a.y + (b.y - a.y) * part, 0), height)) * frame->cell_m);
}

/* Adds the pieces of a trace that lie on the map when it is moved east by `shift` cells. */
static void add_pieces(Text *text, const Frame *frame, const Fault *fault, double shift,
                       int *pieces) {
    bool is_open = false;
    for (int32_t step = 0; step < fault->steps; step++) {
        Vec2 a = trace_point(fault, step), b = trace_point(fault, step + 1);
        a.x += shift;
        b.x += shift;
        double part[2] = {0, 1};
        clip(a.x, b.x, frame->world_width, part);
        clip(a.y, b.y, frame->world_height, part);
        const bool is_shown = part[0] < part[1];
        if (is_shown && !is_open) {
            text_add(text, (*pieces)++ ? "],[" : "[");
            add_point(text, frame, a, b, part[0]);
        }
        if (is_shown) {
            text_add(text, ",");
            add_point(text, frame, a, b, part[1]);
        }
        is_open = is_shown && part[1] == 1;
    }
}

static void add_feature(Text *text, const FaultClass *class, const Frame *frame,
                        const Fault *fault) {
    text_add(text, "{\"type\":\"Feature\",\"properties\":{\"kind\":\"fault\",\"class\":");
    text_add_json(text, class->name);
    text_add(
        text,
        ",\"throw_m\":%.7g,\"length_m\":%.7g,\"footwall\":\"right\",\"footwall_m\":%.7g,"
        "\"hanging_wall_m\":%.7g},\"geometry\":{\"type\":\"MultiLineString\",\"coordinates\":[",
        class->throw_m, 2 * fault->half_length * frame->cell_m, class->footwall_m,
        class->hanging_wall_m);
    const int64_t turns =
        frame->wrap ? 1 + (int64_t)(fault->half_length + fault->swing) / frame->world_width : 0;
    int pieces = 0;
    for (int64_t turn = -turns; turn <= turns; turn++)
        add_pieces(text, frame, fault,
                   (double)(turn * frame->world_width) * (fault->east > 0 ? -1 : 1), &pieces);
    text_add(text, pieces ? "]]}}" : "]}}");
}

void faults_add_geojson(Text *text, const FaultOptions *options, const Frame *frame,
                        const Faults *faults) {
    text_add(text, "{\"type\":\"FeatureCollection\",\"features\":[");
    for (int64_t i = 0; i < faults->count; i++) {
        text_add(text, i ? ",\n" : "\n");
        add_feature(text, &options->classes[faults->items[i].class_index], frame,
                    &faults->items[i]);
    }
    text_add(text, "\n]}\n");
}
