/* The heart of each biome and Köppen class: years that are well inside it. */
#ifndef GRABEN_WORLD_CLIMATE_HEARTS_H
#define GRABEN_WORLD_CLIMATE_HEARTS_H

#include "world/climate/biome.h"

typedef struct {
    float least, most;
} Bounds;

typedef struct {
    Bounds summer_c, winter_c;
    Bounds summer_share; /* of the rain */
    Bounds wetness;      /* rain over potential evaporation */
} Heart;

/* That of no_data, in either, holds every year. */
Heart heart_of_biome(int biome);
Heart heart_of_koppen(int koppen);

#endif
