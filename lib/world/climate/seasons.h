/* The year of one place, and what follows from it directly. */
#ifndef GRABEN_WORLD_CLIMATE_SEASONS_H
#define GRABEN_WORLD_CLIMATE_SEASONS_H

#include "base/numeric.h"

typedef struct {
    float mean_c, summer_c, winter_c;         /* the year, its warmest month and its coldest */
    float rain_summer_m_yr, rain_winter_m_yr; /* the rates in the warm and the cold half-year */
} Seasons;

/* Air must be this cold for a month to freeze the sea, whose salt and depth both resist it. */
#define SEA_FREEZES_C (-4.0F)

SIMD_INLINE float seasons_rain_m_yr(Seasons year) {
    return (year.rain_summer_m_yr + year.rain_winter_m_yr) / 2;
}

/* The same year higher up, or lower down. */
SIMD_INLINE Seasons seasons_cooled(Seasons year, float by_c) {
    return (Seasons){year.mean_c - by_c, year.summer_c - by_c, year.winter_c - by_c,
                     year.rain_summer_m_yr, year.rain_winter_m_yr};
}

/* What open water would lose in a year at one steady temperature. */
SIMD_INLINE float evaporation_m_yr(float temperature_c) {
    return max_f(0.35F + 0.05F * temperature_c, 0.1F);
}

/* Potential evaporation: the mean of that over four even steps from summer to winter. */
SIMD_INLINE float seasons_evaporation_m_yr(Seasons year) {
    const float outer = 0.924F, inner = 0.383F; /* the cosines of 22.5 and 67.5 degrees */
    return (evaporation_m_yr(lerp_f(year.mean_c, year.summer_c, outer)) +
            evaporation_m_yr(lerp_f(year.mean_c, year.summer_c, inner)) +
            evaporation_m_yr(lerp_f(year.mean_c, year.winter_c, inner)) +
            evaporation_m_yr(lerp_f(year.mean_c, year.winter_c, outer))) /
           4;
}

/* The months for which a sea would be frozen, from 0 to 12. */
SIMD_INLINE int32_t seasons_frozen_months(Seasons year) {
    /* Twelve even steps along a cosine, from the mean out to each end. */
    const float steps[] = {0.131F, 0.383F, 0.609F, 0.793F, 0.924F, 0.991F};
    int32_t months = 0;
    UNROLLED
    for (int k = 0; k < 6; k++)
        months += (lerp_f(year.mean_c, year.summer_c, steps[k]) < SEA_FREEZES_C) +
                  (lerp_f(year.mean_c, year.winter_c, steps[k]) < SEA_FREEZES_C);
    return months;
}

#endif
