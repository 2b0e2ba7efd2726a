/* Ice and salt on a tinted map. */
#ifndef GRABEN_DRAW_RELIEF_FROST_H
#define GRABEN_DRAW_RELIEF_FROST_H

#include "formats/color.h"

enum { ICE_SHEET_RGB = 0xf1f5f9, SALT_PAN_RGB = 0xf3efe4 };

/* Snow lights its own shadows, and has no room to be brighter: 1 is the light on level ground. */
static inline float light_on_snow(float light) {
    return min_f(0.4F + 0.55F * light, 1.03F);
}

/* The sea pales with the share of the year for which it is frozen. Its floor shows a little. */
static inline Color frosted_sea(Color sea, float frozen_share) {
    return color_mix(sea, color_hex(0xe3eef4),
                     0.35F * smoothstep_f(0.05F, 0.3F, frozen_share) +
                         0.5F * smoothstep_f(0.42F, 0.75F, frozen_share));
}

/* The depth at which water is halfway between its colours. That of an ocean is well below its
 * shelves, or all its floor would have one colour. */
static inline float half_dark_m(float least_m, double deep_m) {
    return max_f(least_m, 0.55F * (float)deep_m);
}

#endif
