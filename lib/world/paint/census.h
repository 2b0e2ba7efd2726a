/* The colours of a painting, and how each is used. */
#ifndef GRABEN_WORLD_PAINT_CENSUS_H
#define GRABEN_WORLD_PAINT_CENSUS_H

#include "formats/picture.h"

/* Stands for the colour of every pixel that is less than half opaque. */
#define COLOR_CLEAR 0x1000000U

typedef struct {
    uint32_t rgb;
    int64_t pixels;
    int64_t first; /* the index of its first pixel */
    bool is_flat;  /* it fills some 3 x 3 square, as paint does and a blended fringe does not */
} Paint;

typedef struct {
    int64_t width, height;
    uint32_t *pixels; /* each one's index in `paints` */
    Paint *paints;    /* the commonest first */
    int64_t count;
} Census;

/* Takes over the pixels of an 8-bit RGBA picture. */
Status census_take(Picture *picture, Pool *pool, Census *census);

static inline int color_channel(uint32_t rgb, int channel) {
    return (int)(rgb >> (16 - 8 * channel) & 0xff);
}

/* The squared distance between two colours in RGB. */
static inline int color_distance2(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (color_channel(a, c) - color_channel(b, c)) *
               (color_channel(a, c) - color_channel(b, c));
    return sum;
}

#endif
