#include "world/climate/belts.h"

#include "base/memory.h"

/* The fall from the equator to a pole goes as s (SQUARE + (1 - SQUARE) s), where s is the square of
 * the latitude's sine. Its mean over a sphere follows. */
#define SQUARE 0.35
#define MEAN_FALL (SQUARE / 3 + (1 - SQUARE) / 5)

#define COASTAL_SWING_C 14.0F /* from the year's mean to its warmest month, at a pole */

/* Every 15 degrees from the equator: trades, westerlies and polar easterlies. */
static const float EASTWARD[] = {-0.55F, -0.9F, -0.05F, 0.97F, 0.6F, -0.45F, -0.2F},
                   POLEWARD[] = {0, -0.4F, 0, 0.25F, 0.15F, -0.2F, -0.1F};

/* The second Legendre term of the year's sunlight. It changes sign at a tilt of 54.7 degrees, past
 * which the poles get more than the equator. */
static double sunlight_contrast(double tilt_deg) {
    const double sine = sin_deg(tilt_deg);
    return 2 - 3 * sine * sine;
}

float belts_global_c(const ClimateOptions *o) {
    return (float)(o->warmth_c + o->equator_c + (o->pole_c - o->equator_c) * MEAN_FALL);
}

float climate_sea_level_c(const ClimateOptions *o, float latitude_deg) {
    const double sine = sin_deg(clamp_f(latitude_deg, -90, 90)), s = sine * sine;
    const double contrast = sunlight_contrast(o->tilt_deg) / sunlight_contrast(EARTH_TILT_DEG);
    const double fall = MEAN_FALL + contrast * (s * (SQUARE + (1 - SQUARE) * s) - MEAN_FALL);
    return (float)(o->warmth_c + o->equator_c + (o->pole_c - o->equator_c) * fall);
}

/* The first harmonic of a day's sunlight goes as the sines of the tilt and of the latitude. */
float belts_season_strength(const ClimateOptions *o) {
    return (float)(sin_deg(o->tilt_deg) / sin_deg(EARTH_TILT_DEG));
}

float climate_summer_sea_level_c(const ClimateOptions *o, float latitude_deg) {
    return climate_sea_level_c(o, latitude_deg) +
           COASTAL_SWING_C * belts_season_strength(o) * fabsf((float)sin_deg(latitude_deg));
}

/* With no spin at all, the trades reach from the pole. */
float belts_crowding(const ClimateOptions *o) {
    return (float)fmax(sqrt(fabs(o->spin)), 1.0 / 3);
}

Vec2f belts_wind(float latitude_deg) {
    const int last = COUNT_OF(EASTWARD) - 1;
    const float place = min_f(fabsf(latitude_deg) / 90, 1) * (float)last;
    const int64_t below = min_i64((int64_t)place, last - 1);
    const float t = place - (float)below;
    return (Vec2f){lerp_f(EASTWARD[below], EASTWARD[below + 1], t),
                   lerp_f(POLEWARD[below], POLEWARD[below + 1], t) *
                       (latitude_deg < 0 ? -1.0F : 1.0F)};
}

Vec2 climate_wind_from(const ClimateOptions *o, float latitude_deg) {
    const Vec2f to = belts_wind(latitude_deg * belts_crowding(o));
    return (Vec2){o->spin < 0 ? to.x : -to.x, -to.y};
}
