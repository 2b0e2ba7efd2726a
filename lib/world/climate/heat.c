/* Land holds little heat, and swings far with the seasons; the sea holds much. The wind carries the
 * one's air over the other. */
#include "world/climate/circulation.h"

#define LONG_DAYS_C 7.56F
#define MILD_BELOW_C 10.0F
#define MILD_SEA 0.283F
#define SNOW_SINE 0.9F
#define LAND_SUMMER_C 20.9F /* what land alone would gain, times the sine of the latitude */
#define LAND_WINTER_C 48.0F
#define SEA_SWING_C 8.05F
#define ENCLOSED_SWING_C 7.16F
#define SUMMER_LAND_DAYS 1.0F
#define WINTER_LAND_DAYS 10.4F
#define SEA_DAYS 1.0F
#define HEAT_STIRRING_M_S 2.75F
#define PACK_ICE_C (-8.0F)
#define PLATEAU_C_KM 2.53F
#define DRY_SUMMER_C 2.44F
#define SCORCHING_C 40.0F /* past this, ground sheds half of any further heat */

SIMD_KERNEL(aim_row, (Circulation * air, int y), (air, y)) {
    Transport *t = &air->transport;
    const float sine = clamp_f(air->sine[y], -SNOW_SINE, SNOW_SINE);
    const float sun = air->season.sun * sine, mean_c = air->mean_c[y];
    const float bare_c =
        mean_c + sun * (sun > 0 ? LAND_SUMMER_C + LONG_DAYS_C * sine * sine * sine * sine
                                : LAND_WINTER_C * fabsf(sine));
    const float land_c = bare_c - clamp_f(bare_c - SCORCHING_C, 0, max_f(bare_c - mean_c, 0)) / 2;
    const float land_rate =
        1 / lerp_f(WINTER_LAND_DAYS, SUMMER_LAND_DAYS, smoothstep_f(-0.2F, 0.2F, sun));
    SIMD_LOOP
    for (int i = y * GLOBE_WIDTH; i < (y + 1) * GLOBE_WIDTH; i++) {
        const float year_c = mean_c + air->current_c[i];
        const float open_c = year_c + MILD_SEA * max_f(MILD_BELOW_C - year_c, 0) +
                             sun * (SEA_SWING_C * (1 - air->sine[y] * air->sine[y]) +
                                    ENCLOSED_SWING_C * air->enclosure[i]);
        /* Ice shuts off the sea's heat in winter, and holds its air at the melting point in summer.
         */
        const float ice = smoothstep_f(PACK_ICE_C + 6, PACK_ICE_C - 6, year_c);
        const float sea_c = sun > 0 ? max_f(open_c, min_f(land_c, 0)) : lerp_f(open_c, land_c, ice);
        const float from_land = air->land[i] * land_rate, from_sea = (1 - air->land[i]) / SEA_DAYS;
        t->rate[i] = from_land + from_sea;
        t->target[i] = (from_land * land_c + from_sea * sea_c) / t->rate[i] - mean_c;
        t->east[i] = air->season.east[i];
        t->north[i] = air->season.north[i];
    }
}

void heat_find(Circulation *air, float *warmth_c) {
    transport_reset(&air->transport, HEAT_STIRRING_M_S, 0);
    for (int y = 0; y < GLOBE_HEIGHT; y++)
        aim_row(air, y);
    transport_solve(&air->transport, warmth_c);
}

/* Dry ground has no water to cool it in summer. Then each parallel is given back its mean, and a
 * plateau, which the sun heats, is left warmer than the free air at its height. */
void heat_finish(Circulation *air) {
    float *year_c = air->scratch[0], *centred_c = air->scratch[1];
    const float strength = min_f(belts_season_strength(air->options), 1);
    for (int half = 0; half < HALVES; half++)
        for (int i = 0; i < GLOBE_CELLS; i++) {
            const float sine = air->sine[i / GLOBE_WIDTH];
            const float summer = strength * smoothstep_f(0, 0.3F, half == NORTHERN ? sine : -sine);
            air->warmth_c[half][i] += DRY_SUMMER_C * summer * air->land[i] *
                                      (fast_exp2(-2 * air->rain_m_yr[half][i]) - 0.4F);
        }
    for (int i = 0; i < GLOBE_CELLS; i++)
        year_c[i] = centred_c[i] = (air->warmth_c[NORTHERN][i] + air->warmth_c[SOUTHERN][i]) / 2;
    globe_centre_rows(centred_c);
    const float plateau_c_km = PLATEAU_C_KM * (float)(air->options->lapse_c_km / 6.5);
    for (int half = 0; half < HALVES; half++)
        for (int i = 0; i < GLOBE_CELLS; i++) {
            const float sine = air->sine[i / GLOBE_WIDTH];
            const float wintry =
                1 + strength * clamp_f(half == NORTHERN ? -2 * sine : 2 * sine, -1, 1);
            air->warmth_c[half][i] += wintry * (centred_c[i] - year_c[i]) +
                                      plateau_c_km * (1 - sine * sine) * air->height_km[i];
        }
}
