/* Bends for drawn rivers, between the points that the author gave. */
#ifndef GRABEN_WORLD_COURSES_WINDING_H
#define GRABEN_WORLD_COURSES_WINDING_H

#include "field/skeleton.h"
#include "world/courses/course.h"

/* Redraws the trees in `skeleton`, which is tidy and has its distances in `course_m`. Heads,
 * mouths, junctions and what lies in or beside a lake stay put, and no bend touches water or
 * another line. It leaves `course_m` 0. */
Status winding_redraw(const Drawing *drawing, Skeleton *skeleton, float *course_m);

#endif
