/* What the climate adds to a tinted map: ice, and lowlands that are green only where things grow.
 */
#ifndef GRABEN_DRAW_RELIEF_WASHES_H
#define GRABEN_DRAW_RELIEF_WASHES_H

#include "formats/color.h"
#include "grid/frame.h"

enum { ICE_SHEET_RGB = 0xf1f5f9, SALT_PAN_RGB = 0xf3efe4 };

/* Washes are broad, so they are kept for at most this many blocks along a side. */
enum { WASH_BLOCKS = 480 };

typedef struct {
    Frame blocks;
    float *frozen, *harsh;
} Washes;

typedef struct {
    float frozen; /* the share of the year for which the sea is */
    float harsh;  /* the land: from -1 for tundra, through 0 for forest, to 1 for desert */
} Wash;

/* `months` is the layer sea_ice, or NULL in a world without seasons. */
Status washes_make(const Frame *frame, const uint8_t *biome, const uint8_t *months, Pool *pool,
                   Washes *washes);

/* At a cell of any frame that covers the same ground. */
Wash wash_at(const Washes *washes, const Frame *frame, int64_t x, int64_t y);

/* The tints of high ground are not green, and stay as they are. */
static inline Color washed_land(Color tint, float share_of_top, float harsh) {
    return color_mix(tint, color_hex(harsh > 0 ? 0xd6c79c : 0xb0b8a8),
                     0.85F * fabsf(harsh) * smoothstep_f(0.45F, 0.1F, share_of_top));
}

/* Snow lights its own shadows, and has no room to be brighter: 1 is the light on level ground. */
static inline float light_on_snow(float light) {
    return min_f(0.4F + 0.55F * light, 1.03F);
}

/* The sea pales with the share of the year for which it is frozen. Its floor shows a little. */
static inline Color frosted_sea(Color sea, float frozen_share) {
    return color_mix(sea, color_hex(0xe3eef4), 0.87F * smoothstep_f(0, 0.75F, frozen_share));
}

/* The depth at which water is halfway between its colours. That of an ocean is well below its
 * shelves, or all its floor would have one colour. */
static inline float half_dark_m(float least_m, double deep_m) {
    return max_f(least_m, 0.55F * (float)deep_m);
}

#endif
