/* An ice age, and the glaciers that are left of it. graben-glaciers(1) gives the model. */
#ifndef GRABEN_WORLD_ICE_ICE_H
#define GRABEN_WORLD_ICE_ICE_H

#include "base/vector.h"
#include "world/climate/climate.h"

/* Ice no deeper than this is dead, and lies under the rubble round a glacier. */
#define ICE_DEAD_M 1.0F

enum { EPOCH_ICE_AGE, EPOCH_TODAY, EPOCHS };

/* A snowline is in metres; or, where that is NaN, a share of the relief; or else the climate's. */
typedef struct {
    bool gathers_ice;
    double snowline_m[EPOCHS], snowline_share[EPOCHS];
    double depth, width; /* multiply those of the troughs */
} IceClass;

typedef struct {
    IceClass classes[GRID_MAX_LABELS];
    ClimateOptions climate; /* settled */
    int64_t seed;
} IceOptions;

typedef struct {
    const Frame *frame;
    const float *old_height_m;
    const uint8_t *old_land;         /* 0 in the sea and where there is no data */
    const uint8_t *classes, *jitter; /* each may be NULL; with no classes, all is of class 0 */
    const float *summer_c, *temperature_c, *course_m, *summit_m; /* and these */
    const Vec2 *peaks_m; /* east and north; the top that each lies under keeps its height */
    int64_t peak_count;
    bool open_edges; /* every edge cell is an outlet */

    /* These start as the ground has them. */
    float *height_m, *lake_level_m;
    uint8_t *land, *lake;

    float *ice_m, *snowpack_m, *till_m; /* depths, which start as zeros */
} IceData;

typedef struct {
    int64_t worn_cells, ice_cells, fjord_cells, lakes; /* the first three as areas */
    int64_t pinned_cells;                              /* held above the sea */
} IceReport;

/* How far from a landmass's snow the ground may change. `width` is that of an IceClass. */
float ice_reach_cells(const Frame *frame, float snow_m2, float width);

/* Each landmass is shaped by itself. */
Status ice_shape(const IceOptions *options, const IceData *data, IceReport *report);

#endif
