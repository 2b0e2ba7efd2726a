/* Impact craters, fresh or worn. graben-craters(1) gives their proportions. */
#ifndef GRABEN_WORLD_GEOLOGY_CRATERS_H
#define GRABEN_WORLD_GEOLOGY_CRATERS_H

#include "grid/frame.h"

enum { CRATERS_MAX = 1000000, CRATER_LEAST_CELLS = 4 };

#define CRATER_REACH 2.6 /* the radii within which a crater changes the ground */

typedef struct {
    double x_m, y_m; /* east and north of the world's south-west corner */
    double diameter_m, age_myr;
} Crater;

typedef struct {
    double per_1000km2;
    double diameter_m[2]; /* the least and the most */
    double size_exponent; /* the number larger than D goes as D ^ -exponent */
    double oldest_myr;
    double complex_m;     /* the diameter from which craters have flat floors and peaks */
    double half_life_myr; /* of a crater of that size */
    double lowest_m;      /* that a floor is dug to; NaN is just above the sea, if there is one */
    int64_t seed;
} CraterOptions;

/* Replaces each NaN but `lowest_m` with what suits the world's size. */
void craters_settle(CraterOptions *options, const Frame *frame);

/* The widest crater that a world has room for. */
double craters_widest_m(const Frame *frame);

/* Adds to a List of Crater those that the seed gives the whole world, land or not. */
Status craters_draw(const CraterOptions *options, const Frame *frame, List *craters);

typedef struct {
    int64_t made;        /* craters that changed some ground */
    int64_t held_floors; /* those that `lowest_m` made shallower */
} CraterReport;

/* Sorts the craters, and strikes `height` with each, the oldest first. Only land that has data
 * changes. `land` may be NULL. */
Status craters_strike(const CraterOptions *options, const Frame *frame, const uint8_t *land,
                      List *craters, float *height, CraterReport *report);

#endif
