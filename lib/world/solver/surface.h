/* The steady solver's steps that shape heights. */
#ifndef GRABEN_WORLD_SOLVER_SURFACE_H
#define GRABEN_WORLD_SOLVER_SURFACE_H

#include "world/solver/level.h"

/* Moves the slopes in `work` by `weight` of the way to what the law asks for the present flow. */
void surface_update_slopes(Level *level, float weight, float bank_share);

/* Rebuilds the heights from the outlets up, along the present network. */
void surface_integrate(Level *level);
Climber *surface_climber(const Level *level); /* its step, whose context is the level */

/* Lets each cell drop to what any neighbour allows. That moves divides, which would otherwise
 * stand as cliffs, by a cell in each pass. It stops early once none is left, and spoils the flow.
 */
Status surface_lower(Level *level, int64_t passes);

/* Rounds off the creases of the grid, while all still drains. */
void surface_smooth(Level *level, float strength);

/* A first guess from a solved coarser level. */
void surface_refine(Level *level, const Level *coarse);

#endif
