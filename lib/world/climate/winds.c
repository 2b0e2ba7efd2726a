/* The wind near the ground: belts that follow the sun, and the flow round highs and lows. Land is a
 * low in summer and a high in winter, which makes monsoons. */
#include "world/climate/circulation.h"

#define BELT_WIND_M_S 6.0F
#define ROUGHNESS 0.5F /* the share of a wind that land takes */

/* How far the belts follow the sun. The sea holds them back, but not from a much greater tilt. */
#define BELT_SHIFT_DEG 4.79F
#define STEEP_SHIFT_DEG 8.0F

/* A high plateau heats the upper air, and draws the tropics' belts on. */
#define PLATEAU_FROM_KM 1.78F
#define PLATEAU_TOP_KM 3.5F /* more height does no more */
#define PLATEAU_PULL_DEG_KM 44.6F
#define PULL_REACH_DEG 45.0F
#define PULL_KM 867.0F

/* Pressure is counted in the wind that it would drive if it fell over 1000 km. */
#define SUMMER_LOW_M_S 4.73F
#define HIGH_LAND_PER_KM 3.73F /* how much deeper it is over high ground */
#define WINTER_HIGH 0.119F     /* of the summer's low */
#define PRESSURE_KM 1500.0F
#define FRICTION 0.6F /* over the Coriolis parameter at the Earth's pole */

#define LEE_KM 900.0F
enum { LEE_CELLS = 3 }; /* the westerlies sink most this far east of a crest */

/* 1 in the north and -1 in the south, without a step between. */
static float hemisphere(const Circulation *air, int y) {
    return clamp_f(4 * air->sine[y], -1, 1);
}

void winds_prepare(Circulation *air) {
    float *target = air->transport.target;
    for (int i = 0; i < GLOBE_CELLS; i++)
        target[i] = PLATEAU_PULL_DEG_KM * clamp_f(air->height_km[i] - PLATEAU_FROM_KM, 0,
                                                  PLATEAU_TOP_KM - PLATEAU_FROM_KM);
    transport_spread(&air->transport, PULL_KM, air->pull_deg);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float heating = SUMMER_LOW_M_S * hemisphere(air, y) * globe_breadth((float)y);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++)
            target[i] = heating * (air->land[i] +
                                   HIGH_LAND_PER_KM * min_f(air->height_km[i], PLATEAU_TOP_KM));
    }
    transport_spread(&air->transport, PRESSURE_KM, air->low);
    for (int i = 0; i < GLOBE_CELLS; i++)
        target[i] = min_f(
            air->crest_km[i - LEE_CELLS + (i % GLOBE_WIDTH < LEE_CELLS ? GLOBE_WIDTH : 0)], 5);
    transport_spread(&air->transport, LEE_KM, air->lee_km);
}

/* The wind at which friction and the Coriolis force balance the pressure's gradient. */
static void blow_round_pressure(Circulation *air) {
    Season *s = &air->season;
    float *pressure = air->scratch[0], *rise_east = air->scratch[1], *rise_north = air->scratch[2];
    const float spin = (float)fmin(fabs(air->options->spin), 4), sun = clamp_f(s->sun, -1.5F, 1.5F);
    for (int i = 0; i < GLOBE_CELLS; i++) {
        const float low = sun * air->low[i];
        pressure[i] = low < 0 ? -WINTER_HIGH * low : -low;
    }
    globe_gradient(pressure, rise_east, rise_north);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float turn = spin * air->sine[y], share = 1 / (FRICTION * FRICTION + turn * turn);
        const float poleward = hemisphere(air, y);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            s->east[i] = share * (-FRICTION * rise_east[i] - turn * rise_north[i]);
            s->north[i] = share * (-FRICTION * rise_north[i] + turn * rise_east[i]);
            s->poleward[i] = poleward * s->north[i];
        }
    }
}

static void add_belts(Circulation *air) {
    Season *s = &air->season;
    const float shift_deg =
        BELT_SHIFT_DEG + STEEP_SHIFT_DEG * max_f(belts_season_strength(air->options) - 1, 0);
    const float crowding = belts_crowding(air->options),
                turning = (float)sqrt(fmin(fabs(air->options->spin), 1));
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float latitude = globe_latitude_deg(y);
        const float reach = belt(latitude, 0, PULL_REACH_DEG);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            s->belt_deg[i] =
                crowding * (latitude - s->sun * (shift_deg + reach * air->pull_deg[i]));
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
