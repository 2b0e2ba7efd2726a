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
    TERRAIN_CANYON,
    TERRAIN_BADLANDS,
    TERRAIN_DUNES,
    TERRAIN_VOLCANO,
    TERRAINS
} TerrainClass;

/* Gives each cell a TerrainClass. About `land_share` of them are land, which keeps off any edges.
 * Only a map that `is_varied` has those from TERRAIN_CANYON on. */
Status continents_invent(const Frame *frame, int64_t seed, double land_share, bool is_varied,
                         uint8_t *terrain);

#endif
