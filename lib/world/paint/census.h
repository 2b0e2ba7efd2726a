/* The colours of a painting, and how each is used. */
#ifndef GRABEN_WORLD_PAINT_CENSUS_H
#define GRABEN_WORLD_PAINT_CENSUS_H

#include "base/numeric.h"
#include "formats/picture.h"

/* Stands for the colour of every pixel that is less than half opaque. */
#define COLOR_CLEAR 0x1000000U

typedef struct {
    uint32_t rgb;
    int64_t pixels;
    int64_t first; /* the index of its first pixel */
    bool is_flat;  /* it fills some 3 x 3 square, as paint does and a blended fringe does not */
    bool is_solid; /* flat, and far commoner than the colours next to it, unlike a gentle ramp's */
} Paint;

typedef struct {
    int64_t width, height;
    uint32_t *pixels; /* each one's index in `paints` */
    Paint *paints;    /* the commonest first */
    int64_t count;
} Census;

/* Takes over the pixels of an 8-bit RGBA picture. */
Status census_take(Picture *picture, Pool *pool, Census *census);

/* The colour of a pixel; off the picture, of the nearest on it. */
static inline uint32_t census_color(const Census *census, int64_t x, int64_t y) {
    return census
        ->paints[census->pixels[clamp_i64(y, 0, census->height - 1) * census->width +
                                clamp_i64(x, 0, census->width - 1)]]
        .rgb;
}

/* A fine pen's width in pixels: 1, or more in a large picture. */
static inline int64_t census_pen_px(const Census *census) {
    return clamp_i64(max_i64(census->width, census->height) / 1000, 1, 16);
}

static inline int color_channel(uint32_t rgb, int channel) {
    return (int)(rgb >> (16 - 8 * channel) & 0xff);
}

/* Its brightness, from 0 to 255 (ITU-R BT.601). */
static inline int color_luma(uint32_t rgb) {
    return (77 * color_channel(rgb, 0) + 150 * color_channel(rgb, 1) +
            29 * color_channel(rgb, 2)) >>
           8;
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
