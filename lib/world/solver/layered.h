/* What beds of differing strength do to a solve. The slopes in `work` stay those of the pile as a
 * whole, and each bed takes its own multiple of them as the heights climb through it. */
#ifndef GRABEN_WORLD_SOLVER_LAYERED_H
#define GRABEN_WORLD_SOLVER_LAYERED_H

#include "world/solver/level.h"

/* Gives the finest level the problem's beds, if its landmass has any, and a coarser level those. */
Status layered_load(Level *level);
Status layered_coarsen(const Level *fine, Level *coarse);

/* eikonal_height, where the pile as a whole rises by `rise`. It is solved in reach, so that a cliff
 * lies anywhere within its cell and runs in any direction. Only the two lowest neighbours count. */
SIMD_INLINE float layered_height(const float z[NEIGHBOURS], float rise, float top_m,
                                 float thickness_m, float contrast) {
    float straight = WALL_HEIGHT, beside = WALL_HEIGHT, diagonal = WALL_HEIGHT;
    UNROLLED
    for (int k = 0; k < NEIGHBOURS; k += 2) {
        beside = z[k] < straight ? lower_diagonal(z, k) : beside;
        straight = min_f(straight, z[k]);
        diagonal = min_f(diagonal, z[k + 1]);
    }
    const PileAt pile = pile_at(top_m, thickness_m, min_f(straight, diagonal));
    const float run = rise * (1 / pile_mean_slope()), from = pile_reach_m(pile, straight);
    const float corner = pile_reach_m(pile, diagonal);
    const float across = clamp_f(beside == diagonal ? from - corner : 0, 0, run * SQRT_HALF_F);
    const float reach = min_f(from + sqrtf(run * run - across * across), corner + run * SQRT2_F);
    const float even = eikonal_height(z, rise), bedded = pile_height_m(pile, reach);
    return contrast > 0 ? beds_mix(min_f(straight, diagonal), even, bedded, top_m, contrast) : even;
}

/* Steepens the law's slopes for a piece to those of a wall, where tableland has too little water
 * to wear it any gentler. */
void layered_raise_scarps(const Level *level, const WearPiece *piece, float *slopes);

/* For a step in time: scales the efficiencies in `work`, and the slope limits if there are any, by
 * the beds that outcrop. Those rise by `uplift` a year, and lie as given `years_left` from now. */
void layered_resist(const Level *level, const WearPiece *piece, const float *uplift,
                    float years_left, float *inverse_critical);

/* Fails where a landmass has beds that make no sense. */
Status layered_check(const SolveData *data, const Landmass *mass);

#endif
