/* The colours of a legend's classes. */
#ifndef GRABEN_WORLD_PAINT_PALETTE_H
#define GRABEN_WORLD_PAINT_PALETTE_H

#include "world/paint/census.h"

enum { PALETTE_MAX_COLORS = 4096 };

typedef struct {
    uint32_t rgb;
    uint8_t class_index;
} Swatch;

typedef struct {
    Swatch swatches[PALETTE_MAX_COLORS];
    int swatch_count;
    bool is_stroke[256];
    int transparent; /* the class of transparent pixels, or -1 if there is none */
    double far;      /* a colour further than this from every swatch is a stray */
} Palette;

/* The index of the swatch whose colour is nearest: the first of equals, and 0 if there is none. */
static inline int palette_nearest(const Palette *palette, uint32_t rgb) {
    int nearest = 0, least = INT32_MAX;
    for (int i = 0; i < palette->swatch_count; i++) {
        const int distance2 = color_distance2(palette->swatches[i].rgb, rgb);
        nearest = distance2 < least ? i : nearest;
        least = distance2 < least ? distance2 : least;
    }
    return nearest;
}

#endif
