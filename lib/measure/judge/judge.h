/* Whether finished ground is sound: what is wrong with it, where, and what would mend it. */
#ifndef GRABEN_MEASURE_JUDGE_JUDGE_H
#define GRABEN_MEASURE_JUDGE_JUDGE_H

#include "measure/audit/audit.h"
#include "measure/stats/findings.h"
#include "world/solver/solve.h"

/* What the author asked of a class. */
typedef struct {
    double uplift_mm_yr, k_mult; /* NaN where they are not known */
    bool has_summit, has_glaciers, is_water;
} ClassOrders;

/* What is judged. Each pointer after the first two may be NULL. */
typedef struct {
    const MeasuredGround *terrain;
    const ClassOrders *orders; /* one for each class */
    const SolveOptions *model; /* of the solve that made the ground */
    bool has_blades;           /* it was asked for slopes as steep as walls */
    const float *uplift_mm_yr; /* these two serve where the orders have no rates */
    const float *erodibility;
    const float *lava_m, *ash_m, *ice_m;
    const struct Beds *beds;
} Evidence;

/* The ground of one class that is stuck at the slope limit. */
typedef struct {
    double km2;
    int64_t cell; /* where it is worst */
} Stuck;

/* Adds each fault to the findings' warnings, gives them their verdict, and adds to `remarks`, if
 * that is given, what is unlike real terrain but no fault. */
Status judge_ground(const Evidence *evidence, Findings *findings, Results *remarks);

/* Adds HTML that sets each figure beside those of real terrain. */
void judge_add_comparison(Text *html, const Evidence *evidence, const Findings *findings);

/* The parts of judge_ground. `stuck` has one for each class, and starts as zeros. */
Status find_stuck_ground(const Evidence *evidence, Stuck *stuck);
Status find_walls(const Evidence *evidence, List *walls); /* of Wall, the highest first */
enum { MOST_WALLS_TOLD = 5 };

/* Whether a class has enough dry land for its figures to mean anything. */
bool class_is_judged(const Evidence *evidence, const Tallies *tallies, int class);

#endif
