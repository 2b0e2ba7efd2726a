/* What latitude alone decides: the sun's heat, and the belts of wind. */
#ifndef GRABEN_WORLD_CLIMATE_BELTS_H
#define GRABEN_WORLD_CLIMATE_BELTS_H

#include "base/vector.h"
#include "world/climate/options.h"

/* The mean temperature of the year at sea level, round a parallel. */
float climate_sea_level_c(const ClimateOptions *options, float latitude_deg);

/* And that of its warmest month, on land that is not far from a sea. */
float climate_summer_sea_level_c(const ClimateOptions *options, float latitude_deg);

/* The mean over the planet. */
float belts_global_c(const ClimateOptions *options);

/* How far the sun's heat swings with the seasons, where the Earth's is 1. */
float belts_season_strength(const ClimateOptions *options);

/* What a latitude is multiplied by to find the Earth's with the same winds. A planet that turns
 * more slowly has wider tropics. */
float belts_crowding(const ClimateOptions *options);

/* Where the Earth's prevailing wind blows to, east and north. Its length is 1 where it is steady.
 */
Vec2f belts_wind(float latitude_deg);

/* Where this planet's comes from. */
Vec2 climate_wind_from(const ClimateOptions *options, float latitude_deg);

/* A bell that is 1 at `middle`, and a half `half_width` from it. */
SIMD_INLINE float belt(float latitude_deg, float middle_deg, float half_width_deg) {
    const float away = (latitude_deg - middle_deg) / half_width_deg;
    return fast_exp2(-min_f(away * away, 30));
}

#endif
