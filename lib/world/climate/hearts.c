#include "world/climate/hearts.h"

// clang-format off
#define ANY {-INFINITY, INFINITY}
#define UP_TO(most) {-INFINITY, most}
#define FROM(least) {least, INFINITY}

/* Shares of the rain that fall in summer. */
#define EVEN {0.42F, 0.62F}
#define MONSOON {0.82F, 0.9F}
#define MEDITERRANEAN {0.1F, 0.16F}

static const Heart BIOME_HEARTS[BIOMES] = {
    /*                              summer      winter      share           wetness */
    [BIOME_NO_DATA] =              {ANY,        ANY,        ANY,            ANY},
    [BIOME_ICE] =                  {UP_TO(-6),  UP_TO(-24), ANY,            ANY},
    [BIOME_TUNDRA] =               {{3, 6},     {-19, -14}, ANY,            FROM(0.6F)},
    [BIOME_TAIGA] =                {{12, 13},   {-8, -6},   EVEN,           FROM(1.6F)},
    [BIOME_COLD_DESERT] =          {{16, 26},   {-10, 6},   FROM(0.42F),    UP_TO(0.1F)},
    [BIOME_STEPPE] =               {{17, 24},   {-5, 4},    {0.72F, 0.9F},  {0.45F, 0.5F}},
    [BIOME_TEMPERATE_FOREST] =     {{16, 25},   {2, 10},    {0.3F, 0.75F},  {1.6F, 2.1F}},
    [BIOME_TEMPERATE_RAINFOREST] = {{15, 23},   {4, 12},    {0.3F, 0.75F},  FROM(2.6F)},
    [BIOME_DESERT] =               {FROM(29),   FROM(13),   ANY,            UP_TO(0.08F)},
    [BIOME_SHRUBLAND] =            {FROM(27),   FROM(15),   {0.72F, 0.9F},  {0.33F, 0.4F}},
    [BIOME_SAVANNA] =              {FROM(24),   FROM(20),   MONSOON,        {0.55F, 0.7F}},
    [BIOME_SEASONAL_FOREST] =      {FROM(24),   FROM(20),   MONSOON,        {1, 1.1F}},
    [BIOME_RAINFOREST] =           {FROM(24),   FROM(20),   EVEN,           FROM(1.8F)}};

/* By the third letter, a to d. */
static const Bounds SUMMERS_C[] = {{24, 30}, {17, 20}, {11, 11.5F}, {12, 17}},
                    TEMPERATE_WINTERS_C[] = {{3, 14}, {2, 12}, {0.5F, 1}},
                    COLD_WINTERS_C[] = {{-15, -3}, {-12, -3}, {-30, -5}, {-50, -41}};

/* By the second: s, w and f. */
static const Bounds SUMMER_SHARES[] = {MEDITERRANEAN, MONSOON, EVEN},
                    WETNESSES[] = {{0.6F, 1.1F}, FROM(0.8F), FROM(0.8F)};

static const Heart TROPICAL_MONSOON = {{24, 29}, {20, 26}, {0.78F, 0.8F}, {1.8F, 2}};
// clang-format on

Heart heart_of_biome(int biome) {
    return BIOME_HEARTS[biome];
}

Heart heart_of_koppen(int koppen) {
    static const uint8_t biomes[KOPPENS] = {
        [KOPPEN_AF] = BIOME_RAINFOREST, [KOPPEN_AW] = BIOME_SAVANNA,
        [KOPPEN_BWH] = BIOME_DESERT,    [KOPPEN_BWK] = BIOME_COLD_DESERT,
        [KOPPEN_BSH] = BIOME_SHRUBLAND, [KOPPEN_BSK] = BIOME_STEPPE,
        [KOPPEN_ET] = BIOME_TUNDRA,     [KOPPEN_EF] = BIOME_ICE};
    if (koppen == KOPPEN_AM)
        return TROPICAL_MONSOON;
    if (koppen < KOPPEN_CSA || koppen >= KOPPEN_ET)
        return BIOME_HEARTS[biomes[koppen]];
    const bool is_cold = koppen >= KOPPEN_DSA;
    const int place = koppen - (is_cold ? KOPPEN_DSA : KOPPEN_CSA), thirds = is_cold ? 4 : 3;
    const int second = place / thirds, third = place % thirds;
    return (Heart){SUMMERS_C[third], (is_cold ? COLD_WINTERS_C : TEMPERATE_WINTERS_C)[third],
                   SUMMER_SHARES[second], WETNESSES[second]};
}
