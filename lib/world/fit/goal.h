/* The heights to be met: where each acts on the uplift, and how it is measured. */
#ifndef GRABEN_WORLD_FIT_GOAL_H
#define GRABEN_WORLD_FIT_GOAL_H

#include "world/fit/col.h"

typedef struct {
    Outcome *outcome;
    double strength; /* the logarithm of its factor */
    bool is_peak;

    /* A peak's, in cells of its locale. The rates centre on a point that moves until the top is
     * right.
     */
    Locale locale;
    double x, y, centre_x, centre_y, radius, sharpness;
    double top_x, top_y; /* of the highest ground near it, from its position */
    float rate_mm_yr;
    const Landmass *mass;
} Goal;

typedef struct {
    const SolveData *data;
    Goal goals[FIT_MAX_GOALS];
    int count;
    Col *cols;
    int col_count;
    Landmasses landmasses;
    uint8_t *group;  /* 1 + the goal of each cell of a class that has one */
    uint8_t *counts; /* the same, but only where the cell's height counts towards the goal */
    uint8_t *land;   /* the landmasses that hold a goal */
    float *scratch;
} Goals;

Status goals_find(Goals *goals, const SolveOptions *options, const Wishes *wishes, Pool *pool,
                  FitReport *report);

/* The uplift at the goals' present strengths. */
Status goals_apply(const Goals *goals, float *uplift_mm_yr);

/* Sets each outcome's reached_m and offset_m. */
void goals_measure(Goals *goals, const float *height_m);

Status peak_place(Goals *goals, const Peak *peak, Goal *goal);
void peak_apply(const Goals *goals, const Goal *goal, float *uplift_mm_yr);
void peak_measure(const Goals *goals, Goal *goal, const float *height_m);

/* Narrows the cusp, and moves it away from where the top came out. */
void peak_steer(Goal *goal);

/* Takes the ground that a peak shapes out of what the classes are measured on. */
void peak_set_apart(const Goals *goals, const Goal *goal);

#endif
