/* Drawn rivers near a lock. Another seed, or another graben, winds the same line another way. */
#ifndef GRABEN_WORLD_MEET_COURSES_H
#define GRABEN_WORLD_MEET_COURSES_H

#include "world/meet/kept.h"

/* Bends each course that runs within a collar's width of a kept one onto that, wholly in the lock
 * and less and less over its collar. `course_m` is the layer of graben course. */
Status courses_follow_kept(const Frame *map, const Kept *kept, float *course_m);

#endif
