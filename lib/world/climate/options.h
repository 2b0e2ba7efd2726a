/* What an author may say of a world's climate. */
#ifndef GRABEN_WORLD_CLIMATE_OPTIONS_H
#define GRABEN_WORLD_CLIMATE_OPTIONS_H

#include "grid/frame.h"

#define EARTH_TILT_DEG 23.44
#define USUAL_LAPSE_C_KM 6.5

typedef struct {
    double latitude_deg[2];   /* of the world's south and north edges */
    double equator_c, pole_c; /* as they would be at the Earth's tilt */
    double warmth_c;          /* added to both */
    double tilt_deg;
    double spin; /* turns in one of the Earth's days; under 0, the sun rises in the west */
    double lapse_c_km;
    double rain_m_yr;     /* the mean over the land; NaN leaves it to the model */
    double wind_from_deg; /* clockwise from north; NaN likewise */
    double barrier_m;     /* the climb that leaves air 1 / e of its water */
    double shadow_km;     /* over which air gets back what a range took */
    double lift_km;       /* over which a slope lifts the air */
    double weather_km;    /* the size of the wet and dry patches that nothing explains */
    int64_t seed;
} ClimateOptions;

#define CLIMATE_DEFAULTS                                                                           \
    {                                                                                              \
        .latitude_deg = {NAN, NAN}, .equator_c = 27, .pole_c = -20, .tilt_deg = EARTH_TILT_DEG,    \
        .spin = 1, .lapse_c_km = USUAL_LAPSE_C_KM, .rain_m_yr = NAN, .wind_from_deg = NAN,         \
        .barrier_m = NAN, .shadow_km = NAN, .lift_km = NAN, .weather_km = NAN, .seed = 1,          \
    }

double climate_usual_barrier_m(const Frame *frame);

/* Replaces each NaN but the rain's and the wind's with what suits the world's size. */
void climate_settle(ClimateOptions *options, const Frame *frame);

/* Whether the map goes once round its planet. A small one that wraps, over a narrow band of
 * latitudes, is a region that repeats. */
bool climate_rings_planet(const ClimateOptions *options, const Frame *frame);

/* Whether it is a whole sphere, or a cylinder of a planet's size that reaches both poles. */
bool climate_is_round(const ClimateOptions *options, const Frame *frame);

#endif
