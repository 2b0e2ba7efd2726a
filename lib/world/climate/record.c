#include "world/climate/record.h"

/* As one loop, this is too tangled for gcc to vectorise. */
SIMD_KERNEL(classify, (ClimateData data, int64_t first, int64_t count, const float *land),
            (data, first, count, land)) {
    int32_t koppen[CLIMATE_RUN], months[CLIMATE_RUN];
    float wetness[CLIMATE_RUN];
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const Seasons year = climate_year_at(&data, first + i);
        wetness[i] = seasons_rain_m_yr(year) / seasons_evaporation_m_yr(year);
        months[i] = (1 - (int32_t)land[i]) * seasons_frozen_months(year);
    }
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        koppen[i] = koppen_of(land[i] > 0, climate_year_at(&data, first + i));
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        data.sea_ice_months[first + i] = (uint8_t)months[i];
        data.koppen[first + i] = (uint8_t)koppen[i];
        data.biome[first + i] = (uint8_t)biome_of(koppen[i], wetness[i], months[i]);
    }
}

void climate_classify(const ClimateData *data, int64_t first, int64_t count, const float *land) {
    classify(*data, first, count, land);
}
