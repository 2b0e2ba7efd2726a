/* A terrain routed by lib/flow as a DEM is, with open edges, and checks on the result. */
#ifndef GRABEN_TESTS_ROUTED_H
#define GRABEN_TESTS_ROUTED_H

#include "flow/area.h"
#include "support/reference.h"

typedef struct {
    float *area_m2, *filled_m;
    AreaReport report;
} Routed;

Routed terrain_route(const Terrain *terrain, double exponent);

/* The outlets must hold the area of all the land, and only no-data may lack an area. */
void assert_area_conserved(const Terrain *terrain, const float *area_m2);

/* Returns how many cells lie above every flat, and so could be compared. */
int64_t assert_textbook_area(Terrain terrain, const Routed *routed, double exponent);

#endif
