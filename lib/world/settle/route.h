/* The line of one road: the least costly way along a corridor, made smooth. */
#ifndef GRABEN_WORLD_SETTLE_ROUTE_H
#define GRABEN_WORLD_SETTLE_ROUTE_H

#include "world/settle/terrain.h"

typedef struct {
    const Terrain *ground;
    const Overlay *overlay; /* for its pads, which a road must meet at their level */
    const bool *not_class;  /* or NULL */
    double grade;
    double reach_m; /* the corridor's half width */
    double stray_m; /* this far from the guide a metre costs double; infinite for no pull */
} Route;

/* The lattice that roads are sought on. Their points are half as far apart. */
static inline double route_step_m(const Terrain *ground) {
    return fmax(8, ground->frame->cell_m / 2);
}

/* What a metre costs for the slope across it, which takes earthworks: 1 on level ground. */
static inline float route_slope_toll(float slope) {
    return 1 + slope * (1.5F + 3 * slope);
}

/* What a metre more costs for going `steepness` times the greatest grade up or down. Going past the
 * grade means a cutting, and costs more than the length that switchbacks would add. */
static inline float route_climb_toll(float steepness) {
    return 2 * steepness * steepness + 30 * max_f(steepness - 0.75F, 0);
}

/* Gives a line from one end of the guide to the other, or an empty one if there is no way. */
Status route_road(const Route *route, const Line *guide, Line *road);

#endif
