/* What grows in a climate: bands of temperature, cut by rain over what could evaporate. */
#ifndef GRABEN_WORLD_CLIMATE_BIOME_H
#define GRABEN_WORLD_CLIMATE_BIOME_H

#include "base/numeric.h"
#include "grid/grid.h"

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

/* Each band's lowest mean temperature. */
#define SEA_ICE_BELOW_C (-9.0F)
#define TUNDRA_FROM_C (-12.0F)
#define BOREAL_FROM_C (-4.0F)
#define TEMPERATE_FROM_C 4.0F
#define TROPICAL_FROM_C 19.0F

SIMD_INLINE float evaporation_m_yr(float temperature_c) {
    return max_f(0.35F + 0.05F * temperature_c, 0.1F);
}

SIMD_INLINE int32_t biome_of(bool is_land, float temperature_c, float rain_m_yr) {
    const float wetness = rain_m_yr / evaporation_m_yr(temperature_c);
    const int32_t hot = BIOME_DESERT + (wetness > 0.28F) + (wetness > 0.45F) + (wetness > 0.75F) +
                        (wetness > 1.15F);
    const int32_t dry = BIOME_COLD_DESERT + (wetness > 0.35F);
    const int32_t mild = dry + (wetness > 0.85F) + (wetness > 2.2F);
    int32_t biome = BIOME_ICE + (temperature_c >= TUNDRA_FROM_C);
    biome = temperature_c >= BOREAL_FROM_C ? (wetness > 0.85F ? BIOME_TAIGA : dry) : biome;
    biome = temperature_c >= TEMPERATE_FROM_C ? mild : biome;
    biome = temperature_c >= TROPICAL_FROM_C ? hot : biome;
    biome = is_land ? biome : BIOME_SEA + (temperature_c < SEA_ICE_BELOW_C);
    return isnan(temperature_c) ? BIOME_NO_DATA : biome;
}

#endif
