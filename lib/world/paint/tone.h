/* Colours as map makers speak of them. */
#ifndef GRABEN_WORLD_PAINT_TONE_H
#define GRABEN_WORLD_PAINT_TONE_H

#include "world/paint/census.h"

typedef struct {
    double hue_deg; /* from -60 to 300 */
    double saturation, value;
} Tone;

static inline Tone tone_of(uint32_t rgb) {
    const double r = color_channel(rgb, 0), g = color_channel(rgb, 1), b = color_channel(rgb, 2);
    const double most = fmax(r, fmax(g, b)), spread = most - fmin(r, fmin(g, b));
    if (spread == 0)
        return (Tone){0, 0, most / 255};
    const double sixths = most == r   ? (g - b) / spread
                          : most == g ? 2 + (b - r) / spread
                                      : 4 + (r - g) / spread;
    return (Tone){60 * sixths, spread / most, most / 255};
}

static inline bool color_is_neutral(uint32_t rgb) {
    const Tone tone = tone_of(rgb);
    return rgb != COLOR_CLEAR &&
           (tone.saturation < 0.1 || tone.value < 0.1 || tone.saturation * tone.value < 0.03);
}

static inline bool color_is_bluish(uint32_t rgb) {
    const Tone tone = tone_of(rgb);
    return !color_is_neutral(rgb) && tone.hue_deg >= 170 && tone.hue_deg <= 255;
}

static inline bool color_is_green(uint32_t rgb) {
    const Tone tone = tone_of(rgb);
    return tone.hue_deg > 65 && tone.hue_deg < 155 && tone.saturation > 0.15 && tone.value > 0.15;
}

#endif
