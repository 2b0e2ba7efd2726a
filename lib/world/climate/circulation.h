/* The seasons of a whole planet: currents, winds, heat and water on a coarse globe. Its constants
 * were calibrated together on the Earth, so one cannot be changed far without the rest. */
#ifndef GRABEN_WORLD_CLIMATE_CIRCULATION_H
#define GRABEN_WORLD_CLIMATE_CIRCULATION_H

#include "world/climate/air.h"
#include "world/climate/belts.h"
#include "world/climate/globe.h"

/* A time of year. */
typedef struct {
    float sun; /* from -1 at the south's midsummer to 1 at the north's; more with a greater tilt */
    GlobeField belt_deg;    /* the latitude that has this place's belt of wind at an equinox */
    GlobeField east, north; /* the wind, in m/s */
    GlobeField poleward;    /* the part of that which the land causes */
    GlobeField warmth_c;    /* at sea level, over the year's mean for the latitude */
} Season;

typedef struct {
    const ClimateOptions *options;
    /* Given. */
    GlobeField land;      /* its share of each cell */
    GlobeField height_km; /* the mean */
    GlobeField crest_km;  /* the root mean square, so that a thin range is still a barrier */
    /* Found on the way. */
    float sine[GLOBE_HEIGHT], mean_c[GLOBE_HEIGHT];
    GlobeField current_c; /* how much warmer the sea is than its latitude's */
    GlobeField side;      /* 1 with land to the east and open sea to the west; -1 for the reverse */

    GlobeField low;      /* the fall in pressure in the north's summer */
    GlobeField pull_deg; /* how much further the land draws the belts towards the sun */
    GlobeField lee_km;   /* the height of the ranges to the west */
    GlobeField chill_c;  /* of the low air, by cold currents nearby */

    Season season;
    Transport transport;
    GlobeField scratch[4];
    /* The results. */
    GlobeField warmth_c[HALVES]; /* as a Season's, at the height of each half-year */
    GlobeField rain_m_yr[HALVES], east[HALVES], north[HALVES];
} Circulation;

void circulation_find(Circulation *air);

/* Its steps. Those that end in _find, but for the currents, work on `season`. */
void currents_find(Circulation *air);
void winds_prepare(Circulation *air);
void rainfall_prepare(Circulation *air);
void winds_find(Circulation *air);
void heat_find(Circulation *air, float *warmth_c);
void rainfall_find(Circulation *air, float *rain_m_yr);
void heat_finish(Circulation *air);

#endif
