#include "draw/map/keys.h"

/* In pens. */
#define TEXT_SIZE 16
#define ROW_PITCH 25
#define SWATCH_WIDTH 30
#define SWATCH_HEIGHT 16
#define WIDEST_BAND 52

static Type type_of(const KeyRoom *room) {
    return (Type){TEXT_SIZE * room->pen, 0.02, 0.1 * room->pen};
}

static void draw_swatch(const KeyRoom *room, Vec2 corner, double width, uint32_t rgb,
                        Canvas *canvas) {
    const double half_height = SWATCH_HEIGHT * room->pen / 2;
    const Vec2 centre = {corner.x + width / 2, corner.y + half_height};
    stencil_box(canvas, centre, width / 2, half_height, 0);
    canvas_paint(canvas, rgb, 1);
    stencil_box(canvas, centre, width / 2, half_height, 0.7 * room->pen);
    canvas_paint(canvas, room->ink, 0.8F);
}

double draw_class_key(const KeyRoom *room, const KeyEntry *entries, int count, Canvas *canvas) {
    const double pen = room->pen, indent = (SWATCH_WIDTH + 9) * pen;
    double widest = 0;
    for (int i = 0; i < count; i++)
        widest = fmax(widest, lettering_width(room->lettering, entries[i].text, type_of(room)));
    const double pitch = indent + widest + 30 * pen;
    const int rows = (int)ceil_div(count, max_i64((int64_t)(room->width / pitch), 1));
    for (int i = 0; canvas && i < count; i++) {
        const int column = i / rows, row = i % rows;
        const Vec2 at = {room->corner.x + column * pitch, room->corner.y + row * ROW_PITCH * pen};
        draw_swatch(room, at, SWATCH_WIDTH * pen, entries[i].rgb, canvas);
        stencil_text(canvas, room->lettering, entries[i].text, type_of(room),
                     (Vec2){at.x + indent, at.y + 13.5 * pen});
        canvas_paint(canvas, room->ink, 1);
    }
    return rows * ROW_PITCH * pen;
}

double draw_band_key(const KeyRoom *room, const Bands *bands, Canvas *canvas) {
    const double pen = room->pen;
    const double pitch = fmin(room->width / (bands->count + 2), WIDEST_BAND * pen);
    Type type = type_of(room);
    type.size = fmin(0.9 * type.size, pitch / 3);
    for (int i = 0; canvas && i < bands->count; i++) {
        const Vec2 at = {room->corner.x + i * pitch, room->corner.y};
        char text[32];
        snprintf(text, sizeof text, "%s%g", bands->from[i] < 0 ? "\u2212" : "",
                 fabs(bands->from[i]));
        draw_swatch(room, at, pitch, bands->rgb[i], canvas);
        if (i)
            stencil_aligned(canvas, room->lettering, text, type, (Vec2){at.x, at.y + 34 * pen},
                            0.5);
        if (i == bands->count - 1)
            stencil_text(canvas, room->lettering, bands->unit, type,
                         (Vec2){at.x + pitch + 8 * pen, at.y + 13 * pen});
        canvas_paint(canvas, room->ink, 1);
    }
    return 40 * pen;
}
