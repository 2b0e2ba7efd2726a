/* Materials and colour from rules, each of which paints over those before it. */
#ifndef GRABEN_TILE_MATERIALS_SPLAT_H
#define GRABEN_TILE_MATERIALS_SPLAT_H

#include "mosaic/mix.h"
#include "tile/materials/cover.h"

enum { SPLAT_MAX_MATERIALS = 64 };

typedef struct {
    uint32_t rgb;
    float mottle, grain; /* how far the noises `patches` and `grain` vary its brightness */
    bool shows_from_afar;
} Material;

typedef struct {
    const Material *materials; /* the first lies under all the rules */
    const CoverRule *rules;
    int rule_count;
    float aerial;                /* the share of the colour that comes from aerial.h */
    uint8_t *mix[2 * MIX_SLOTS]; /* results, as MIX_LAYERS names them */
    uint8_t *color;              /* a result: sRGB, with the water drawn in */
} Splat;

/* Prepares the site, and paints all of it. */
Status splat_paint(Site *site, const Splat *splat);

#endif
