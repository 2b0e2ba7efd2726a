/* What grows in a climate: its Köppen class, divided by rain over what could evaporate. */
#ifndef GRABEN_WORLD_CLIMATE_BIOME_H
#define GRABEN_WORLD_CLIMATE_BIOME_H

#include "world/climate/koppen.h"

/* Grids hold these numbers, so new ones go at the end. */
enum {
    BIOME_NO_DATA,
    BIOME_SEA,
    BIOME_SEA_ICE,
    BIOME_ICE,
    BIOME_TUNDRA,
    BIOME_TAIGA,
    BIOME_COLD_DESERT,
    BIOME_STEPPE,
    BIOME_TEMPERATE_FOREST,
    BIOME_TEMPERATE_RAINFOREST,
    BIOME_DESERT,
    BIOME_SHRUBLAND,
    BIOME_SAVANNA,
    BIOME_SEASONAL_FOREST,
    BIOME_RAINFOREST,
    BIOMES
};

extern const ClassLabel BIOME_LABELS[BIOMES];

enum { SEA_ICE_FROM_MONTHS = 7 }; /* the sea is mapped as ice where it is that for most of a year */

/* Each Köppen class's biome, and the wetness past which it has the one with the next number. */
extern const int32_t BIOME_OF_KOPPEN[KOPPENS];
extern const float NEXT_BIOME_FROM[KOPPENS];

/* Köppen's C and D begin in grassland. Lisbon's oak woods have 0.62. */
#define FOREST_FROM_WETNESS 0.55F

/* Wetness is rain over potential evaporation. Land is frozen for no months. */
SIMD_INLINE int32_t biome_of(int32_t koppen, float wetness, int32_t frozen_months) {
    const int32_t usual = BIOME_OF_KOPPEN[koppen];
    const int32_t is_prairie = (usual == BIOME_TEMPERATE_FOREST) & (wetness < FOREST_FROM_WETNESS);
    return (is_prairie ? BIOME_STEPPE : usual) + (wetness > NEXT_BIOME_FROM[koppen]) +
           (frozen_months >= SEA_ICE_FROM_MONTHS);
}

#endif
