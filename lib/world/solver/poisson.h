/* The elliptic equation that creep leads to. */
#ifndef GRABEN_WORLD_SOLVER_POISSON_H
#define GRABEN_WORLD_SOLVER_POISSON_H

#include "flow/lattice.h"

/* sink x + sum over the four faces of g (x - x') = source, on the free cells, with x = 0 at
 * outlets. A face's g is the larger of its two cells' conductances, and 0 against a wall, whose
 * conductance is negative. An outlet's is 0, and a free cell's is above 0. */
typedef struct {
    const Lattice *lattice;
    const float *conductance, *source;
    const float *sink; /* or NULL for 1 */
    float *x;          /* starts as a guess, which is 0 at outlets */
    float *spare;
} Poisson;

/* Multiplies the error by about `shrink`. `reach_cells` is how far a disturbance spreads before the
 * sinks take it: the root of conductance over sink. Too low a guess only leaves more error. */
void poisson_solve(const Poisson *problem, double reach_cells, double shrink);

#endif
