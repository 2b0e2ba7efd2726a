/* How values on the waterline reach the cells near it. Each slot puts down a disc, and a cell
 * learns how far inside their union it is. That field is continuous, so unlike the nearest slot's
 * value it draws no streaks normal to the shore. */
#ifndef GRABEN_WORLD_COAST_DISCS_H
#define GRABEN_WORLD_COAST_DISCS_H

#include "world/coast/waterline.h"

typedef struct {
    Slot slot;
    Vec2f offset; /* of its centre, from that of the slot's cell */
    float radius; /* in cells; it may be negative */
} Disc;

typedef struct {
    int64_t cell;
    float inside; /* the greatest radius less distance, in cells */
    float old_m;  /* for the caller */
} Covered;

/* Appends the cells that are less than `reach` outside the union to a List of Covered, in their
 * order in the grid. It leaves out those where `skip`, if given, is not 0. */
Status discs_cover(const Tangents *tangents, const Disc *discs, int64_t count, float reach,
                   const uint8_t *skip, List *covered);

#endif
