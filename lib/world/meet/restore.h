/* A lock's layers, put back into the finished world's. */
#ifndef GRABEN_WORLD_MEET_RESTORE_H
#define GRABEN_WORLD_MEET_RESTORE_H

#include "world/meet/kept.h"

/* Changes every layer of `grid` in place, and may add to their labels from its pool. If it has
 * `height` it needs `land`, and `solved` is the ground that its coast was shaped from. With no
 * `solved` it leaves the collar alone. `overruled` counts the held cells whose class it changed. */
Status restore(const Kept *kept, const Solved *solved, Grid *grid, int64_t *overruled);

#endif
