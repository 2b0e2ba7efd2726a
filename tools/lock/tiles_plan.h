/* Which samples a new lock keeps, and how they are split up. */
#ifndef GRABEN_LOCK_TILES_PLAN_H
#define GRABEN_LOCK_TILES_PLAN_H

#include "tile/keep/keep.h"

/* The blocks (of Frame) that hold all that is kept of a lattice, sheet by sheet. It dies if there
 * would be too much detail. */
List plan_blocks(const KeptTiles *kept, bool is_detail, const Frame *lattice);

/* The frame round the blocks from `first` that share its sheet with no gap, and end at `*end`. */
Frame plan_sheet(const Frame *lattice, const List *blocks, int64_t first, int64_t *end);

#endif
