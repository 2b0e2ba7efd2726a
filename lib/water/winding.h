/* Bends for drawn rivers, between the points that the author gave. */
#ifndef GRABEN_WATER_WINDING_H
#define GRABEN_WATER_WINDING_H

#include "water/course.h"
#include "water/ink.h"

/* Redraws the trees in `ink`, which is tidy and has its distances in `course_m`. Heads, mouths,
 * junctions and what lies in or beside a lake stay put, and no bend touches water or another line.
 * It leaves `course_m` 0. */
Status winding_redraw(const Drawing *drawing, Ink *ink, float *course_m);

#endif
