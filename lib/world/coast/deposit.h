/* Building new land out into the sea, for beaches and deltas alike. */
#ifndef GRABEN_WORLD_COAST_DEPOSIT_H
#define GRABEN_WORLD_COAST_DEPOSIT_H

#include "world/coast/shore.h"

#define BERM_M 2.0F        /* the highest that waves and floods pile sediment */
#define MOST_OF_WATER 0.3F /* of its width that new land may take, so that straits stay open */

#define FLANK_SLOTS 2.2F /* of shore on each side of a delta, for each cell of its length */

/* The union of some discs becomes land, with a front that steepens until it meets the floor. */
typedef struct {
    Disc *discs;
    int64_t count;
    float front;          /* its width, in cells */
    const Fractal *noise; /* of the outline, or NULL */
    float noise_cells;
    List covered;
} Deposit;

/* Raises the floor and makes the land, as NEW_LAND. It shrinks the discs if they would hold more
 * than the budget has left. */
Status deposit_lay(Shore *shore, Deposit *deposit);

/* Blends the new land, but for distributaries, into the old, and lowers it where it must so that
 * both drain. */
Status deposit_drain(const Shore *shore, const Deposit *deposit);

/* Adds to the sediment layer, makes the new land LAND, frees the list and returns the volume. */
double deposit_finish(const Shore *shore, Deposit *deposit);

/* The height for the next cell down from `above_m`, on an even fall to a sea `steps` beyond it. */
static inline float fall_toward_sea(float above_m, int64_t steps) {
    return above_m * min_f((float)steps / (float)(steps + 1), 1 - 0x1p-16F);
}

/* At `offset` from a slot's cell; 0 on land and off the map. */
static inline float depth_near_m(const Shore *shore, int64_t slot, Vec2f offset) {
    const int64_t cell = cell_near(&shore->line, shore->line.slots[slot], offset);
    return cell < 0 || shore->data->land[cell] ? 0 : -shore->data->height_m[cell];
}

#endif
