/* The ground beside a guide line, on a lattice that is fixed in the world. */
#ifndef GRABEN_WORLD_SETTLE_CORRIDOR_H
#define GRABEN_WORLD_SETTLE_CORRIDOR_H

#include "grid/local.h"
#include "world/settle/route.h"

/* The closed rim, as wide as the longest move. */
enum { CORRIDOR_RIM = 3 };

/* Rows run north. */
typedef struct {
    Local local;                    /* on a sphere, the chart that it and its lines lie on */
    double step_m, west_m, south_m; /* the place of node 0 */
    int64_t width, height;
    float *height_m;
    float *toll; /* the cost of a metre on the level; 0 where a road may not go */
} Corridor;

Status corridor_make(const Route *route, const Local *local, const Line *guide, Pool *pool,
                     Corridor *corridor);

static inline Vec3 corridor_place(const Corridor *corridor, int64_t node) {
    const int64_t row = node / corridor->width;
    return (Vec3){.x = corridor->west_m + (double)(node % corridor->width) * corridor->step_m,
                  .y = corridor->south_m + (double)row * corridor->step_m};
}

/* Moves a line's inner points off the lattice, to where the road costs least and bends evenly. */
void corridor_relax(const Corridor *corridor, const Route *route, Line *line);

#endif
