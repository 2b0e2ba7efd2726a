/* The sheet and the inks of the parchment style. */
#ifndef GRABEN_DRAW_MAP_PAPER_H
#define GRABEN_DRAW_MAP_PAPER_H

#include "draw/map/canvas.h"

enum {
    PAPER_PALE = 0xf3e6c4, /* for halos, and the faces of symbols */
    INK_BLACK = 0x38281b,
    INK_BROWN = 0x7b5230,
    INK_RED = 0x9b3322,
    INK_BLUE = 0x35627a,
    INK_GREEN = 0x4c5a32,
    WASH_WATER = 0xa7bfb6,
};

/* Covers a canvas with mottled paper that has browned toward its edges. `pen` is in pixels. */
Status paper_lay(Canvas *canvas, double pen, uint32_t seed);

/* A ruled border in bars about `bar` pixels long. Where the canvas wraps it has no sides. */
void paper_border(Canvas *canvas, double pen, double bar);

/* How far in from the edge the border reaches. */
static inline double paper_margin(double pen) {
    return 16 * pen;
}

void paper_compass(Canvas *canvas, Vec2 centre, double radius, double pen);

/* The largest of 1, 2 or 5 times a power of ten that is no more than `value`, which is above 0. */
double round_figure(double value);

#endif
