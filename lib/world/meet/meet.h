/* The ground round locks, solved to meet them. graben-meet(1) describes the method. */
#ifndef GRABEN_WORLD_MEET_MEET_H
#define GRABEN_WORLD_MEET_MEET_H

#include "world/meet/kept.h"

/* `ground` is the world as it would be with no locks, and is changed in place. A failure names the
 * lock, the place and the cause. */
Status meet(const SolveOptions *options, const SolveData *rates, const Kept *kept, int64_t count,
            Solved ground, ReworkReport *report);

/* Whether the ground has all that a lock holds. */
bool meet_is_met(const Frame *map, const Solved *ground, const Kept *kept);

/* Lays a lock's ground and its collar over a rework's, and lets the collar guide it. `weights` is
 * over the map, and tells each lock of those before. */
Status meet_lay_kept(Rework *rework, const Kept *kept, float *weights);

/* Each fails if the world as it now is leaves no way to meet the lock. */
Status meet_check_shore(const Rework *rework, const Kept *kept);
Status meet_check_courses(const Rework *rework, const Kept *kept);

#endif
