/* The wind near the ground: belts that follow the sun, and the flow round highs and lows. Land is a
 * low in summer and a high in winter, which makes monsoons. */
#include "world/climate/circulation.h"

#define PLATEAU_FROM_KM 2.0F
#define LEE_DRIFT_M_S 1.54F
#define LEE_STIRRING_M_S 4.0F
#define BELT_WIND_M_S 6.0F
#define BELT_SHIFT_DEG 4.59F /* over open sea, at a solstice */
#define PLATEAU_PULL_DEG_KM 29.1F
#define PULL_STIRRING_M_S 12.0F
#define PULL_DRIFT_M_S 3.4F
#define PULL_REACH_DEG 45.0F
#define LOW_M_S 5.58F
#define PLATEAU_LOW_KM 2.71F
#define HIGH_M_S 0.344F
#define PRESSURE_STIRRING_M_S 25.0F
#define FRICTION 0.6F /* over the Coriolis parameter at a pole */
#define WINTER_HIGH 0.141F
#define ROUGHNESS 0.5F

enum { LEE_CELLS = 2 }; /* the air starts to sink this far east of a crest */

/* Spreads the transport's target over about 1000 km. */
static void spread(Circulation *air, float stirring_m_s, float drift_m_s, float *result) {
    transport_reset(&air->transport, stirring_m_s, 0.3F);
    for (int i = 0; i < GLOBE_CELLS; i++)
        air->transport.east[i] = drift_m_s;
    transport_solve(&air->transport, result);
}

void winds_prepare(Circulation *air) {
    float *target = air->transport.target;
    for (int i = 0; i < GLOBE_CELLS; i++)
        target[i] = PLATEAU_PULL_DEG_KM * clamp_f(air->height_km[i] - PLATEAU_FROM_KM, 0, 4);
    spread(air, PULL_STIRRING_M_S, PULL_DRIFT_M_S, air->pull_deg);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float heating = LOW_M_S * clamp_f(4 * air->sine[y], -1, 1) * globe_breadth((float)y);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++)
            target[i] = heating * (air->land[i] + PLATEAU_LOW_KM * min_f(air->height_km[i], 6));
    }
    spread(air, PRESSURE_STIRRING_M_S, 0, air->low);
    for (int i = 0; i < GLOBE_CELLS; i++)
        target[i] = -HIGH_M_S * air->current_c[i] * (1 - air->land[i]);
    spread(air, PRESSURE_STIRRING_M_S, 0, air->high);
    for (int i = 0; i < GLOBE_CELLS; i++)
        target[i] = air->crest_km[i - LEE_CELLS + (i % GLOBE_WIDTH < LEE_CELLS ? GLOBE_WIDTH : 0)];
    spread(air, LEE_STIRRING_M_S, LEE_DRIFT_M_S, air->lee_km);
    for (int i = 0; i < GLOBE_CELLS; i++)
        air->lee_km[i] = min_f(air->lee_km[i], 3);
}

/* The wind at which friction and the Coriolis force balance the pressure's gradient. */
static void blow_round_pressure(Circulation *air) {
    Season *s = &air->season;
    float *pressure = air->scratch[0], *rise_east = air->scratch[1], *rise_north = air->scratch[2];
    const float spin = (float)fmin(fabs(air->options->spin), 4), sun = clamp_f(s->sun, -1.5F, 1.5F);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float low = sun * air->low[i];
        pressure[i] = air->high[i] - (low < 0 ? WINTER_HIGH * low : low);
    }
    globe_gradient(pressure, rise_east, rise_north);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float turn = spin * air->sine[y], share = 1 / (FRICTION * FRICTION + turn * turn);
        const float poleward = clamp_f(4 * air->sine[y], -1, 1);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            s->east[i] = share * (-FRICTION * rise_east[i] - turn * rise_north[i]);
            s->north[i] = share * (-FRICTION * rise_north[i] + turn * rise_east[i]);
            s->poleward[i] = poleward * s->north[i];
        }
    }
}

static void add_belts(Circulation *air) {
    Season *s = &air->season;
    const float crowding = belts_crowding(air->options),
                turning = (float)sqrt(fmin(fabs(air->options->spin), 1));
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float latitude = globe_latitude_deg(y);
        const float reach = belt(latitude, 0, PULL_REACH_DEG);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            s->belt_deg[i] =
                crowding * (latitude - s->sun * (BELT_SHIFT_DEG + reach * air->pull_deg[i]));
            const Vec2f wind = belts_wind(s->belt_deg[i]);
            const float slowed = 1 - ROUGHNESS * air->land[i];
            s->east[i] = slowed * (s->east[i] + BELT_WIND_M_S * turning * wind.x);
            s->north[i] = slowed * (s->north[i] + BELT_WIND_M_S * wind.y);
        }
    }
}

/* The globe is the world's mirror image if that turns the other way. */
static void impose(Circulation *air) {
    const ClimateOptions *o = air->options;
    const float east =
        (o->spin < 0 ? 1.0F : -1.0F) * BELT_WIND_M_S * (float)sin_deg(o->wind_from_deg);
    const float north = -BELT_WIND_M_S * (float)cos_deg(o->wind_from_deg);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        air->season.east[i] = east;
        air->season.north[i] = north;
    }
}

void winds_find(Circulation *air) {
    blow_round_pressure(air);
    add_belts(air);
    if (!isnan(air->options->wind_from_deg))
        impose(air);
}
