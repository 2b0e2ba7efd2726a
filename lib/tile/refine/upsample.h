/* A patch's fields at the samples of one strip, a row at a time. */
#ifndef GRABEN_TILE_REFINE_UPSAMPLE_H
#define GRABEN_TILE_REFINE_UPSAMPLE_H

#include "tile/refine/patch.h"
#include "tile/refine/strip.h"

/* The slope of the height, towards the east and the south, follows the patch's own fields. */
enum { FIELD_EAST_SLOPE = PATCH_FIELDS, FIELD_SOUTH_SLOPE, UPSAMPLED_FIELDS };

typedef struct {
    const Patch *patch;
    int32_t count;
    int32_t column[STRIP_WIDTH]; /* of the patch, west of each sample */
    float fraction[STRIP_WIDTH];
    float weights[4][STRIP_WIDTH], slopes[4][STRIP_WIDTH];
    int64_t held[4]; /* the rows of the patch that `across` has */
    float across[4][FIELD_SOUTH_SLOPE][STRIP_WIDTH];
    float values[UPSAMPLED_FIELDS][STRIP_WIDTH];
} Upsampler;

void upsample_begin(Upsampler *spline, const Patch *patch, const Frame *source, const Frame *tile,
                    Strip strip);

/* Fills `values` for a row that lies at `at` among the patch's rows. */
void upsample_row(Upsampler *spline, Position at);

#endif
