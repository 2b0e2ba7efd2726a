/* The sea gives the air water, the wind carries it, and it rains out fastest where the air rises.
 * Land gives some back. Water is counted in what saturated air holds at 27 C. */
#include "world/climate/circulation.h"

/* Rising and sinking, in doublings of the rate of rain. First the three belts. */
#define TROPICAL_RISE 4.36F
#define TROPICAL_HALF_DEG 15.5F
#define SUBTROPICAL_SINK 1.57F
#define SUBTROPICAL_DEG 18.6F
#define SUBTROPICAL_HALF_DEG 12.2F
#define STORM_RISE 2.11F
#define STORM_DEG 53.9F
#define STORM_HALF_DEG 25.0F
#define WINTER_STORMS 1.17F /* how much stronger they are in a polar winter */

/* Air that is driven poleward must rise, to keep its spin. So must air over summer's hot land. */
#define POLEWARD_RISE_S_M 0.24F
#define SUMMER_RISE 3.09F
#define LAND_SINK 0.39F

/* A subtropical high is strongest over a cold current, and gives way over a warm one. */
#define CHILL_SINK_PER_C 6.0F
#define CHILL_DAYS 10.0F /* that it lasts over land */
#define CHILL_STIRRING_M_S 35.0F

/* What rises over a tropical continent sinks again over its east coast. */
#define WALKER_SINK 6.5F
#define WALKER_MOST_SIDE 0.6F
#define WALKER_HALF_DEG 20.0F

/* The westerlies sink for a long way behind a range. */
#define LEE_SINK_PER_KM 2.84F
#define LEE_FROM_KM 0.321F
#define LEE_DEG 44.8F
#define LEE_HALF_DEG 6.54F

#define MOST_RISE 4.34F

/* The water's budget. */
#define HOLDING_PER_C 0.1F    /* doublings, by Clausius and Clapeyron */
#define THINNING_PER_KM 1.71F /* and halvings over a crest */
#define MOST_HUMIDITY 0.708F
#define EVAPORATION_DAYS 20.3F
#define RAIN_DAYS 30.8F
#define RECYCLED 0.7F
#define FOREST_RECYCLED 0.9F /* on the equator */
#define CALM_STIRRING_M_S 1.17F
#define STORM_STIRRING_M_S 30.0F
#define STRAY_HUMIDITY 0.01F /* that finds its way anywhere */

/* Rain goes as powers of the water and of the relative humidity. */
#define RAIN_M_YR 0.922F
#define WATER_POWER 0.27F
#define HUMIDITY_POWER 0.302F

/* A warmer planet has the same pattern, and 2 % more rain for each degree: the sun's energy bounds
 * it, and not what the air could hold. */
#define GLOBAL_DOUBLINGS_PER_C 0.03F
#define EARTH_GLOBAL_C 15.4F

void rainfall_prepare(Circulation *air) {
    Transport *t = &air->transport;
    transport_reset(t, CHILL_STIRRING_M_S, 0);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float from_sea = 1 - air->land[i];
        t->rate[i] = from_sea + air->land[i] / CHILL_DAYS;
        t->target[i] = -from_sea * air->current_c[i] / t->rate[i];
        t->openness[i] = fast_exp2(-2 * air->crest_km[i]); /* the chilled layer is shallow */
    }
    transport_solve(t, air->chill_c);
}

SIMD_KERNEL(rise_row, (const Circulation *air, int y, float *rise), (air, y, rise)) {
    const Season *s = &air->season;
    const float latitude = fabsf(globe_latitude_deg(y)) * belts_crowding(air->options);
    const float summer = clamp_f(s->sun * air->sine[y], -1, 1);
    const float walker_sink = WALKER_SINK * belt(latitude, 0, WALKER_HALF_DEG);
    const float lee_sink = LEE_SINK_PER_KM * belt(latitude, LEE_DEG, LEE_HALF_DEG);
    SIMD_LOOP
    for (int i = y * GLOBE_WIDTH; i < (y + 1) * GLOBE_WIDTH; i++) {
        const float belt_deg = fabsf(s->belt_deg[i]);
        const float high = SUBTROPICAL_SINK + CHILL_SINK_PER_C * air->chill_c[i];
        const float belts =
            TROPICAL_RISE * belt(belt_deg, 0, TROPICAL_HALF_DEG) -
            high * belt(belt_deg, SUBTROPICAL_DEG, SUBTROPICAL_HALF_DEG) +
            STORM_RISE * (1 - WINTER_STORMS * summer) * belt(belt_deg, STORM_DEG, STORM_HALF_DEG);
        const float monsoon =
            POLEWARD_RISE_S_M * s->poleward[i] + air->land[i] * (SUMMER_RISE * summer - LAND_SINK);
        const float sum = belts + monsoon - lee_sink * max_f(air->lee_km[i] - LEE_FROM_KM, 0) -
                          walker_sink * clamp_f(-air->side[i], 0, WALKER_MOST_SIDE);
        rise[i] = sum / sqrtf(1 + sum * sum / (MOST_RISE * MOST_RISE));
    }
}

/* `holding` gets log2 of what the air could hold, half way up the ground. */
SIMD_KERNEL(aim_row, (Circulation * air, int y, float mean_c, const float *rise, float *holding),
            (air, y, mean_c, rise, holding)) {
    Transport *t = &air->transport;
    const Season *s = &air->season;
    const float recycled =
        lerp_f(RECYCLED, FOREST_RECYCLED, belt(globe_latitude_deg(y), 0, WALKER_HALF_DEG));
    SIMD_LOOP
    for (int i = y * GLOBE_WIDTH; i < (y + 1) * GLOBE_WIDTH; i++) {
        /* Half of a summer's heat stays near the ground. */
        const float celsius = mean_c + min_f(s->warmth_c[i], s->warmth_c[i] / 2);
        const float low_holding = HOLDING_PER_C * (clamp_f(celsius, -60, 33) - 27);
        const float thinning = min_f(THINNING_PER_KM * air->crest_km[i], 10);
        const float from_sea = (1 - air->land[i]) / EVAPORATION_DAYS;
        t->rate[i] = from_sea + fast_exp2(rise[i]) * (1 - recycled * air->land[i]) / RAIN_DAYS;
        t->target[i] = from_sea * fast_exp2(low_holding) / t->rate[i];
        t->openness[i] = fast_exp2(-thinning);
        t->ceiling[i] = MOST_HUMIDITY * fast_exp2(low_holding - thinning);
        t->stirring[i] = lerp_f(CALM_STIRRING_M_S, STORM_STIRRING_M_S,
                                belt(fabsf(s->belt_deg[i]), STORM_DEG, STORM_HALF_DEG));
        t->east[i] = s->east[i];
        t->north[i] = s->north[i];
        holding[i] = low_holding - thinning / 2;
    }
}

/* Turns the water into rain. */
SIMD_KERNEL(rain_out, (const float *rise, const float *holding, float doublings, float *water),
            (rise, holding, doublings, water)) {
    SIMD_LOOP
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float held = fast_log2(water[i] + STRAY_HUMIDITY * fast_exp2(holding[i]));
        water[i] = RAIN_M_YR * fast_exp2(doublings + rise[i] + WATER_POWER * held +
                                         HUMIDITY_POWER * min_f(held - holding[i], 0));
    }
}

void rainfall_find(Circulation *air, float *rain_m_yr) {
    const float warmer_c = belts_global_c(air->options) - EARTH_GLOBAL_C;
    float *rise = air->scratch[0], *holding = air->scratch[1];
    for (int y = 0; y < GLOBE_HEIGHT; y++) {
        rise_row(air, y, rise);
        aim_row(air, y, air->mean_c[y] - warmer_c, rise, holding);
    }
    transport_solve(&air->transport, rain_m_yr);
    rain_out(rise, holding, GLOBAL_DOUBLINGS_PER_C * min_f(warmer_c, 40), rain_m_yr);
}
