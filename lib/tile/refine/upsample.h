/* A patch's fields at the samples of one strip, a row at a time. */
#ifndef GRABEN_TILE_REFINE_UPSAMPLE_H
#define GRABEN_TILE_REFINE_UPSAMPLE_H

#include "tile/refine/patch.h"
#include "tile/refine/strip.h"

/* The first fields of a patch also have their slopes taken, in rises for each metre. */
enum { SLOPED_FIELDS = FIELD_BEND_M + 1 };

typedef struct {
    const Patch *patch;
    int first, end; /* of the fields that are wanted */
    int32_t count;
    int32_t column[STRIP_WIDTH]; /* of the patch, west of each sample */
    float fraction[STRIP_WIDTH];
    float weights[4][STRIP_WIDTH], slopes[4][STRIP_WIDTH];
    int64_t held[4]; /* the rows of the patch that `across` has */
    float across[4][PATCH_FIELDS + SLOPED_FIELDS][STRIP_WIDTH];
    float values[PATCH_FIELDS][STRIP_WIDTH];
    float east[SLOPED_FIELDS][STRIP_WIDTH], south[SLOPED_FIELDS][STRIP_WIDTH];
} Upsampler;

/* Follows the fields from `first` up to `end`. */
void upsample_begin(Upsampler *spline, const Patch *patch, PatchField first, PatchField end,
                    const Frame *tile, Strip strip);

/* Where a row of a tile lies among the patch's rows. */
Position upsample_position(const Patch *patch, const Frame *tile, int64_t y);

/* A field at one place, which is `east` and `south` cells from the centre of a cell. */
float upsample_point(const Patch *patch, PatchField field, int64_t cell, float east, float south);

/* Fills `values` for a row that lies at `at` among the patch's rows. */
void upsample_row(Upsampler *spline, Position at);

#endif
