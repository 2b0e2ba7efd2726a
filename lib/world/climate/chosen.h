/* The biome and the snow that a class chooses. Each fades out across the class's border, and there
 * follows the ground: what is wetter runs on along the valleys, and snow along the ridges. */
#ifndef GRABEN_WORLD_CLIMATE_CHOSEN_H
#define GRABEN_WORLD_CLIMATE_CHOSEN_H

#include "world/climate/climate.h"

typedef struct {
    uint8_t biome;  /* BIOME_NO_DATA leaves it to the climate */
    uint8_t koppen; /* likewise; a class has one or the other */
    float snow;     /* the share of the ground that it covers */
    float wetness;  /* rain over what could evaporate; 0 leaves it to the biome or the climate */
} ChosenCover;

/* Moves the temperature and the rain only as far as each biome needs. `chosen` has 256 items, and
 * `snow` may be NULL. */
Status climate_choose(const ClimateData *data, const uint8_t *classes, const ChosenCover *chosen,
                      float *snow);

#endif
