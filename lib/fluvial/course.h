/* Rivers that the author drew. Each is graded from its mouth along its own line, in rock that is
 * weak enough for it to be the lowest way down, and its banks are kept above it. */
#ifndef GRABEN_FLUVIAL_COURSE_H
#define GRABEN_FLUVIAL_COURSE_H

#include "fluvial/level.h"

/* Lists the level's drawn cells from their mouths up, and weakens their rock. */
Status course_begin(Level *level);

/* Rebuilds their heights from the slopes in `work`. */
void course_grade(const Level *level);

/* Sees that each is above the next, and below all that lies beside it. */
void course_confine(const Level *level);

#endif
