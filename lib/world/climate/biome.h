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

/* Rain over potential evaporation. */
#define SEASONAL_FOREST_FROM 0.85F
#define TEMPERATE_RAINFOREST_FROM 2.2F

enum { SEA_ICE_FROM_MONTHS = 7 }; /* the sea is mapped as ice where it is that for most of a year */

/* `koppen` is what koppen_of gives for that year. */
SIMD_INLINE int32_t biome_of(int32_t koppen, Seasons year) {
    const float wetness = seasons_rain_m_yr(year) / seasons_evaporation_m_yr(year);
    const bool is_boreal = (year.summer_c < 22) & !koppen_has_long_summer(year);
    int32_t biome = BIOME_TEMPERATE_FOREST;
    biome += (koppen < KOPPEN_DSA) & (wetness > TEMPERATE_RAINFOREST_FROM);
    biome = (koppen >= KOPPEN_DSA) & is_boreal ? BIOME_TAIGA : biome;
    biome = koppen == KOPPEN_AF ? BIOME_RAINFOREST : biome;
    biome = koppen == KOPPEN_AM ? BIOME_SEASONAL_FOREST : biome;
    biome = koppen == KOPPEN_AW ? BIOME_SAVANNA + (wetness > SEASONAL_FOREST_FROM) : biome;
    biome = koppen == KOPPEN_BWH ? BIOME_DESERT : biome;
    biome = koppen == KOPPEN_BWK ? BIOME_COLD_DESERT : biome;
    biome = koppen == KOPPEN_BSH ? BIOME_SHRUBLAND : biome;
    biome = koppen == KOPPEN_BSK ? BIOME_STEPPE : biome;
    biome = koppen == KOPPEN_ET ? BIOME_TUNDRA : biome;
    biome = koppen == KOPPEN_EF ? BIOME_ICE : biome;
    biome = koppen == KOPPEN_SEA ? BIOME_SEA + (seasons_frozen_months(year) >= SEA_ICE_FROM_MONTHS)
                                 : biome;
    return koppen == KOPPEN_NO_DATA ? BIOME_NO_DATA : biome;
}

#endif
