#include "draw/section/drawing.h"

#include <stdarg.h>

#include "draw/map/paper.h"

#define MOST_PIXELS 2e8

Status drawing_begin(SectionDrawing *drawing, double height_pens) {
    drawing->pen = (double)(drawing->width_px * DRAWING_FINER) / DRAWING_PENS;
    const double rows = ceil(height_pens * drawing->pen / DRAWING_FINER);
    if (!(rows * (double)drawing->width_px * DRAWING_FINER * DRAWING_FINER <= MOST_PIXELS))
        return FAIL(
            "the picture would be %lld by %.0f pixels; make it narrower, or exaggerate less",
            (long long)drawing->width_px, rows);
    TRY(canvas_make(drawing->width_px * DRAWING_FINER, (int64_t)rows * DRAWING_FINER, false,
                    &drawing->pool, &drawing->canvas));
    return paper_lay(&drawing->canvas, drawing->pen, 1);
}

void drawing_write(SectionDrawing *drawing, Vec2 spot, double size, double align,
                   const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Type type = {.size = size * drawing->pen, .tracking = 0.04, .spread = 0.1 * drawing->pen};
    type.size *= fmin(0.9 * (double)drawing->canvas.width /
                          (lettering_width(drawing->lettering, text, type) + 1),
                      1);
    stencil_text(
        &drawing->canvas, drawing->lettering, text, type,
        (Vec2){spot.x * drawing->pen - align * lettering_width(drawing->lettering, text, type),
               spot.y * drawing->pen});
    canvas_paint(&drawing->canvas, INK_BLACK, 0.92F);
}

void drawing_rule(SectionDrawing *drawing, Vec2 from, Vec2 to, double width) {
    const double pen = drawing->pen;
    stencil_line(&drawing->canvas, (Vec2){from.x * pen, from.y * pen},
                 (Vec2){to.x * pen, to.y * pen}, width * pen);
    canvas_paint(&drawing->canvas, INK_BLACK, 0.85F);
}

Status drawing_finish(SectionDrawing *drawing, Picture *picture) {
    const Canvas *canvas = &drawing->canvas;
    drawing_write(drawing, (Vec2){DRAWING_PENS / 2, DRAWING_HEAD_PENS - 20}, 26, 0.5, "%s",
                  drawing->title);
    paper_border(&drawing->canvas, drawing->pen, 50 * drawing->pen);
    *picture = (Picture){canvas->width / DRAWING_FINER, canvas->height / DRAWING_FINER,
                         .channels = 3, .bits = 8};
    uint8_t *out = picture->pixels =
        POOL_ARRAY(&drawing->pool, uint8_t, 3 * picture->width * picture->height);
    TRY(pool_status(&drawing->pool));
    for (int64_t y = 0; y < canvas->height; y += DRAWING_FINER)
        for (int64_t x = 0; x < canvas->width; x += DRAWING_FINER)
            for (int channel = 0; channel < 3; channel++) {
                int sum = DRAWING_FINER * DRAWING_FINER / 2;
                for (int k = 0; k < DRAWING_FINER * DRAWING_FINER; k++)
                    sum += canvas->rgb[3 * ((y + k / DRAWING_FINER) * canvas->width + x +
                                            k % DRAWING_FINER) +
                                       channel];
                *out++ = (uint8_t)(sum / (DRAWING_FINER * DRAWING_FINER));
            }
    return underground_status(drawing->underground);
}
