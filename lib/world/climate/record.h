/* A cell's year, to and from the layers. */
#ifndef GRABEN_WORLD_CLIMATE_RECORD_H
#define GRABEN_WORLD_CLIMATE_RECORD_H

#include "world/climate/biome.h"
#include "world/climate/climate.h"

SIMD_INLINE Seasons climate_year_at(const ClimateData *data, int64_t i) {
    return (Seasons){(data->summer_c[i] + data->winter_c[i]) / 2, data->summer_c[i],
                     data->winter_c[i], data->rain_summer_m_yr[i], data->rain_winter_m_yr[i]};
}

SIMD_INLINE void climate_put_year(const ClimateData *data, int64_t i, Seasons year) {

    data->summer_c[i] = year.summer_c;
    data->winter_c[i] = year.winter_c;
    data->rain_summer_m_yr[i] = year.rain_summer_m_yr;
    data->rain_winter_m_yr[i] = year.rain_winter_m_yr;
}

enum { CLIMATE_RUN = 1024 };

/* Writes the classes and the sea ice of up to CLIMATE_RUN cells. `land` is 0 or 1 for each. */
void climate_classify(const ClimateData *data, int64_t first, int64_t count, const float *land);

#endif
