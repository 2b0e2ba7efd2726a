/* The shelf, the slope and the abyss. They are smooth, so a large world has them on fewer cells. */
#ifndef GRABEN_WORLD_COAST_SHELF_H
#define GRABEN_WORLD_COAST_SHELF_H

#include "world/coast/shore.h"

/* Both fields are above 0 everywhere, on land too, and their ratio at the shore is its gradient. */
typedef struct {
    Frame frame;
    float *depth_m;
    float *offshore; /* the distance from land, in this frame's cells */
} Shelf;

Status shelf_make(const Shore *shore, Pool *pool, Shelf *shelf);

#endif
