/* Weathering, talus and running water, with the same bytes in every window: each step reads only a
 * fixed distance, so a sample depends only on those within erode_reach of it. */
#ifndef GRABEN_TILE_ERODE_ERODE_H
#define GRABEN_TILE_ERODE_ERODE_H

#include "tile/refine/core.h"

enum { ERODE_USUAL_ROUNDS = 10, ERODE_MAX_ROUNDS = 64 };

typedef struct {
    int64_t seed, rounds;
    double strength, ledges, gullies; /* multipliers */
    double strata_m, repose_deg;
} ErodeOptions;

/* All but the heights may be NULL. Ground under water, and beside a hole, never erodes. */
typedef struct {
    const Frame *frame;
    CoreBox window; /* beyond the frame, the ground goes round the seam or keeps its slope */
    const float *height_m, *water_m;
    const uint8_t *land, *hardness, *calm;
    const uint8_t *bare, *mantle, *debris, *inflow; /* from tile, as in ReliefLayers */
    const float *strata_m,
        *tilt_m; /* the beds' thickness where it is above 0, and how far they sank */
    /* Shores that tile made lose their spikes too, wet or calm, except where `protect` is 255. This
     * needs water_m, land and calm. */
    bool mends_shores;
    const uint8_t *protect;
} ErodeInput;

/* Volumes are of the window. */
typedef struct {
    float *height_m, *flow_m2, *wear_m, *deposit_m, *soil_m;
    uint8_t *hardness;
    float *water_m; /* this and the next only with mends_shores */
    uint8_t *land;
    double worn_m3, laid_m3;
} Eroded;

/* The margin that so many rounds need after tile. */
int64_t erode_reach(int64_t rounds);

/* The margin that any input needs. */
int64_t erode_reach_of(const ErodeInput *input, const ErodeOptions *options);

/* The results are taken from `pool`, once the room that the work needs has been given back. */
Status erode(const ErodeInput *input, const ErodeOptions *options, Pool *pool, Eroded *result);

#endif
