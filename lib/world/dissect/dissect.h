/* Valleys cut into given ground, whose masses stay where they are. graben-dissect(1) gives the
 * method. */
#ifndef GRABEN_WORLD_DISSECT_DISSECT_H
#define GRABEN_WORLD_DISSECT_DISSECT_H

#include "grid/frame.h"

typedef struct {
    double erosion; /* from 0, which changes nothing, to 1 */
    double mass_m;  /* forms wider than this are kept; NaN suits the map's size */
    int64_t draft;  /* how many halvings short of the cell size to stop */
    int64_t seed;
} DissectOptions;

typedef struct {
    const Frame *frame;
    const float *old_height_m;
    const uint8_t *land;                              /* 0 or 1 */
    const float *erodibility, *course_m;              /* each may be NULL */
    float *height_m, *discharge_m3_yr, *uplift_mm_yr; /* the results, which start as zeros */
} DissectData;

/* How well the masses stayed. Heights count from the sea, or from just under the lowest ground. */
typedef struct {
    double correlation; /* of old and new land, both blurred to mass_m */
    double mean_ratio, top_ratio;
} DissectReport;

/* Gives mass_m its value. */
Status dissect(DissectOptions *options, const DissectData *data, DissectReport *report);

#endif
