/* Figures of a terrain's land, found from its heights alone. */
#ifndef GRABEN_TESTS_MEASURE_H
#define GRABEN_TESTS_MEASURE_H

#include "support/reference.h"

/* Sorts the values. */
double measure_quantile(double *values, int64_t count, double share);

double measure_mean_height(const Terrain *terrain);
double measure_steepest_slope(const Terrain *terrain);

/* The land cells that have no lower neighbour. */
int64_t measure_pits(const Terrain *terrain);

/* |mean exp(i folds theta)|, with theta the direction of the gradient on slopes above 0.05. It is
 * 0 for ground that favours none of the grid's directions. */
double measure_direction_bias(const Terrain *terrain, int folds);

/* The least-squares line of ln S on ln A, with D8's S and A, over the cells that drain at least
 * `channel_m2`. It has `slope` at ten times that area, which is amid the points. */
typedef struct {
    double exponent, slope;
} SlopeArea;
SlopeArea measure_slope_area(const Terrain *terrain, double channel_m2);

#endif
