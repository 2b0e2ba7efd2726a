#include "draw/map/graticule.h"

#include "draw/map/paper.h"
#include "grid/seam.h"

enum { CURVE_STEPS = 180 };

/* In pens. */
#define LABEL_SIZE 14
#define LINE_WIDTH 0.8
#define LEAST_PITCH 150

#define HAIR_DEG 1e-4 /* keeps a line at the projection's edge on its own side */

/* In degrees on a globe, and otherwise in metres. */
typedef struct {
    const MapRaster *patch;
    bool in_degrees;
    Vec2 low, high;
    double step;
} Net;

static double step_deg(double least) {
    static const double STEPS[] = {30, 15, 10, 5};
    for (int i = 0; i < COUNT_OF(STEPS); i++)
        if (2 * least >= STEPS[i])
            return STEPS[i];
    return round_figure(2 * least);
}

static Net net_of(const MapRaster *patch) {
    const Frame *frame = &patch->frame;
    const double least_m = LEAST_PITCH * patch_pen(patch) * frame->cell_m;
    const Vec2 low = {patch->west_m, patch->north_m - (double)frame->height * patch->row_m};
    const Vec2 high = {patch->west_m + (double)frame->width * frame->cell_m, patch->north_m};
    if (!(patch->globe.turn_m > 0))
        return (Net){patch, false, low, high, round_figure(2.5 * least_m)};
    const double step = step_deg(least_m / patch->globe.turn_m * 360);
    if (!patch->lens)
        return (Net){patch, true, globe_degrees(&patch->globe, low),
                     globe_degrees(&patch->globe, high), step};
    const double middle = patch->lens->centre_deg.x;
    return (Net){patch, true, {middle - 180 + HAIR_DEG, -90}, {middle + 180 - HAIR_DEG, 90}, step};
}

static Vec2 net_place_m(const Net *net, Vec2 at) {
    return net->in_degrees ? globe_place_m(&net->patch->globe, at) : at;
}

static Vec2 spot_on(const Net *net, Vec2 at, Vec2 corner) {
    const Vec2 place_m = net_place_m(net, at);
    return vec2_step(corner, patch_spot(net->patch, place_m.x, place_m.y), 1);
}

/* The multiples of the step that lie well inside a range. A view of the globe has no edge. */
static Span lines_in(const Net *net, double low, double high, bool are_meridians) {
    const bool goes_round = are_meridians && net->patch->lens && net->patch->lens->is_disc;
    return (Span){(int64_t)ceil(low / net->step + (goes_round ? -0.01 : 0.01)),
                  (int64_t)floor(high / net->step - 0.01) + 1};
}

static Status stencil_curve(const Net *net, Vec2 from, Vec2 to, Vec2 corner, double width,
                            Canvas *canvas) {
    List spots = {0};
    const int steps = net->patch->lens ? CURVE_STEPS : 1;
    for (int i = 0; i <= steps; i++)
        LIST_PUSH(&spots, Vec2, spot_on(net, vec2_between(from, to, (double)i / steps), corner));
    stencil_path(canvas, spots.items, spots.count, false, width);
    return list_end(&spots);
}

Status stencil_graticule(const MapRaster *patch, Canvas *canvas) {
    const Net net = net_of(patch);
    const double width = LINE_WIDTH * patch_pen(patch);
    const Span meridians = lines_in(&net, net.low.x, net.high.x, true),
               parallels = lines_in(&net, net.low.y, net.high.y, false);
    for (int64_t i = meridians.first; i < meridians.end; i++) {
        const double x = (double)i * net.step;
        TRY(stencil_curve(&net, (Vec2){x, net.low.y}, (Vec2){x, net.high.y}, (Vec2){0, 0}, width,
                          canvas));
    }
    for (int64_t i = parallels.first; i < parallels.end; i++) {
        const double y = (double)i * net.step;
        TRY(stencil_curve(&net, (Vec2){net.low.x, y}, (Vec2){net.high.x, y}, (Vec2){0, 0},
                          net.in_degrees && !i ? 1.8 * width : width, canvas));
    }
    return OK;
}

static void name_line(const Net *net, double value, bool is_meridian, char text[32]) {
    if (!net->in_degrees) {
        snprintf(text, 32, "%.10g %s", value / (net->step < 1000 ? 1 : 1000),
                 net->step < 1000 ? "m" : "km");
        return;
    }
    value = seam_nearest(value, 0, 360);
    const char *side = value == 0 || value == -180 ? ""
                       : is_meridian               ? (value > 0 ? "E" : "W")
                                                   : (value > 0 ? "N" : "S");
    snprintf(text, 32, "%g\u00b0%s", fabs(value), side);
}

typedef struct {
    const Net *net;
    const Lettering *lettering;
    Labelling how;
    Type type;
    Canvas *canvas;
} Pen;

/* `way` is the side of the point that the label goes to, in the picture's axes. */
static void put_label(const Pen *pen, Vec2 at, bool is_meridian, Vec2 way, double gap) {
    const MapRaster *patch = pen->net->patch;
    const Vec2 spot = spot_on(pen->net, at, pen->how.corner);
    const double half = (double)patch->frame.width / 2;
    const Vec2 middle = {pen->how.corner.x + half, pen->how.corner.y + half};
    if (isnan(spot.x) || (patch->lens && patch->lens->is_disc &&
                          vec2_distance(spot, middle) > half - 2 * pen->type.size))
        return;
    char text[32];
    name_line(pen->net, is_meridian ? at.x : at.y, is_meridian, text);
    stencil_aligned(
        pen->canvas, pen->lettering, text, pen->type,
        (Vec2){spot.x + way.x * gap, spot.y + way.y * gap + (0.35 + 0.35 * way.y) * pen->type.size},
        (1 - way.x) / 2);
}

/* How many lines apart the meridians' labels must be along a parallel, so as not to touch. */
static int64_t label_stride(const Pen *pen, double y) {
    const Net *net = pen->net;
    const double x = (net->low.x + net->high.x) / 2;
    const double apart = vec2_distance(spot_on(net, (Vec2){x, y}, (Vec2){0, 0}),
                                       spot_on(net, (Vec2){x + net->step, y}, (Vec2){0, 0}));
    return (int64_t)clamp_d(ceil(4 * pen->type.size / apart), 1, 6);
}

void stencil_graticule_labels(const MapRaster *patch, const Lettering *lettering, Labelling how,
                              Canvas *canvas) {
    const Net net = net_of(patch);
    const Pen pen = {
        &net, lettering, how, {LABEL_SIZE * patch_pen(patch), 0.03, how.spread}, canvas};
    const bool is_disc = patch->lens && patch->lens->is_disc;
    const double gap = 0.5 * pen.type.size + how.inset, out = how.outside ? 1 : -1;
    const double tilt = is_disc ? patch->lens->centre_deg.y : 0;
    const double along = !is_disc ? net.low.y : fabs(tilt) > 60 ? copysign(40, tilt) : 0;
    const Span meridians = lines_in(&net, net.low.x, net.high.x, true),
               parallels = lines_in(&net, net.low.y, net.high.y, false);
    const int64_t stride = label_stride(&pen, along);
    for (int64_t i = meridians.first; i < meridians.end; i++)
        if (i % stride == 0)
            put_label(&pen, (Vec2){(double)i * net.step, along}, true, (Vec2){0, is_disc ? 0 : out},
                      gap);
    for (int64_t i = parallels.first; i < parallels.end; i++) {
        const double y = (double)i * net.step;
        if (is_disc && i)
            put_label(&pen, (Vec2){patch->lens->centre_deg.x + net.step / 2, y}, false,
                      (Vec2){0, 0}, 0);
        if (!is_disc)
            put_label(&pen, (Vec2){net.low.x, y}, false, (Vec2){-out, how.outside ? 0 : -0.6},
                      how.outside ? 1.8 * gap : gap - (patch->frame.wrap ? how.inset : 0));
    }
}

Status stencil_outline(const MapRaster *patch, Vec2 corner, double width, Canvas *canvas) {
    const Net net = net_of(patch);
    const Vec2 corners[] = {net.low, {net.high.x, net.low.y}, net.high, {net.low.x, net.high.y}};
    const double radius = (double)patch->frame.width / 2;
    if (!patch->lens || !patch->lens->is_disc) {
        for (int i = 0; i < COUNT_OF(corners); i++)
            TRY(stencil_curve(&net, corners[i], corners[(i + 1) % 4], corner, width, canvas));
        return OK;
    }
    Vec2 ring[2 * CURVE_STEPS];
    for (int i = 0; i < COUNT_OF(ring); i++)
        ring[i] = (Vec2){corner.x + radius * (1 + cos_deg(180.0 * i / CURVE_STEPS)),
                         corner.y + radius * (1 + sin_deg(180.0 * i / CURVE_STEPS))};
    stencil_path(canvas, ring, COUNT_OF(ring), true, width);
    return OK;
}
