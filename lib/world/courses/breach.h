/* Drawn rivers keep their way through what is laid on them after the solve. */
#ifndef GRABEN_WORLD_COURSES_BREACH_H
#define GRABEN_WORLD_COURSES_BREACH_H

#include "grid/frame.h"

/* Wherever `height_m` has risen above `before_m` near a drawn river, cuts a valley down through
 * that deposit to the river's old bed. */
Status breach_deposits(const Frame *frame, const float *course_m, const float *before_m,
                       float *height_m);

#endif
