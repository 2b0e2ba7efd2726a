/* Ice sheets, on finished ground under its own climate. graben-icesheets(1) gives the model. */
#ifndef GRABEN_WORLD_ICESHEET_ICESHEET_H
#define GRABEN_WORLD_ICESHEET_ICESHEET_H

#include "base/numeric.h"
#include "grid/frame.h"

/* What the author has said of a cell. Each overrules those before it. */
enum {
    WISH_NONE,
    WISH_ICE,      /* snow gathers here, whatever the climate */
    WISH_STANDING, /* it is not pressed down, though it may be buried */
    WISH_PEAK,     /* nor may it be buried */
    WISH_BARE,     /* it has no ice, and keeps its way to the sea */
};

typedef struct {
    double lapse_c_km;
    double least_km2;
    double thickness; /* multiplies the height of a dome */
    bool keeps_heights;
    int64_t seed;
} IceSheetOptions;

typedef struct {
    Frame frame;
    const float *bed_m, *year_c, *summer_c, *rain_m_yr;
    const uint8_t *land; /* 0 in the sea and where there is no data */
    const uint8_t *wish;
    uint8_t *lake; /* this and its level start as the bed has them */
    float *lake_level_m;
    float *height_m;           /* starts as the bed */
    float *ice_m, *snowpack_m; /* start as zeros */
} IceSheetGround;

typedef struct {
    double area_km2;
    float top_m;
    int64_t dammed_cells;
    int64_t valleys; /* that were kept open through the ice */
} IceSheetReport;

/* The lakes under the ice are left for the caller to clear. */
Status icesheets_grow(const IceSheetOptions *options, const IceSheetGround *ground,
                      IceSheetReport *report);

#endif
