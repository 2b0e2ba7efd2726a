#include "world/climate/circulation.h"

/* Each half-year is two times of year, which are this far from the equinox to the solstice. */
static const float PHASES[] = {0.383F, 0.924F};

static void begin_season(Circulation *air, float phase) {
    air->season.sun = phase * belts_season_strength(air->options);
    winds_find(air);
}

static void add_season(Circulation *air, int half, float phase) {
    Season *season = &air->season;
    float *rain = air->scratch[3];
    begin_season(air, phase);
    for (int i = 0; i < GLOBE_CELLS; i++)
        season->warmth_c[i] =
            lerp_f(air->warmth_c[SOUTHERN][i], air->warmth_c[NORTHERN][i], (1 + phase) / 2);
    rainfall_find(air, rain);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        air->rain_m_yr[half][i] += rain[i] / 2;
        air->east[half][i] += season->east[i] / 2;
        air->north[half][i] += season->north[i] / 2;
    }
}

void circulation_find(Circulation *air) {
    const float signs[HALVES] = {[NORTHERN] = 1, [SOUTHERN] = -1};
    for (int y = 0; y < GLOBE_HEIGHT; y++) {
        air->sine[y] = (float)sin_deg(globe_latitude_deg(y));
        air->mean_c[y] = climate_sea_level_c(air->options, globe_latitude_deg(y));
    }
    currents_find(air);
    winds_prepare(air);
    rainfall_prepare(air);
    for (int half = 0; half < HALVES; half++) {
        begin_season(air, signs[half]);
        heat_find(air, air->warmth_c[half]);
    }
    for (int half = 0; half < HALVES; half++)
        for (int k = 0; k < 2; k++)
            add_season(air, half, signs[half] * PHASES[k]);
    heat_finish(air);
}
