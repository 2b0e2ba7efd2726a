/* An author's changes to the ground, as a difference in height. */
#ifndef GRABEN_TILE_EARTHWORKS_SCULPT_H
#define GRABEN_TILE_EARTHWORKS_SCULPT_H

#include "tile/earthworks/decal.h"

typedef struct {
    const Frame *frame;
    CoreBox core; /* where moved ground is looked for */
    float *height_m;
    float *water_m; /* this and the rest may be NULL */
    uint8_t *land, *water_cover;
} Sculpted;

/* How far the ground under a sculpt's strokes is from that on which they were made. */
typedef struct {
    float most_m;
    int64_t at; /* the sample */
} Drift;

/* Adds a sculpt. Water keeps its level, and sea that is raised dry becomes land. */
Status sculpt_apply(const Decal *sculpt, const Sculpted *ground, Drift *drift);

/* The box round the samples that differ by more than `tolerance_m`, with a rim of one; empty if
 * there are none. `delta_m` gets the differences, and 0 for the rest. */
CoreBox sculpt_subtract(const Frame *frame, const float *edited_m, const float *generated_m,
                        float tolerance_m, float *delta_m);

#endif
