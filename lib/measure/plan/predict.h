/* What the steady solver makes of one rate and one rock, without running it. These are pure
 * functions. */
#ifndef GRABEN_MEASURE_PLAN_PREDICT_H
#define GRABEN_MEASURE_PLAN_PREDICT_H

#include "world/solver/solve.h"

/* Marks a constant that make calibrate fits. That program defines this itself, so as to vary them.
 */
#ifndef FITTED
#define FITTED static const
#endif

typedef struct {
    double uplift_mm_yr, k_mult, cell_m;
} Rates;

typedef struct {
    double divide_deg;  /* the law's slope where a cell drains only itself */
    double typical_deg; /* the median slope, as graben stats measures it */
    double relief_m;    /* the median local relief, likewise, in its usual window */
    const char *word;
} Prediction;

Prediction predict_ground(const SolveOptions *model, Rates ground);

/* The height of a summit that lies `distance_m` from the shore. */
double predict_summit_m(const SolveOptions *model, Rates ground, double distance_m);

/* That length times the slope of a river that drains its square, with no limit to the slope. */
double predict_river_rise_m(const SolveOptions *model, Rates ground, double length_m);

/* "plain", "hills" or "mountains". */
const char *relief_word(double relief_m);
#endif
