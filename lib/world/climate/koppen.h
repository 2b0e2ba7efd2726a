/* Köppen's classes, with 0 C between temperate and cold. */
#ifndef GRABEN_WORLD_CLIMATE_KOPPEN_H
#define GRABEN_WORLD_CLIMATE_KOPPEN_H

#include "grid/grid.h"
#include "world/climate/seasons.h"

/* Grids hold these numbers. In groups C and D the third letter runs fastest, and the second goes s,
 * w, f. */
enum {
    KOPPEN_NO_DATA,
    KOPPEN_AF,
    KOPPEN_AM,
    KOPPEN_AW,
    KOPPEN_BWH,
    KOPPEN_BWK,
    KOPPEN_BSH,
    KOPPEN_BSK,
    KOPPEN_CSA,
    KOPPEN_DSA = KOPPEN_CSA + 9,
    KOPPEN_ET = KOPPEN_DSA + 12,
    KOPPEN_EF,
    KOPPEN_SEA,
    KOPPENS
};

extern const ClassLabel KOPPEN_LABELS[KOPPENS];

#define KOPPEN_TREE_LINE_C 10.0F /* in the warmest month */

/* The rules ask for the driest and wettest months, which follow from how unlike the half-years are.
 * These are the ratios at which rain that peaks once a year meets them. */
#define KOPPEN_DRY_SUMMER_RATIO 1.7F
#define KOPPEN_DRY_WINTER_RATIO 4.0F
#define KOPPEN_DRY_SUMMER_M_YR 0.7F

SIMD_INLINE float koppen_driest_month_mm(Seasons year) {
    const float dry = min_f(year.rain_summer_m_yr, year.rain_winter_m_yr);
    return 0.7F * (1000.0F / 12) * dry * sqrtf(dry / max_f(seasons_rain_m_yr(year), 1e-9F));
}

/* Less rain than this makes a steppe, and less than half of it a desert. */
SIMD_INLINE float koppen_arid_below_m_yr(Seasons year) {
    const float both = year.rain_summer_m_yr + year.rain_winter_m_yr;
    const int32_t steps =
        (year.rain_winter_m_yr < 0.7F * both) + (year.rain_summer_m_yr >= 0.7F * both);
    return 0.02F * year.mean_c + 0.14F * (float)steps;
}

/* Whether four months pass 10 C. */
SIMD_INLINE bool koppen_has_long_summer(Seasons year) {
    return lerp_f(year.mean_c, year.summer_c, 0.55F) > KOPPEN_TREE_LINE_C;
}

/* `when ? these : others` as arithmetic. A chain of the real thing is compiled to branches. */
SIMD_INLINE int32_t overruled(int32_t others, bool when, int32_t these) {
    return others + when * (these - others);
}

SIMD_INLINE int32_t koppen_of(bool is_land, Seasons year) {
    const float rain = seasons_rain_m_yr(year), arid = koppen_arid_below_m_yr(year);
    const float driest_mm = koppen_driest_month_mm(year);
    const bool dry_summer =
        (year.rain_winter_m_yr > KOPPEN_DRY_SUMMER_RATIO * year.rain_summer_m_yr) &
        (year.rain_summer_m_yr < KOPPEN_DRY_SUMMER_M_YR);
    const bool dry_winter = year.rain_summer_m_yr > KOPPEN_DRY_WINTER_RATIO * year.rain_winter_m_yr;
    const int32_t second = 2 - 2 * dry_summer - dry_winter;
    int32_t third = 2 + (year.winter_c < -38);
    third = overruled(third, koppen_has_long_summer(year), 1);
    third = overruled(third, year.summer_c >= 22, 0);
    const int32_t tropical =
        overruled(KOPPEN_AW - (driest_mm >= 100 - 40 * rain), driest_mm >= 60, KOPPEN_AF);
    int32_t code =
        overruled(KOPPEN_DSA + 4 * second, year.winter_c > 0, KOPPEN_CSA + 3 * second) + third;
    code = overruled(code, year.winter_c >= 18, tropical);
    code = overruled(code, rain < arid, KOPPEN_BWH + 2 * (rain >= arid / 2) + (year.mean_c < 18));
    code = overruled(code, year.summer_c <= KOPPEN_TREE_LINE_C, KOPPEN_ET + (year.summer_c <= 0));
    code = overruled(code, !is_land, KOPPEN_SEA);
    return overruled(code, isnan(year.mean_c), KOPPEN_NO_DATA);
}

#endif
