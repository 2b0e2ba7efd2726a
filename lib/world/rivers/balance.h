/* How much of the rain runs off, and how much of that dry country takes back. */
#ifndef GRABEN_WORLD_RIVERS_BALANCE_H
#define GRABEN_WORLD_RIVERS_BALANCE_H

#include "world/rivers/ground.h"

#define SECONDS_PER_YEAR 31557600.0

/* The runoff of country that is just wet enough for a full net of rivers. A drawn river carries at
 * least this, and the floods of a desert cut the bed that this would. */
#define WATERED_M_YR 0.1

/* Under this runoff, as at the edge of a desert, a bed holds water only after storms. In a basin of
 * over the second, a river needs only as much more as the basin is longer: 10 m3/s there, and 70 in
 * one of a million km2. */
#define DRY_BED_M_YR 0.015
#define GREAT_BED_M2 2e10

/* A river of 1 m3/s wets a belt this wide, with its floodplain and the gravel under it. The belt
 * grows as the river's width does. In a hot desert that river is gone in 180 km, while one of 3000
 * m3/s loses half in 3000 km. */
#define LOSING_BELT_M 160.0

/* Rain less actual evaporation, by the Budyko curve of Turc and Pike: E = P / sqrt(1 + (P / E0)^2).
 * It is written so that a desert's runoff is no difference of near equals. */
SIMD_INLINE float runoff_m_yr(float rain_m_yr, float evaporation_m_yr) {
    const float both = sqrtf(rain_m_yr * rain_m_yr + evaporation_m_yr * evaporation_m_yr);
    return rain_m_yr * (rain_m_yr * rain_m_yr / max_f(both * (both + evaporation_m_yr), 1e-30F));
}

/* Without both layers nothing evaporates, and all the rain runs off. */
static inline bool ground_has_balance(const WaterGround *g) {
    return g->rain_m_yr && g->evaporation_m_yr;
}

/* What open water loses in a year, over what falls on it. It is below 0 in wet country. */
static inline float ground_deficit_m_yr(const WaterGround *g, int64_t cell) {
    return ground_has_balance(g) ? g->evaporation_m_yr[cell] - g->rain_m_yr[cell] : 0;
}

static inline float ground_runoff_m_yr(const WaterGround *g, int64_t cell) {
    return g->evaporation_m_yr ? runoff_m_yr(g->rain_m_yr[cell], g->evaporation_m_yr[cell])
                               : g->rain_m_yr[cell];
}

/* How far the square root of a discharge in m3/s falls along `length_m` of river. */
static inline double transit_loss(double deficit_m_yr, double length_m) {
    return LOSING_BELT_M / 2 / SECONDS_PER_YEAR * deficit_m_yr * length_m;
}

static inline double least_river_m3_s(double area_m2) {
    return fmin(area_m2, sqrt(area_m2 * GREAT_BED_M2)) * DRY_BED_M_YR / SECONDS_PER_YEAR;
}

#endif
