/* The rates that a world was solved from, in brief: their means over blocks of cells. They are
 * compared with a tolerance, so that a difference of rounding is no edit. */
#ifndef GRABEN_WORLD_MEET_DIGEST_H
#define GRABEN_WORLD_MEET_DIGEST_H

#include "grid/grid.h"
#include "world/solver/solve.h"

typedef struct {
    SolveData solved;
    const float *painted_mm_yr; /* the uplift before any fit, which a small edit moves everywhere */
} SolvedFrom;

/* Gives a zeroed grid a frame that suits the rates', unless it has one, and then its layers. */
Status digest_make(const SolvedFrom *rates, Grid *digest);

enum { DIFFERS_IN_RATES = 1, DIFFERS_IN_LAKE = 2, DIFFERS_IN_COURSE = 4 };

/* For each block, how it differs. If they are of worlds with other cells, far less counts. */
Status digest_compare(const Grid *old, const Grid *now, bool is_regridded, uint8_t *differences);

#endif
