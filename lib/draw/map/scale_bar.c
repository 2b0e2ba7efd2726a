#include "draw/map/scale_bar.h"

#include "draw/map/paper.h"

enum { MOST_BARS = 3, PARTS = 5 };

/* In pens. */
#define CAPTION_SIZE 14
#define BAR_PITCH 14
#define LINE_PITCH 17
#define LATITUDE_ROOM 30

typedef struct {
    int count;
    double latitude_deg[MOST_BARS], pixel_m[MOST_BARS];
    const char *where; /* it holds; "" for everywhere */
} Bars;

static void add_parallel(const MapRaster *patch, double latitude_deg, Bars *bars) {
    const double middle_deg = patch->lens ? patch->lens->centre_deg.x : 0;
    const Vec2 west = globe_place_m(&patch->globe, (Vec2){middle_deg - 45, latitude_deg});
    const Vec2 east = globe_place_m(&patch->globe, (Vec2){middle_deg + 45, latitude_deg});
    bars->latitude_deg[bars->count] = latitude_deg;
    bars->pixel_m[bars->count++] =
        (east.x - west.x) * cos_deg(latitude_deg) /
        (patch_spot(patch, east.x, east.y).x - patch_spot(patch, west.x, west.y).x);
}

static Bars bars_of(const MapRaster *patch) {
    if (patch->lens ? patch->lens->is_disc : !patch->globe.is_sphere)
        return (Bars){1, {NAN}, {patch->frame.cell_m}, patch->lens ? "at the centre" : ""};
    Bars bars = {.where = "along the parallels"};
    const double south_m = patch->north_m - (double)patch->frame.height * patch->row_m;
    const double north_deg = globe_degrees(&patch->globe, (Vec2){0, patch->north_m}).y;
    const double south_deg = globe_degrees(&patch->globe, (Vec2){0, south_m}).y;
    if (patch->lens || north_deg - south_deg > 120)
        for (int i = 0; i < MOST_BARS; i++)
            add_parallel(patch, 30 * i, &bars);
    else
        add_parallel(patch, fmin(floor(fabs(north_deg + south_deg) / 2 + 0.5), 89), &bars);
    return bars;
}

double scale_bar_height(const MapRaster *patch) {
    return (BAR_PITCH * bars_of(patch).count + LINE_PITCH) * patch_pen(patch);
}

static void stencil_bar(Canvas *canvas, Vec2 west, double length, double pen) {
    stencil_box(canvas, (Vec2){west.x + length / 2, west.y}, length / 2, 2.5 * pen, pen);
    for (int i = 0; i < PARTS; i += 2)
        stencil_box(canvas, (Vec2){west.x + length * (i + 0.5) / PARTS, west.y}, length / PARTS / 2,
                    2.5 * pen, 0);
}

void stencil_scale_bar(const MapRaster *patch, const Lettering *lettering, double contour_m,
                       Vec2 top, Canvas *canvas) {
    const Bars bars = bars_of(patch);
    const double pen = patch_pen(patch), finest_m = bars.pixel_m[bars.count - 1];
    const double room = isnan(bars.latitude_deg[0]) ? 0 : LATITUDE_ROOM * pen;
    const double length_m = round_figure((SCALE_BAR_PENS * pen - room) * finest_m);
    const Type type = {.size = CAPTION_SIZE * pen, .tracking = 0.03, .spread = 0.1 * pen};
    char text[128];
    for (int i = 0; i < bars.count; i++) {
        const Vec2 west = {top.x + (room - length_m / finest_m) / 2,
                           top.y + (BAR_PITCH * i + 5) * pen};
        stencil_bar(canvas, west, length_m / bars.pixel_m[i], pen);
        snprintf(text, sizeof text, "%g\u00b0", bars.latitude_deg[i]);
        if (room > 0)
            stencil_aligned(canvas, lettering, text, type,
                            (Vec2){west.x - 6 * pen, west.y + 4.5 * pen}, 1);
    }
    const int used =
        snprintf(text, sizeof text, "%g %s%s%s", length_m / (length_m < 1000 ? 1 : 1000),
                 length_m < 1000 ? "m" : "km", *bars.where ? " " : "", bars.where);
    if (contour_m > 0)
        snprintf(text + used, sizeof text - (size_t)used, "  \u00b7  contours at %g m", contour_m);
    Type fitted = type;
    fitted.size *= fmin((SCALE_BAR_PENS + 30) * pen / lettering_width(lettering, text, type), 1);
    stencil_aligned(canvas, lettering, text, fitted,
                    (Vec2){top.x, top.y + (BAR_PITCH * bars.count + 12) * pen}, 0.5);
}
