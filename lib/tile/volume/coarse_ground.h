/* The ground that caves and dungeons are planned under. It is the world's coarse grid and not a
 * tile's, so that every tile makes the same plan. */
#ifndef GRABEN_TILE_VOLUME_COARSE_GROUND_H
#define GRABEN_TILE_VOLUME_COARSE_GROUND_H

#include "base/hash.h"
#include "base/vector.h"
#include "grid/extent.h"
#include "grid/grid.h"

typedef struct {
    Frame frame;
    const float *height_m;
    const Layer *rock, *land, *water, *exposure; /* each may be NULL */
    bool soluble[256];                           /* by the value of `rock` */
} CoarseGround;

/* NaN off the grid, so a test that must hold there fails. */
double coarse_height_m(const CoarseGround *coarse, Vec2 at);

/* A layer's nearest sample, or `otherwise` for NULL. */
float coarse_value(const CoarseGround *coarse, const Layer *layer, Vec2 at, float otherwise);

bool coarse_is_sea(const CoarseGround *coarse, Vec2 at);
bool coarse_is_soluble(const CoarseGround *coarse, Vec2 at);

/* The direction, of sixteen, in which the ground `reach_m` away is highest; or lowest, for a
 * `sign` of -1. */
Vec2 coarse_toward(const CoarseGround *coarse, Vec2 at, double reach_m, int sign);

/* The next of a stream of numbers from `low` up to `high`. C leaves the order of operands open, so
 * roll at most once in an expression. */
static inline double dice_roll(uint32_t *dice, double low, double high) {
    return low + (high - low) * hash_unit(hash_mix(*dice += 0x9e3779b9U));
}

#endif
