/* The ground that is being dissected, at one cell size. Heights count from the base level. */
#ifndef GRABEN_WORLD_DISSECT_TIER_H
#define GRABEN_WORLD_DISSECT_TIER_H

#include "world/dissect/dissect.h"

typedef struct {
    Frame frame;
    uint8_t *land;
    float *shape_m;                /* the masses to keep */
    float *erodibility, *course_m; /* each may be NULL */
    float *height_m, *uplift_mm_yr;
    Pool pool;
} Tier;

static inline float *tier_field(Tier *tier) {
    return POOL_ARRAY(&tier->pool, float, frame_cells(&tier->frame));
}

/* Each gives `data` its heights alone: of a map that is no sphere, or of a whole one. */
Status dissect_flat(const DissectOptions *options, const DissectData *data, float base_m);
Status dissect_globe(const DissectOptions *options, const DissectData *data);

/* The mean of the land's values round each cell, in place. */
Status blur_on_land(const Frame *frame, const uint8_t *land, double sigma_m, float *values);

typedef struct {
    float value, relief; /* the second is the range of the four cells round the point */
} ValleySample;

/* At a point in cells from the first cell's centre. It is taken from two triangles that meet along
 * the lower diagonal, which leaves a diagonal valley undammed. */
ValleySample sample_valleys(const Frame *frame, const float *values, double x, double y);

/* Softens the shape, the more so with more erosion. */
Status tier_slump(const DissectOptions *options, Tier *tier);

/* The same ground on `width` columns, with no heights or uplift yet. */
Status tier_coarsen(const Tier *fine, int64_t width, Tier *coarse);

/* A first surface, of which only the drainage matters. `coarse` is NULL on the first tier. */
Status tier_start(const DissectOptions *options, const Tier *coarse, Tier *tier);

/* Solves it, and fits its uplift. `finest_m` is the size of the last tier's cells. */
Status tier_solve(const DissectOptions *options, double finest_m, bool is_last, Tier *tier);

/* Adds `rise_m` to the land, and then raises whatever would no longer drain as it did. */
Status tier_tilt(const uint8_t *outlets, const float *rise_m, Tier *tier);

/* Cuts the solved heights down to the shape, where they stand too far above it. */
void tier_trim(const DissectOptions *options, const Tier *tier);

#endif
