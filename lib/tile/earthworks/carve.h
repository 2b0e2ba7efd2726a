/* Earthworks in a tile. A sample's result depends only on its place in the world, its own values
 * and the water beside it, so any window with a margin of one sample gives the same bytes. */
#ifndef GRABEN_TILE_EARTHWORKS_CARVE_H
#define GRABEN_TILE_EARTHWORKS_CARVE_H

#include "world/earthworks/earthworks.h"

typedef struct {
    const float *ground_m, *water_m; /* the second may be NULL, as may the land */
    const uint8_t *land;
    float *height_m, *deck_m;
    uint8_t *mark, *kind;
} Carving;

Status carve(const Frame *frame, const Earthworks *works, const Carving *carving);

/* Raises `protect` to 1 on roads and pads, fading to nothing up their banks. */
Status carve_protect(const Frame *frame, const Earthworks *works, float *protect);

#endif
