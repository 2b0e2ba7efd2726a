#include "draw/section/drawing.h"

#include <stdarg.h>

#include "base/numeric.h"
#include "draw/map/paper.h"

#define MOST_PIXELS 2e8

Status sheet_begin(Sheet *sheet, double height_pens) {
    sheet->pen = (double)(sheet->width_px * SHEET_FINER) / SHEET_PENS;
    const double rows = ceil(height_pens * sheet->pen / SHEET_FINER);
    if (!(rows * (double)sheet->width_px * SHEET_FINER * SHEET_FINER <= MOST_PIXELS))
        return FAIL(
            "the picture would be %lld by %.0f pixels; make it narrower, or exaggerate less",
            (long long)sheet->width_px, rows);
    TRY(canvas_make(sheet->width_px * SHEET_FINER, (int64_t)rows * SHEET_FINER, false, &sheet->pool,
                    &sheet->canvas));
    return paper_lay(&sheet->canvas, sheet->pen, 1);
}

void sheet_write(Sheet *sheet, Spot spot, double size, double align, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Type type = {.size = size * sheet->pen, .tracking = 0.04, .spread = 0.1 * sheet->pen};
    type.size *= fmin(
        0.9 * (double)sheet->canvas.width / (lettering_width(sheet->lettering, text, type) + 1), 1);
    stencil_text(&sheet->canvas, sheet->lettering, text, type,
                 (Spot){spot.x * sheet->pen - align * lettering_width(sheet->lettering, text, type),
                        spot.y * sheet->pen});
    canvas_paint(&sheet->canvas, INK_BLACK, 0.92F);
}

void sheet_rule(Sheet *sheet, Spot from, Spot to, double width) {
    const double pen = sheet->pen;
    stencil_line(&sheet->canvas, (Spot){from.x * pen, from.y * pen}, (Spot){to.x * pen, to.y * pen},
                 width * pen);
    canvas_paint(&sheet->canvas, INK_BLACK, 0.85F);
}

Status sheet_finish(Sheet *sheet, Picture *picture) {
    const Canvas *canvas = &sheet->canvas;
    sheet_write(sheet, (Spot){SHEET_PENS / 2, SHEET_HEAD_PENS - 20}, 26, 0.5, "%s", sheet->title);
    paper_border(&sheet->canvas, sheet->pen, 50 * sheet->pen);
    *picture = (Picture){canvas->width / SHEET_FINER, canvas->height / SHEET_FINER, .channels = 3,
                         .bits = 8};
    uint8_t *out = picture->pixels =
        POOL_ARRAY(&sheet->pool, uint8_t, 3 * picture->width * picture->height);
    TRY(pool_status(&sheet->pool));
    for (int64_t y = 0; y < canvas->height; y += SHEET_FINER)
        for (int64_t x = 0; x < canvas->width; x += SHEET_FINER)
            for (int channel = 0; channel < 3; channel++) {
                int sum = SHEET_FINER * SHEET_FINER / 2;
                for (int k = 0; k < SHEET_FINER * SHEET_FINER; k++)
                    sum += canvas->rgb[3 * ((y + k / SHEET_FINER) * canvas->width + x +
                                            k % SHEET_FINER) +
                                       channel];
                *out++ = (uint8_t)(sum / (SHEET_FINER * SHEET_FINER));
            }
    return underground_status(sheet->underground);
}
