/* A steady solve beside ground that is kept. Kept cells pass their water on at their own heights.
 * The rivers that leave them are held low enough to drain them, the rates near them are fitted so
 * that the new ground arrives at about their height, and what is left is blended away. Both sides
 * have the same valleys by then, so the blend blurs nothing. */
#ifndef GRABEN_WORLD_SOLVER_GUIDE_H
#define GRABEN_WORLD_SOLVER_GUIDE_H

#include "world/solver/level.h"

/* log2 of the factor on the rates, at nodes over a landmass's box. Starts as {0}. */
typedef struct {
    Frame frame;
    float *factor, *step, *weight, *sum, *total; /* the last three are scratch */
    Pool pool;
} Refit;

static inline bool level_is_held(const Level *level, int64_t cell) {
    return level->guide[cell].loose == 0;
}

/* Gives the finest level its guide, and a coarser one that of the level below. */
Status guide_load(Level *level);
Status guide_coarsen(const Level *fine, Level *coarse);

/* The depth at which to start: the coarsest that any cell's guide is good for. */
int guide_first_depth(const Level *finest);

/* Lays the guide over a level's first surface, and refits its rates as far as is known. */
Status guide_start(Level *level, Refit *refit);

/* Puts the guide's outlets at their heights. */
void guide_pin_outlets(Level *level);

/* level_route, having cut a way out of each hollow that would flood guided ground. With `all`, that
 * is any which this level starts from, and not only that near kept ground. */
Status guide_route(Level *level, bool all, Links *links);

/* surface_update_slopes, from the law's own last slopes, whatever has been done to `work` since. */
Status guide_update_slopes(Level *level, float weight, float bank_share);

/* Scales down the slopes of each river that would otherwise rise above kept ground which it drains.
 */
Status guide_cap_slopes(Level *level);

/* surface_integrate, with the kept cells at their own heights. */
void guide_integrate(Level *level);

/* Moves the rates toward those that give the guide's heights. */
Status refit_step(Level *level, Refit *refit);
Status refit_begin(Level *level, Refit *refit);

/* Mixes the guide into the heights, by each cell's share. */
void guide_blend(Level *level);

/* Before a level is refined, puts back a guide that leads, if that has no finer cells. */
void guide_return(Level *level);

/* Notes in the problem's report the kept cell that lies deepest under water. */
void guide_report_flooding(const Level *level);

#endif
