/* Where the lines of reaches cross one another, or themselves. */
#ifndef GRABEN_WORLD_RIVERS_CROSSINGS_H
#define GRABEN_WORLD_RIVERS_CROSSINGS_H

#include "mosaic/water/waters.h"
#include "world/rivers/ground.h"

#define JOIN_CELLS 0.02 /* two ends this close are one point */

typedef struct {
    WaterVertex at;
    int32_t ids[2];
} Crossing;

/* Appends each Crossing. Lines may touch within `join_cells` of a point where both have an end. */
Status crossings_find(const Frame *frame, const Waters *waters, double join_cells, List *crossings);

#endif
