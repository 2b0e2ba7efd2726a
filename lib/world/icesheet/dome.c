/* The surface of the sheets, and what becomes of the ground under it. */
#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "world/icesheet/belt.h"

/* Plastic ice stands at the root of RISE_M times the distance to its margin (Nye 1952): a yield
 * stress of 105 kPa. Far inland too little snow falls to keep that up. The two are fitted to
 * Greenland and Antarctica. */
#define RISE_M 24.0F
#define STARVED_M 1200e3F
#define FARTHEST_M 1500e3 /* as in Antarctica; a map that shows no margin is this far from one */

#define ROUNDING 0.4F   /* of the distance to the margin: the deviation of its blur */
#define FOOTING_M 100e3 /* the deviation of the blur that finds the level of the margin */
#define HIGHEST_FOOT_M 2500.0F
#define SWELL_SHARE 0.1F /* of the bed's mean height, by which a dome rises over buried ranges */
#define HIGHEST_SWELL_M 500.0F
#define NUNATAK_BELT_M 130e3F /* this far from the margin, no ground stands through the ice */
#define SINKING 0.28F         /* of the ice's depth: its density over the mantle's */
#define HIGHEST_BED 0.8F      /* of the surface's height, inland */

/* Beyond an edge of the map the ice goes on. */
static Status blur_level(IceBelt *b, float *values, double sigma_cells) {
    const Frame *frame = &b->ground.frame;
    TRY(blur_frame(frame, values, sigma_cells));
    if (frame->sphere)
        return OK;
    float *across = POOL_ARRAY(&b->pool, float, frame->width + frame->height);
    TRY(pool_status(&b->pool));
    const float *down = across + frame->width;
    TRY(blur_frame_of_ones(frame, sigma_cells, across, across + frame->width));
    PARALLEL_FOR(y, 0, frame->height, b->cells)
        for (int64_t x = 0; x < frame->width; x++)
            values[y * frame->width + x] /= across[x] * down[y];
    pool_drop(&b->pool, across);
    return OK;
}

/* The distance to the margin, in cells, blurred the more the greater it is. So a headland's crease
 * fades inland, and a divide is round. */
static Status measure_inland(IceBelt *b, float *inland, float *blurred) {
    const Frame *frame = &b->ground.frame;
    TRY(distance_to_mask(frame, b->is_open, (float)(FARTHEST_M / frame->cell_m), inland));
    float farthest = 0;
    PARALLEL_CELLS_WITH(b->cells, reduction(max : farthest))
    for (int64_t i = 0; i < b->cells; i++) {
        inland[i] = max_f(inland[i] - 0.5F, inland[i] / 2);
        farthest = max_f(farthest, inland[i]);
    }
    for (float sigma = 1; sigma < ROUNDING * farthest; sigma *= 2) {
        memory_copy(blurred, inland, b->cells * (int64_t)sizeof *inland);
        TRY(blur_level(b, blurred, sigma));
        PARALLEL_CELLS(b->cells)
        for (int64_t i = 0; i < b->cells; i++) {
            const float share = smoothstep_f(0, 2 * sigma / ROUNDING, min_f(inland[i], blurred[i]));
            inland[i] = lerp_f(inland[i], blurred[i], share * share);
        }
    }
    return OK;
}

/* The height of the open ground nearby, which fades to 0 far inland. */
static Status find_footing(IceBelt *b, float *foot_m, float *weights) {
    const IceSheetGround *g = &b->ground;
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++) {
        weights[i] = b->is_open[i];
        foot_m[i] = b->is_open[i] && g->land[i] ? clamp_f(g->bed_m[i], 0, HIGHEST_FOOT_M) : 0;
    }
    TRY(blur_frame(&g->frame, foot_m, FOOTING_M / g->frame.cell_m));
    TRY(blur_frame(&g->frame, weights, FOOTING_M / g->frame.cell_m));
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        foot_m[i] /= weights[i] + 0.05F;
    return OK;
}

static Status find_surface(IceBelt *b, float *surface_m) {
    const IceSheetGround *g = &b->ground;
    float *foot_m = b->spare[1], *swell_m = b->spare[2];
    TRY(measure_inland(b, surface_m, b->spare[1]));
    TRY(find_footing(b, foot_m, b->spare[2]));
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        swell_m[i] = g->land[i] ? clamp_f(SWELL_SHARE * g->bed_m[i], 0, HIGHEST_SWELL_M) : 0;
    TRY(blur_level(b, swell_m, FOOTING_M / g->frame.cell_m));
    const float cell_m = (float)g->frame.cell_m, thickness = (float)b->options->thickness;
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++) {
        const float inland_m = surface_m[i] * cell_m;
        const float dome_m = thickness * (sqrtf(RISE_M * inland_m / (1 + inland_m / STARVED_M)) +
                                          swell_m[i] * inland_m / (inland_m + NUNATAK_BELT_M));
        surface_m[i] = sqrtf(dome_m * dome_m + foot_m[i] * foot_m[i]);
    }
    return OK;
}

/* Inland, a range has been worn and pressed until all of it lies under the ice. */
static float buried_bed_m(float bed_m, float surface_m) {
    const float highest_m = HIGHEST_BED * surface_m;
    const float worn_m = bed_m > 0 ? bed_m * highest_m / (bed_m + highest_m) : bed_m;
    return worn_m - SINKING / (1 - SINKING) * (surface_m - worn_m);
}

Status dome_raise(IceBelt *b) {
    const IceSheetGround *g = &b->ground;
    float *surface_m = b->spare[0], *loaded = b->spare[1];
    TRY(find_surface(b, surface_m));
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++)
        b->mask[i] = b->is_open[i] || g->wish[i] >= WISH_STANDING;
    const float belt = max_f(NUNATAK_BELT_M / (float)g->frame.cell_m, 1);
    TRY(distance_to_mask(&g->frame, b->mask, belt, loaded));
    const bool keeps_heights = b->options->keeps_heights;
    PARALLEL_CELLS(b->cells)
    for (int64_t i = 0; i < b->cells; i++) {
        g->height_m[i] = g->bed_m[i];
        g->ice_m[i] = 0;
        if (b->is_open[i])
            continue;
        const float spared = 1 - loaded[i] / belt;
        const float bed_m =
            lerp_f(g->bed_m[i], buried_bed_m(g->bed_m[i], surface_m[i]), 1 - spared * spared);
        g->ice_m[i] = max_f(surface_m[i] - bed_m, 0);
        if (!keeps_heights)
            g->height_m[i] = max_f(surface_m[i], bed_m);
    }
    return OK;
}
