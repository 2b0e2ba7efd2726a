/* One crater, in a window of its own. */
#ifndef GRABEN_WORLD_GEOLOGY_IMPACT_H
#define GRABEN_WORLD_GEOLOGY_IMPACT_H

#include "grid/cells.h"
#include "world/geology/craters.h"

enum { IMPACT_MARGIN = 2 }; /* cells of a window beyond the crater's reach */

typedef struct {
    const CraterOptions *options;
    const Frame *frame;
    const uint8_t *land;
    bool has_sea;
    float *height;
} Target;

typedef struct {
    Frame window; /* a world of its own, which does not wrap; on a sphere, a chart */
    uint32_t seed;
    float radius_cells;
    float wear;    /* 0 when fresh, 1/2 after a half-life, and 1 in the end */
    float floor_m; /* of the fresh crater */
    uint8_t *land; /* 0 for no-data too */
    float *radii;  /* from the centre; 1 on the rim's crest, which is not quite round */
    float *inland; /* from 0 at a shore to 1 well away from one */
    float *before, *after;
    Pool pool;
} Impact;

static inline Vec3 crater_point(const Frame *frame, const Crater *crater) {
    return point_from_world(frame, (Vec3){crater->x_m, crater->y_m, 0});
}

/* A larger crater takes longer to wear away. */
static inline double crater_half_life_myr(const CraterOptions *options, double diameter_m) {
    return options->half_life_myr * sqrt(diameter_m / options->complex_m);
}

Status impact_strike(const Target *target, const Crater *crater, CraterReport *report);

/* Erodes the fresh crater in `after`. */
Status impact_wear(Impact *impact);

#endif
