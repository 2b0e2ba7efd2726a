/* Filling and routing as the textbooks give them: slow, in doubles, and sharing no code with lib/.
 * Here a terrain's land is what passes water on, and all its other cells are outlets. */
#ifndef GRABEN_TESTS_REFERENCE_H
#define GRABEN_TESTS_REFERENCE_H

#include "support/terrain.h"

/* Neighbour k of eight, of which the odd ones are diagonal, or -1 beyond an edge. */
int64_t reference_neighbour(const Frame *frame, int64_t cell, int k);

/* The fall to the steepest neighbour, in m/m, or 0 if none is lower. */
double reference_slope(const Terrain *terrain, int64_t cell);

/* A copy in which the edges and the cells beside no-data are outlets too, as they are in a DEM. */
Terrain reference_open_edges(Terrain terrain);

/* Planchon and Darboux (2002): flood everything, then let the water down until it stops. */
float *reference_fill(const Terrain *terrain);

/* Freeman's (1991) area in m2, or D8's for an exponent of 0. It is NaN on and below a flat, where
 * the area depends on how flats are crossed. */
double *reference_area(const Terrain *terrain, double exponent);

#endif
