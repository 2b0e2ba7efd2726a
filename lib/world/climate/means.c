#include "base/parallel.h"
#include "field/spline.h"
#include "world/climate/record.h"

SIMD_KERNEL(average_row,
            (ClimateData data, ClimateMean mean, int64_t first, int64_t end, float *values),
            (data, mean, first, end, values)) {
    if (mean == MEAN_EVAPORATION) {
        SIMD_LOOP
        for (int64_t i = first; i < end; i++)
            values[i] = seasons_evaporation_m_yr(climate_year_at(&data, i));
        return;
    }
    const float *summer = mean == MEAN_RAIN ? data.rain_summer_m_yr : data.summer_c;
    const float *winter = mean == MEAN_RAIN ? data.rain_winter_m_yr : data.winter_c;
    SIMD_LOOP
    for (int64_t i = first; i < end; i++)
        values[i] = (summer[i] + winter[i]) / 2;
}

static Status spread_wind(const Frame *frame, const Frame *lattice, const float *m_s,
                          float *values) {
    const Frame own =
        frame_of_world(frame->width, frame->height, frame->cell_m, frame_wraps(frame));
    Pool pool = {0};
    Spline spline;
    const Status status = spline_make(lattice, m_s, &own, &pool, &spline);
    if (!status.failed) {
        PARALLEL_FOR(y, 0, own.height, frame_cells(&own))
            spline_read(&spline, 0, y, own.width, values + y * own.width);
    }
    pool_free(&pool);
    return status;
}

Status climate_mean(const ClimateData *data, const ClimateWind *wind, ClimateMean mean,
                    float *values) {
    const Frame *frame = data->frame;
    if (mean <= MEAN_WIND_NORTH)
        return spread_wind(frame, &wind->lattice, wind->m_s[mean], values);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        average_row(*data, mean, y * frame->width, (y + 1) * frame->width, values);
    return OK;
}
