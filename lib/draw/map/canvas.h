/* Drawing with smooth edges. Shapes gather in a stencil, where they do not darken one another by
 * overlapping, and canvas_paint then lays one colour through it. Positions are in pixels east and
 * south of the picture's north-west corner, so a pixel's centre is at a half. */
#ifndef GRABEN_DRAW_MAP_CANVAS_H
#define GRABEN_DRAW_MAP_CANVAS_H

#include "base/memory.h"
#include "base/vector.h"

typedef struct {
    int64_t width, height;
    bool wrap; /* what leaves by the east edge enters by the west */
    uint8_t *rgb, *stencil;
    int64_t left, top, right, bottom; /* the part of the stencil in use, not yet wrapped */
} Canvas;

/* A black canvas. */
Status canvas_make(int64_t width, int64_t height, bool wrap, Pool *pool, Canvas *canvas);

/* Covers `share` of one pixel. */
void stencil_pixel(Canvas *canvas, int64_t x, int64_t y, float share);

/* A line with round ends. One that is under a pixel wide is drawn fainter instead. A spot
 * whose x is NaN is a break in a path. */
void stencil_line(Canvas *canvas, Vec2 from, Vec2 to, double width);
void stencil_disc(Canvas *canvas, Vec2 centre, double radius);
void stencil_path(Canvas *canvas, const Vec2 *spots, int64_t count, bool closed, double width);

/* A path in dashes, with gaps two thirds as long. */
void stencil_dashes(Canvas *canvas, const Vec2 *spots, int64_t count, double width, double dash);

/* An upright box: its outline, or all of it if `line` is 0. */
void stencil_box(Canvas *canvas, Vec2 centre, double half_width, double half_height, double line);

/* Fills by the even-odd rule. A row may cross its outline STENCIL_MAX_CROSSINGS times. */
enum { STENCIL_MAX_CROSSINGS = 512 };
void stencil_polygon(Canvas *canvas, const Vec2 *spots, int64_t count);

/* Lays a colour, 0xRRGGBB, through the stencil, and clears the stencil. */
void canvas_paint(Canvas *canvas, uint32_t rgb, float opacity);

/* How far east `to` is of `from`, the short way round. */
double canvas_east_of(const Canvas *canvas, double from, double to);

#endif
