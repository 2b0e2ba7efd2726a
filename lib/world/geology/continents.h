/* A world's painting, invented from plates. */
#ifndef GRABEN_WORLD_GEOLOGY_CONTINENTS_H
#define GRABEN_WORLD_GEOLOGY_CONTINENTS_H

#include "grid/frame.h"

typedef enum {
    TERRAIN_OCEAN,
    TERRAIN_SHELF,
    TERRAIN_PLAIN,
    TERRAIN_UPLAND,
    TERRAIN_HILLS,
    TERRAIN_MOUNTAINS,
    TERRAIN_PEAKS,
    TERRAINS
} TerrainClass;

/* Gives each cell a TerrainClass. About `land_share` of them are land, which keeps off the edges.
 */
Status continents_invent(const Frame *frame, int64_t seed, double land_share, uint8_t *terrain);

#endif
