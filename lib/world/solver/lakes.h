/* Lakes. They count as land: the solver finds the level of each, and then digs its bed. */
#ifndef GRABEN_WORLD_SOLVER_LAKES_H
#define GRABEN_WORLD_SOLVER_LAKES_H

#include "flow/lake.h"
#include "world/solver/level.h"

/* Each lake's bed rises this much less than the ground would, so that it stays all but level. */
#define LAKE_UPLIFT_SHARE 0.002F

/* Whether a cell is under a lake that spills. */
static inline bool level_is_lake(const Level *level, int64_t cell) {
    return level->lake && level->lattice.kind[cell] & CELL_FREE && level->lake[cell] > 0.5F;
}

/* Makes each lake that spills drain through its lowest shore alone, and raises any shore of a
 * closed lake that is under its water. It spoils `work`. */
Status level_settle_lakes(Level *level);

/* That, with the drawn rivers carved, and then a last routing. */
Status level_settle_waters(Level *level);

/* The lakes of one kind in a map, each as the runs of its cells. */
Status lakes_find(const SolveData *data, int kind, Pool *pool, Landmasses *lakes);

/* Likewise the closed ones, each joined with the drawn rivers that end in it; and of those, the one
 * that holds a lake, or the lake itself if it has no river. */
Status lakes_find_with_rivers(const SolveData *data, Pool *pool, Landmasses *waters);
const Landmass *lake_among(const Landmasses *waters, const Landmass *lake);

/* The height at which a lake would spill from the ground `height_m`. */
float lake_spill_m(const Frame *frame, const Landmass *lake, const float *height_m);

/* The level that the author gave a closed lake. */
float lake_given_level_m(const SolveData *data, const Landmass *lake);

/* Adds to `grade` the slope that takes the ground `step_m` up or down to the shore of `water`: a
 * closed lake, alone or with its drawn rivers. Fails if the sea is too near for that. */
Status lake_add_grade(const SolveData *data, const Landmass *lake, const Landmass *water,
                      float step_m, float *grade);

/* Gives a lake its level and lowers the solved heights under it to a bed. */
Status lake_dig(const SolveData *data, const Landmass *lake, float level_m);

#endif
