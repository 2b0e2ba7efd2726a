/* The sea gives the air water, the wind carries it, and it rains out fastest where the air rises.
 * Land gives some back. Water is counted in what saturated air holds at 27 C. */
#include "world/climate/circulation.h"

/* Rising and sinking, in doublings of the rate of rain. */
#define WALKER_SIDE 0.6F
#define FAR_WATER 0.01F
#define CHILL_HALF_DEG 10.4F
#define LEE_HALF_DEG 6.9F
#define LEE_DEG 44.3F
#define LEE_SINK 1.73F
#define RECYCLED_TROPICS 0.9F
#define WALKER_HALF_DEG 18.0F
#define WALKER_RISE 5.64F
#define TROPICAL_RISE 3.81F
#define TROPICAL_HALF_DEG 18.6F
#define SUBTROPICAL_SINK 2.16F
#define SUBTROPICAL_DEG 20.8F
#define SUBTROPICAL_HALF_DEG 9.59F
#define STORM_RISE 2.3F
#define STORM_DEG 53.7F
#define STORM_HALF_DEG 26.5F
#define WINTER_STORMS 1.16F
#define POLEWARD_RISE 0.211F
#define SLOPE_RISE 0.0193F
#define CHILL_SINK 6.0F
#define SUMMER_RISE 0.161F
#define LAND_RISE (-0.222F)
#define MOST_RISE 4.5F
#define CHILL_DAYS 10.0F
#define CHILL_STIRRING_M_S 35.0F

#define HOLDING_PER_C 0.1F /* doublings */
#define EVAPORATION_DAYS 14.2F
#define RAIN_DAYS 25.6F
#define RECYCLED 0.7F
#define CALM_STIRRING_M_S 1.87F
#define STORM_STIRRING_M_S 21.9F
#define CREST_PER_KM 1.32F
#define CEILING 0.583F
#define RAIN_M_YR 0.83F
#define HUMIDITY_POWER 0.312F
#define WATER_POWER 0.278F
#define SUMMER_DRYING 0.5F
#define HEIGHT_HUMIDITY 0.5F

/* A warmer planet's air holds 7 % more for each degree, but its rain is bound by energy to 2 or 3.
 */
#define GLOBAL_DAMPING 0.65F
#define EARTH_GLOBAL_C 15.4F

void rainfall_prepare(Circulation *air) {
    Transport *t = &air->transport;
    globe_gradient(air->crest_km, air->slope_east, air->slope_north);
    transport_reset(t, CHILL_STIRRING_M_S, 0);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float from_sea = 1 - air->land[i];
        t->rate[i] = from_sea + air->land[i] / CHILL_DAYS;
        t->target[i] = -from_sea * air->current_c[i] / t->rate[i];
        t->openness[i] = fast_exp2(-2 * min_f(air->crest_km[i], 10));
    }
    transport_solve(t, air->chill_c);
}

SIMD_INLINE float log_holding(float celsius) {
    return HOLDING_PER_C * (clamp_f(celsius, -60, 33) - 27);
}

/* Leaves the doublings of the rate of rain in scratch 0, and of what air could hold in scratch 1.
 */
SIMD_KERNEL(aim_row, (Circulation * air, int y, float offset_c), (air, y, offset_c)) {
    Transport *t = &air->transport;
    const Season *s = &air->season;
    const float mean_c = air->mean_c[y] - offset_c, summer = clamp_f(s->sun * air->sine[y], -1, 1);
    const float per_km = CREST_PER_KM;
    const float equator = belt(globe_latitude_deg(y), 0, WALKER_HALF_DEG);
    const float lee_sink =
        LEE_SINK *
        belt(fabsf(globe_latitude_deg(y)) * belts_crowding(air->options), LEE_DEG, LEE_HALF_DEG);
    SIMD_LOOP
    for (int i = y * GLOBE_WIDTH; i < (y + 1) * GLOBE_WIDTH; i++) {
        const float belt_deg = fabsf(s->belt_deg[i]), land = air->land[i];
        const float storms = belt(belt_deg, STORM_DEG, STORM_HALF_DEG);
        const float sum =
            TROPICAL_RISE * belt(belt_deg, 0, TROPICAL_HALF_DEG) -
            SUBTROPICAL_SINK * belt(belt_deg, SUBTROPICAL_DEG, SUBTROPICAL_HALF_DEG) +
            STORM_RISE * storms * (1 - WINTER_STORMS * summer) + POLEWARD_RISE * s->poleward[i] -
            lee_sink * air->lee_km[i] +
            equator * (WALKER_RISE * clamp_f(air->side[i], -WALKER_SIDE, 0)) +
            SLOPE_RISE * (s->east[i] * air->slope_east[i] + s->north[i] * air->slope_north[i]) -
            belt(belt_deg, SUBTROPICAL_DEG, CHILL_HALF_DEG) * CHILL_SINK * air->chill_c[i] +
            land * (LAND_RISE + SUMMER_RISE * 20 * summer);
        const float rise = sum / sqrtf(1 + sum * sum / (MOST_RISE * MOST_RISE));
        const float warmth_c = s->warmth_c[i];
        const float holding = log_holding(mean_c + warmth_c * (warmth_c > 0 ? SUMMER_DRYING : 1));
        const float thinning = min_f(per_km * air->crest_km[i], 10);
        const float from_sea = (1 - land) / EVAPORATION_DAYS;
        t->rate[i] = from_sea + fast_exp2(rise) *
                                    (1 - land * lerp_f(RECYCLED, RECYCLED_TROPICS, equator)) /
                                    RAIN_DAYS;
        t->target[i] = from_sea * fast_exp2(holding) / t->rate[i];
        t->openness[i] = fast_exp2(-thinning);
        t->ceiling[i] = CEILING * fast_exp2(holding - thinning);
        t->stirring[i] = lerp_f(CALM_STIRRING_M_S, STORM_STIRRING_M_S, storms);
        t->east[i] = s->east[i];
        t->north[i] = s->north[i];
        air->scratch[0][i] = rise;
        air->scratch[1][i] = holding - HEIGHT_HUMIDITY * thinning;
    }
}

SIMD_KERNEL(rain_out, (const float *rise, const float *holding, float *water),
            (rise, holding, water)) {
    SIMD_LOOP
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float held = fast_log2(water[i] + FAR_WATER * fast_exp2(holding[i]));
        water[i] = RAIN_M_YR * fast_exp2(rise[i] + WATER_POWER * held +
                                         HUMIDITY_POWER * min_f(held - holding[i], 0));
    }
}

void rainfall_find(Circulation *air, float *rain_m_yr) {
    const float offset_c = GLOBAL_DAMPING * (belts_global_c(air->options) - EARTH_GLOBAL_C);
    for (int y = 0; y < GLOBE_HEIGHT; y++)
        aim_row(air, y, offset_c);
    transport_solve(&air->transport, rain_m_yr);
    rain_out(air->scratch[0], air->scratch[1], rain_m_yr);
}
