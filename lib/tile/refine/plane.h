/* Small filters over a plane of floats. Each gives a cell the same bits wherever the plane starts,
 * which running sums would not. Within its reach of the plane's edges a result is finite, but of no
 * use. */
#ifndef GRABEN_TILE_REFINE_PLANE_H
#define GRABEN_TILE_REFINE_PLANE_H

#include <stdint.h>

typedef struct {
    int64_t width, height;
    float *scratch; /* as large as the plane */
} Plane;

#define PLANE_BLUR 0.25F

/* Three taps each way, `step` apart: each neighbour weighs `side`. Reaches `step`. */
void plane_filter(const Plane *plane, float *values, float side, int64_t step);

/* Blurs by steps that double, up to `widest`: to a deviation of about 0.8 of that. */
void plane_blur(const Plane *plane, float *values, int64_t widest);

static inline int64_t plane_blur_reach(int64_t widest) {
    return 2 * widest - 1;
}

/* The widest step of a blur whose deviation is nearest to so many cells. */
int64_t plane_blur_step(double deviation_cells);

#endif
