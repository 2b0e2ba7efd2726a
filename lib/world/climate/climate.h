/* Seasons, winds and biomes of finished ground. graben-climate(1) gives the model. */
#ifndef GRABEN_WORLD_CLIMATE_CLIMATE_H
#define GRABEN_WORLD_CLIMATE_CLIMATE_H

#include "grid/grid.h"
#include "world/climate/belts.h"

#define CLIMATE_MAX_RAIN_M_YR 100.0F

typedef struct {
    const Frame *frame;
    const float *height_m;
    const uint8_t *land; /* NULL takes all but a height of exactly 0 for land */
    const float *ice_m;  /* or NULL */
    float *summer_c, *winter_c, *rain_summer_m_yr, *rain_winter_m_yr;
    uint8_t *sea_ice_months, *koppen, *biome;
    /* NULL, or what climate_ground gave before an edit. Wherever the air over that would be nearly
     * today's, it is taken, so that a small edit does not change all the world. */
    const Grid *kept_ground;
} ClimateData;

/* Gives a zeroed grid the ground as the air sees it. */
Status climate_ground(const ClimateData *data, Grid *ground);

/* The year's wind, east and north, on the air's lattice. */
typedef struct {
    Frame lattice;
    float *m_s[2];
    Pool pool;
} ClimateWind;

/* `wind` starts as {0}. `capped` counts the cells whose rain was held to CLIMATE_MAX_RAIN_M_YR. */
Status climate_find(const ClimateOptions *options, const ClimateData *data, ClimateWind *wind,
                    int64_t *capped);

/* The means of the year follow from those. Each is found by itself, so that a large world need not
 * hold them all. */
typedef enum {
    MEAN_WIND_EAST,
    MEAN_WIND_NORTH,
    MEAN_EVAPORATION,
    MEAN_TEMPERATURE,
    MEAN_RAIN,
    CLIMATE_MEANS
} ClimateMean;

Status climate_mean(const ClimateData *data, const ClimateWind *wind, ClimateMean mean,
                    float *values);

#endif
