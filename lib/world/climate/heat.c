/* Land holds little heat, and swings far with the seasons; the sea holds much. The wind carries the
 * one's air over the other. */
#include "world/climate/circulation.h"

/* What land alone would gain in summer goes as the sine of the latitude, with more where the days
 * are long. What it would lose in winter goes as the square. */
#define LAND_SUMMER_C 16.5F
#define LONG_DAYS_C 13.7F
#define LAND_WINTER_C 53.8F
#define DRY_SUMMER_C 4.06F
#define DRY_M_YR 0.3F     /* the rain that halves that */
#define SNOW_SINE 0.9F    /* nearer a pole, snow reflects what more sun there is */
#define SCORCHING_C 40.0F /* past this, ground sheds half of any further heat */
#define PLATEAU_C_KM 2.6F /* sunlit high ground is warmer than free air at its height */

/* The sea's swing goes as the sine too. Storms mix it deeper towards a pole. */
#define SEA_SWING_C 7.92F
#define SHARED_SUMMER                                                                              \
    0.489F                 /* of the land's, that the winds would give a sea in a ring of land     \
                            */
#define PACK_ICE_C (-8.0F) /* the year's mean at which half of a sea is frozen in winter */

/* Air soon takes the warmth of the ground, but lies still over cold land. */
#define MIXING_DAYS 1.0F
#define WINTER_LAND_DAYS 14.1F
#define HEAT_STIRRING_M_S 2.74F

static float bare_land_c(float mean_c, float sun, float sine) {
    const float square = sine * sine;
    const float swing_c =
        sun > 0 ? LAND_SUMMER_C + LONG_DAYS_C * square * square : LAND_WINTER_C * fabsf(sine);
    const float celsius = mean_c + sun * swing_c;
    return celsius - clamp_f(celsius - SCORCHING_C, 0, max_f(celsius - mean_c, 0)) / 2;
}

SIMD_KERNEL(aim_row, (Circulation * air, int y), (air, y)) {
    Transport *t = &air->transport;
    const float sine = clamp_f(air->sine[y], -SNOW_SINE, SNOW_SINE);
    const float sun = air->season.sun * sine, mean_c = air->mean_c[y];
    const float land_c = bare_land_c(mean_c, sun, sine);
    const float land_days = lerp_f(WINTER_LAND_DAYS, MIXING_DAYS, smoothstep_f(-0.2F, 0.2F, sun));
    const float open_swing_c = SEA_SWING_C * (1 - air->sine[y] * air->sine[y]);
    float shared = 0;
    for (int x = 0; x < GLOBE_WIDTH; x++)
        shared += air->land[y * GLOBE_WIDTH + x];
    shared *= SHARED_SUMMER / GLOBE_WIDTH * smoothstep_f(0, 0.4F, sun);
    SIMD_LOOP
    for (int i = y * GLOBE_WIDTH; i < (y + 1) * GLOBE_WIDTH; i++) {
        const float year_c = mean_c + air->current_c[i];
        const float open_c = year_c + sun * open_swing_c;
        /* Ice stays at its melting point in summer, and shuts off the sea's heat in winter. */
        const float ice = smoothstep_f(PACK_ICE_C + 6, PACK_ICE_C - 6, year_c);
        const float sea_c = sun > 0 ? max_f(lerp_f(open_c, land_c, shared), min_f(land_c, 0))
                                    : lerp_f(open_c, land_c, ice);
        const float from_land = air->land[i] / land_days,
                    from_sea = (1 - air->land[i]) / MIXING_DAYS;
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

/* Dry ground has no water to cool it in summer. */
static void parch(Circulation *air, float strength) {
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const int half = air->sine[y] > 0 ? NORTHERN : SOUTHERN;
        const float most_c = DRY_SUMMER_C * strength * smoothstep_f(0, 0.3F, fabsf(air->sine[y]));
        for (int x = 0; x < GLOBE_WIDTH; x++, i++)
            air->warmth_c[half][i] +=
                most_c * air->land[i] * fast_exp2(-air->rain_m_yr[half][i] / DRY_M_YR);
    }
}

/* Storms carry heat poleward, most of all in winter, until each parallel has its mean. */
void heat_finish(Circulation *air) {
    const float strength = min_f(belts_season_strength(air->options), 1);
    const float plateau_c_km = PLATEAU_C_KM * (float)(air->options->lapse_c_km / USUAL_LAPSE_C_KM);
    parch(air, strength);
    for (int y = 0; y < GLOBE_HEIGHT; y++) {
        float *north_c = air->warmth_c[NORTHERN] + y * GLOBE_WIDTH,
              *south_c = air->warmth_c[SOUTHERN] + y * GLOBE_WIDTH;
        const float sine = air->sine[y], lean = strength * clamp_f(2 * sine, -1, 1);
        double sum_c = 0;
        for (int x = 0; x < GLOBE_WIDTH; x++)
            sum_c += north_c[x] + south_c[x];
        const float excess_c = (float)(sum_c / (2 * GLOBE_WIDTH));
        for (int x = 0; x < GLOBE_WIDTH; x++) {
            const float plateau_c =
                plateau_c_km * (1 - sine * sine) * air->height_km[y * GLOBE_WIDTH + x];
            north_c[x] += plateau_c - (1 - lean) * excess_c;
            south_c[x] += plateau_c - (1 + lean) * excess_c;
        }
    }
}
