/* The ground that caves and dungeons are planned under. It is the world's coarse grid and not a
 * tile's, so that every tile makes the same plan. */
#ifndef GRABEN_TILE_VOLUME_COARSE_GROUND_H
#define GRABEN_TILE_VOLUME_COARSE_GROUND_H

#include "base/hash.h"
#include "grid/extent.h"
#include "grid/grid.h"

/* A place in world metres, or a direction. */
typedef struct {
    double east, north;
} Bearing;

typedef struct {
    Frame frame;
    const float *height_m;
    const Layer *rock, *land, *water, *exposure; /* each may be NULL */
    bool soluble[256];                           /* by the value of `rock` */
} CoarseGround;

/* NaN off the grid, so a test that must hold there fails. */
double coarse_height_m(const CoarseGround *coarse, Bearing at);

/* A layer's nearest sample, or `otherwise` for NULL. */
float coarse_value(const CoarseGround *coarse, const Layer *layer, Bearing at, float otherwise);

bool coarse_is_sea(const CoarseGround *coarse, Bearing at);
bool coarse_is_soluble(const CoarseGround *coarse, Bearing at);

/* The direction, of sixteen, in which the ground `reach_m` away is highest; or lowest, for a
 * `sign` of -1. */
Bearing coarse_toward(const CoarseGround *coarse, Bearing at, double reach_m, int sign);

static inline Bearing bearing_on(Bearing from, Bearing way, double by) {
    return (Bearing){from.east + way.east * by, from.north + way.north * by};
}

/* Turns anticlockwise by the angle that `turn` makes with the east. */
static inline Bearing bearing_turned(Bearing way, Bearing turn) {
    return (Bearing){way.east * turn.east - way.north * turn.north,
                     way.east * turn.north + way.north * turn.east};
}

static inline double bearing_distance(Bearing a, Bearing b) {
    return sqrt((a.east - b.east) * (a.east - b.east) + (a.north - b.north) * (a.north - b.north));
}

static inline Bearing bearing_toward(Bearing from, Bearing to) {
    const double distance = fmax(bearing_distance(from, to), 1e-9);
    return (Bearing){(to.east - from.east) / distance, (to.north - from.north) / distance};
}

/* The next of a stream of numbers from `low` up to `high`. C leaves the order of operands open, so
 * roll at most once in an expression. */
static inline double dice_roll(uint32_t *dice, double low, double high) {
    return low + (high - low) * hash_unit(hash_mix(*dice += 0x9e3779b9U));
}

#endif
