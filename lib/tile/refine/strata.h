/* The beds of the rock, as a function of world position and height.
 *
 * The pile is a stack of cycles of uneven thickness, each a soft bed under a cap, and it is gently
 * folded. To look into it, add the fold at a place to a height there, and give that to strata_bed.
 * The seed and the thickness are those of `erode`. */
#ifndef GRABEN_TILE_REFINE_STRATA_H
#define GRABEN_TILE_REFINE_STRATA_H

#include "base/hash.h"
#include "tile/refine/strip.h"

#define STRATA_USUAL_M 22.0
#define STRATA_CAP_SHARE 0.25F

typedef struct {
    Noise folds[2];
    float cycle_m;
    uint32_t seed;
} Strata;

typedef struct {
    int32_t cycle;     /* counts upward */
    float within;      /* from 0 at the cycle's foot to 1 at its top */
    float thickness_m; /* of the cycle */
    float strength;    /* of its cap, from 0 to 1 */
} Bed;

Strata strata_make(const Frame *frame, int64_t seed, double cycle_m);

/* The fold, in metres, at `count` samples from (x, y) of `frame` eastward. */
void strata_fold_row(const Strata *strata, const Frame *frame, int64_t x, int64_t y, int64_t count,
                     float *fold_m);

/* How far the foot of a cycle lies above its even place, in cycles. */
SIMD_INLINE float strata_offset(const Strata *strata, int32_t cycle) {
    return 0.7F * hash_unit(hash_mix(strata->seed + (uint32_t)cycle * 0x9e3779b9U));
}

SIMD_INLINE Bed strata_bed(const Strata *strata, float folded_height_m) {
    const float level = tamed(folded_height_m / strata->cycle_m);
    const int32_t whole = floor_i32(level);
    const int32_t cycle = floor_i32(level - strata_offset(strata, whole));
    const float foot = strata_offset(strata, cycle), top = 1 + strata_offset(strata, cycle + 1);
    return (Bed){cycle, (level - (float)cycle - foot) / (top - foot),
                 (top - foot) * strata->cycle_m, hash_unit(hash_along(~strata->seed, cycle))};
}

SIMD_INLINE bool strata_is_cap(Bed bed) {
    return bed.within >= 1 - STRATA_CAP_SHARE;
}

#endif
