/* A cell's year, to and from the layers. All that follows from it is written with it. */
#ifndef GRABEN_WORLD_CLIMATE_RECORD_H
#define GRABEN_WORLD_CLIMATE_RECORD_H

#include "world/climate/biome.h"
#include "world/climate/climate.h"

SIMD_INLINE Seasons climate_year_at(const ClimateData *data, int64_t i) {
    return (Seasons){data->temperature_c[i], data->summer_c[i], data->winter_c[i],
                     data->rain_summer_m_yr[i], data->rain_winter_m_yr[i]};
}

SIMD_INLINE void climate_record(const ClimateData *data, int64_t i, bool is_land, Seasons year) {
    const int32_t koppen = koppen_of(is_land, year);
    data->temperature_c[i] = year.mean_c;
    data->summer_c[i] = year.summer_c;
    data->winter_c[i] = year.winter_c;
    data->rain_m_yr[i] = seasons_rain_m_yr(year);
    data->rain_summer_m_yr[i] = year.rain_summer_m_yr;
    data->rain_winter_m_yr[i] = year.rain_winter_m_yr;
    data->evaporation_m_yr[i] = seasons_evaporation_m_yr(year);
    data->sea_ice_months[i] = (uint8_t)(is_land ? 0 : seasons_frozen_months(year));
    data->koppen[i] = (uint8_t)koppen;
    data->biome[i] = (uint8_t)biome_of(koppen, year);
}

#endif
