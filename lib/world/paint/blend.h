/* Unmixing: which two colours of a palette a pixel is a blend of. */
#ifndef GRABEN_WORLD_PAINT_BLEND_H
#define GRABEN_WORLD_PAINT_BLEND_H

#include "world/paint/grain.h"
#include "world/paint/palette.h"

typedef struct {
    const Census *census;
    const Palette *palette;
    struct NearSwatches *near; /* by square block of pixels */
    int64_t block_px, columns;
    Plateaus plateaus;
} Blends;

typedef struct {
    uint8_t class_index; /* of the colour that it has more of */
    float misfit;        /* its distance in RGB from the blend */
    float shade;         /* the part of that which is brightness */
} Blend;

/* Finds where each swatch lies pure. */
Status blends_start(const Census *census, const Palette *palette, bool wrap, Pool *pool,
                    Blends *blends);

/* The blend that best explains an opaque pixel, with a preference for swatches that lie near it. */
Blend blend_at(const Blends *blends, int64_t x, int64_t y);

/* The nearest blend of two colours. Its class is 0 for more of `from`, and 1 for more of `to`. */
Blend blend_between(uint32_t rgb, uint32_t from, uint32_t to);

#endif
