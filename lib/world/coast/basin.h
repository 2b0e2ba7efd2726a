/* The open sea's floor, before any shelf is built out over it. It is on the shelf's nodes. */
#ifndef GRABEN_WORLD_COAST_BASIN_H
#define GRABEN_WORLD_COAST_BASIN_H

#include "world/coast/shore.h"

typedef struct {
    const Shore *shore;
    const Frame *frame;
    Tangents tangents;
    float margin;    /* in nodes */
    float scale;     /* of its slopes and hills: that, but it stops growing sooner */
    float largeness; /* 0 for a miniature sea, and 1 for one whose slopes have their real size */
    const uint8_t *land;    /* 1 where there is any */
    const float *sea;       /* the same */
    const float *offshore;  /* the distance from land */
    const float *gullies;   /* noise */
    const float *painted_m; /* at sea */
    float *depth_m;         /* it starts as that, a little blurred and carried on under the land */
} Basin;

/* Near the lesser of two positive numbers, and never above it. */
SIMD_INLINE float soft_min(float a, float b) {
    const float ratio = min_f(a, b) / max_f(a, b), square = ratio * ratio;
    return min_f(a, b) / sqrtf(sqrtf(1 + square * square));
}

/* The gullies' noise, drawn out along the way that `distance` grows, about where it is `middle`. */
float basin_gully_at(const Basin *basin, const float *distance, float middle, int64_t x, int64_t y);

/* The mean nearby of `values`, which are 0 wherever `weights` is. It overwrites the weights. Where
 * they come to less than `prior_weight`, the mean tends to `prior`. */
Status basin_spread(const Frame *frame, float *values, float *weights, double sigma, float prior,
                    float prior_weight);

/* Turns each step between painted depths into a slope. */
Status basin_grade(const Basin *basin);

/* Adds swells, hills and seamounts, and the plates' ridges and trenches. */
Status basin_relieve(const Basin *basin);

#endif
