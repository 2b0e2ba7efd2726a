#include "world/climate/biome.h"

const ClassLabel BIOME_LABELS[BIOMES] = {
    [BIOME_NO_DATA] = {"no_data", 0x000000},
    [BIOME_SEA] = {"sea", 0x274b78},
    [BIOME_SEA_ICE] = {"sea_ice", 0xb9d3e6},
    [BIOME_ICE] = {"ice", 0xf4f6f8},
    [BIOME_TUNDRA] = {"tundra", 0x9c9f8a},
    [BIOME_TAIGA] = {"taiga", 0x3f6b55},
    [BIOME_COLD_DESERT] = {"cold_desert", 0xc4b79a},
    [BIOME_STEPPE] = {"steppe", 0xb3b86b},
    [BIOME_TEMPERATE_FOREST] = {"temperate_forest", 0x5c9447},
    [BIOME_TEMPERATE_RAINFOREST] = {"temperate_rainforest", 0x2b7a5b},
    [BIOME_DESERT] = {"desert", 0xe6cb8f},
    [BIOME_SHRUBLAND] = {"shrubland", 0xc7a55f},
    [BIOME_SAVANNA] = {"savanna", 0xa8ab45},
    [BIOME_SEASONAL_FOREST] = {"seasonal_forest", 0x5f9a2e},
    [BIOME_RAINFOREST] = {"rainforest", 0x1c6b26},
};

#define SEASONAL_FOREST_FROM 0.85F
#define TEMPERATE_RAINFOREST_FROM 2.2F
#define NEVER INFINITY

// clang-format off
#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

const int32_t BIOME_OF_KOPPEN[KOPPENS] = {
    BIOME_NO_DATA,
    /* A */ BIOME_RAINFOREST, BIOME_SEASONAL_FOREST, BIOME_SAVANNA,
    /* B */ BIOME_DESERT, BIOME_COLD_DESERT, BIOME_SHRUBLAND, BIOME_STEPPE,
    /* C */ THRICE(THRICE(BIOME_TEMPERATE_FOREST)),
    /* D */ THRICE(BIOME_TEMPERATE_FOREST, BIOME_TEMPERATE_FOREST, BIOME_TAIGA, BIOME_TAIGA),
    /* E */ BIOME_TUNDRA, BIOME_ICE,
    BIOME_SEA};

const float NEXT_BIOME_FROM[KOPPENS] = {
    NEVER,
    /* A */ NEVER, NEVER, SEASONAL_FOREST_FROM,
    /* B */ NEVER, NEVER, NEVER, NEVER,
    /* C */ THRICE(THRICE(TEMPERATE_RAINFOREST_FROM)),
    /* D */ THRICE(NEVER, NEVER, NEVER, NEVER),
    /* E */ NEVER, NEVER,
    NEVER};
// clang-format on
