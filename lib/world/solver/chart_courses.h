/* Drawn rivers on a sphere, whose land is worked on in charts. `course_m` is the map's. */
#ifndef GRABEN_WORLD_SOLVER_CHART_COURSES_H
#define GRABEN_WORLD_SOLVER_CHART_COURSES_H

#include "field/charted.h"

/* Draws a landmass's rivers anew in its chart, since sampling would break them. That makes land of
 * their cells, so it comes before charted_take. `chart_m` starts as zeros. */
void courses_chart(const Charted *charted, const float *course_m, float *chart_m);

/* Cuts each of its drawn cells, on the map, below its banks and below all that is upstream. */
Status courses_recut(const Charted *charted, const float *course_m, float *height_m);

#endif
