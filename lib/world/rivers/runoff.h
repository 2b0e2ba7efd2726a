/* The water balance of a drainage, while it is gathered. */
#ifndef GRABEN_WORLD_RIVERS_RUNOFF_H
#define GRABEN_WORLD_RIVERS_RUNOFF_H

#include "world/rivers/drainage.h"

/* Gives each cell its own flow. With a balance, it also marks every pond that has an exit as a
 * lake, within which flows may be below 0. */
Status runoff_load(Drainage *d);

/* With a balance: settles a cell's flow, once it has all that comes from above, and returns what
 * goes on to `next`. */
float runoff_pass_on(const Drainage *d, int64_t cell, int64_t next);

#endif
