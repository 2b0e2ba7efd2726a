/* Wet slopes and rain shadows. */
#ifndef GRABEN_WORLD_CLIMATE_MOISTURE_H
#define GRABEN_WORLD_CLIMATE_MOISTURE_H

#include "world/climate/air.h"

/* Fields of the lattice, for each half-year. */
typedef struct {
    float *east[HALVES], *north[HALVES]; /* the wind, in m/s */
    float *rain[HALVES];                 /* level ground beside an upwind sea gets about 1 */
} Weather;

/* From 0 for a small island to 1 for a map whose ranges the circulation sees. */
float moisture_largeness(const Frame *lattice);

/* Finds the rain from the wind. `barriers` is the ground's height. */
Status moisture_rain(const ClimateOptions *options, const AirGround *ground, const float *barriers,
                     Weather *weather);

#endif
