/* Temperature, rain and biomes of finished ground. graben-climate(1) gives the model. */
#ifndef GRABEN_WORLD_CLIMATE_CLIMATE_H
#define GRABEN_WORLD_CLIMATE_CLIMATE_H

#include "grid/grid.h"

#define CLIMATE_MAX_RAIN_M_YR 100.0F

typedef struct {
    double latitude_deg[2]; /* of the world's south and north edges */
    double equator_c, pole_c, lapse_c_km;
    double rain_m_yr;     /* the mean over the land */
    double wind_from_deg; /* clockwise from north; NaN goes by latitude */
    double barrier_m;     /* the climb that leaves air 1 / e of its water */
    double shadow_km;     /* over which air gets back what a range took */
    double lift_km;       /* over which a slope lifts the air */
    double weather_km;    /* the size of the wet and dry patches that nothing explains */
    int64_t seed;
} ClimateOptions;

#define CLIMATE_DEFAULTS                                                                           \
    {                                                                                              \
        .latitude_deg = {NAN, NAN}, .equator_c = 27, .pole_c = -20, .lapse_c_km = 6.5,             \
        .rain_m_yr = 1, .wind_from_deg = NAN, .barrier_m = NAN, .shadow_km = NAN, .lift_km = NAN,  \
        .weather_km = NAN, .seed = 1,                                                              \
    }

/* Replaces each NaN but the wind's with what suits the world's size. */
void climate_settle(ClimateOptions *options, const Frame *frame);

/* The mean temperature of the year at sea level. */
float climate_sea_level_c(const ClimateOptions *options, float latitude_deg);

/* And that of its warmest month, on land that is not far from a sea. */
float climate_summer_sea_level_c(const ClimateOptions *options, float latitude_deg);

typedef struct {
    const Frame *frame;
    const float *height_m;
    const uint8_t *land; /* NULL takes all but a height of exactly 0 for land */
    float *temperature_c, *summer_c, *winter_c;
    float *rain_m_yr, *rain_summer_m_yr, *rain_winter_m_yr, *evaporation_m_yr;
    float *wind_east_m_s, *wind_north_m_s;
    uint8_t *sea_ice_months, *koppen, *biome;
    /* NULL, or what climate_ground gave before an edit. Wherever the rain over that would be within
     * a few per cent of today's, it is taken, so that a small edit does not change all the world.
     */
    const Grid *kept_ground;
} ClimateData;

/* Gives a zeroed grid the ground as the air sees it. */
Status climate_ground(const ClimateData *data, Grid *ground);

/* `capped` counts the cells whose rain was held to CLIMATE_MAX_RAIN_M_YR. */
Status climate_find(const ClimateOptions *options, const ClimateData *data, int64_t *capped);

#endif
