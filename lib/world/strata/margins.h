/* How far layered ground lies from its edges, where its beds fade and its scarps have retreated. */
#ifndef GRABEN_WORLD_STRATA_MARGINS_H
#define GRABEN_WORLD_STRATA_MARGINS_H

#include "base/memory.h"
#include "world/strata/beds.h"
#include "world/strata/structure.h"

/* Lengths are in the units of beds_unit_cells. */
#define RETREAT_LENGTH                                                                             \
    30.0                /* how far scarps have left the class's edge, were no tableland left       \
                         */
#define FADE_LENGTH 1.2 /* of the contrast, at that edge */
#define INTERIOR_RETREATS 6.0F /* nearer the edge than this, lowlands open less and less */

enum { FARTHEST_CELLS = 4096 };

static inline int class_at(const StrataData *data, int64_t cell) {
    return data->land && !data->land[cell] ? -1 : data->classes ? data->classes[cell] : 0;
}

static inline double cells_of(const Frame *frame, const Structure *own, double units) {
    return units *
           beds_unit_cells((float)own->thickness_m, (float)own->contrast, (float)frame->cell_m);
}

static inline float retreat_cells(const Frame *frame, const Structure *own) {
    return (float)fmin(cells_of(frame, own, RETREAT_LENGTH * (1 - own->tableland)), FARTHEST_CELLS);
}

static inline float fade_cells(const Frame *frame, const Structure *own) {
    return (float)clamp_d(cells_of(frame, own, FADE_LENGTH), 2, FARTHEST_CELLS);
}

/* Whether the beds of one go on into the other. */
bool structures_are_alike(const Structure *a, const Structure *b);

/* Finds each cell's distance from the edge of its class, and from an edge with low ground beyond.
 */
Status margins_measure(const StrataData *data, Pool *pool, float *inside_cells,
                       float *behind_cells);

#endif
