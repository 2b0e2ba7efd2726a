/* Where a map lies on the globe of the circulation, and the way from each to the other. */
#ifndef GRABEN_WORLD_CLIMATE_PLACING_H
#define GRABEN_WORLD_CLIMATE_PLACING_H

#include "world/climate/circulation.h"

/* Fills in the globe's ground. Beyond a regional map, the ground at its edges fades into a planet
 * that is the same even mix of land and sea everywhere. */
void placing_lay(const AirGround *ground, Circulation *globe);

/* A field of the globe, at each cell of the lattice. */
void placing_read(const AirGround *ground, const ClimateOptions *options, const float *field,
                  float *values);

#endif
