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
} IceSheetOptions;

typedef struct {
    Frame frame;
    const float *bed_m, *summer_c, *rain_m_yr;
    const uint8_t *land; /* 0 in the sea and where there is no data */
    const uint8_t *wish;
    const uint8_t *lake;
    float *height_m;           /* starts as the bed */
    float *ice_m, *snowpack_m; /* start as zeros */
} IceSheetGround;

typedef struct {
    double area_km2;
    float top_m;
    int64_t valleys; /* that were kept open through the ice */
} IceSheetReport;

/* The mean of the warmest month at which a year's snow just lasts. */
static inline float ice_balance_c(float rain_m_yr) {
    /* Ohmura and others (1992) found P = 645 + 296 T + 9 T^2, in mm, for three months of summer.
     * The warmest of them is about a degree warmer. */
    return (sqrtf(296 * 296 + 36 * (1000 * clamp_f(rain_m_yr, 0, 3) - 645)) - 296) / 18 + 1;
}

/* Hollows that the ice dams on bare ground are left as they are. */
Status icesheets_grow(const IceSheetOptions *options, const IceSheetGround *ground,
                      IceSheetReport *report);

#endif
