/* Where the sun and the moon stand in the Earth's sky (after Meeus 1998). */
#ifndef GRABEN_DRAW_RELIEF_ALMANAC_H
#define GRABEN_DRAW_RELIEF_ALMANAC_H

#include "base/status.h"

typedef struct {
    double azimuth_deg;  /* clockwise from north */
    double altitude_deg; /* of its centre, seen from the ground, with no refraction */
    double lit_share;    /* of its disc */
} Body;

/* Days from noon on 1 January 2000 to `hour` UTC of a date written YYYY-MM-DD. */
Status almanac_days(const char *date, double hour, double *days);

/* Longitude is positive east. The terms left out come to about 0.02 degrees for the sun, and
 * 0.2 for the moon. */
Body almanac_sun(double days, double latitude_deg, double longitude_deg);
Body almanac_moon(double days, double latitude_deg, double longitude_deg);

#endif
