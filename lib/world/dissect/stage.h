/* The ground that is being dissected, at one cell size. Heights count from the base level. */
#ifndef GRABEN_WORLD_DISSECT_STAGE_H
#define GRABEN_WORLD_DISSECT_STAGE_H

#include "world/dissect/dissect.h"

typedef struct {
    Frame frame;
    uint8_t *land;
    float *shape_m;                /* the masses to keep */
    float *erodibility, *course_m; /* each may be NULL */
    float *height_m, *uplift_mm_yr;
    Pool pool;
} Stage;

static inline float *stage_field(Stage *stage) {
    return POOL_ARRAY(&stage->pool, float, frame_cells(&stage->frame));
}

/* The mean of the land's values round each cell, in place. */
Status blur_on_land(const Frame *frame, const uint8_t *land, double sigma_m, float *values);

typedef struct {
    float value, relief; /* the second is the range of the four cells round the point */
} Sample;

/* At a point in cells from the first cell's centre. It is taken from two triangles that meet along
 * the lower diagonal, which leaves a diagonal valley undammed. */
Sample sample_valleys(const Frame *frame, const float *values, double x, double y);

/* Softens the shape, the more so with more erosion. */
Status stage_slump(const DissectOptions *options, Stage *stage);

/* The same ground on `width` columns, with no heights or uplift yet. */
Status stage_coarsen(const Stage *fine, int64_t width, Stage *coarse);

/* A first surface, of which only the drainage matters. `coarse` is NULL on the first stage. */
Status stage_start(const DissectOptions *options, const Stage *coarse, Stage *stage);

/* Solves it, and fits its uplift. `finest_m` is the size of the last stage's cells. */
Status stage_solve(const DissectOptions *options, double finest_m, bool is_last, Stage *stage);

/* Adds `rise_m` to the land, and then raises whatever would no longer drain as it did. */
Status stage_tilt(const uint8_t *outlets, const float *rise_m, Stage *stage);

/* Cuts the solved heights down to the shape, where they stand too far above it. */
void stage_trim(const DissectOptions *options, const Stage *stage);

#endif
