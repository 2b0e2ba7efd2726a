/* Colours, and mixing them. */
#ifndef GRABEN_FORMATS_COLOR_H
#define GRABEN_FORMATS_COLOR_H

#include "base/numeric.h"

typedef struct {
    float channel[3]; /* red, green and blue, from 0 to 255 */
} Color;

static inline Color color_hex(uint32_t rgb) {
    return (Color){{(float)(rgb >> 16), (float)(rgb >> 8 & 0xff), (float)(rgb & 0xff)}};
}

static inline Color color_read(const uint8_t *rgb) {
    return (Color){{rgb[0], rgb[1], rgb[2]}};
}

static inline void color_write(Color color, uint8_t *rgb) {
    for (int c = 0; c < 3; c++)
        rgb[c] = (uint8_t)clamp_f(color.channel[c] + 0.5F, 0, 255);
}

/* `share` is held to 0..1. */
static inline Color color_mix(Color from, Color to, float share) {
    for (int c = 0; c < 3; c++)
        from.channel[c] = lerp_f(from.channel[c], to.channel[c], clamp_f(share, 0, 1));
    return from;
}

/* A clear wash of pigment, which only darkens, and lets what is under it show. */
static inline Color color_wash(Color under, uint32_t pigment, float strength) {
    const Color filter = color_mix(color_hex(0xffffff), color_hex(pigment), strength);
    for (int c = 0; c < 3; c++)
        under.channel[c] *= filter.channel[c] / 255;
    return under;
}

#endif
