/* Woods take the best of the blank land below the treeline: patches of noise, drawn toward slopes
 * that nobody would farm, and thinning as they near the treeline. */
#include "base/parallel.h"
#include "field/fabric.h"
#include "world/climate/biome.h"
#include "world/climate/koppen.h"
#include "world/settle/settle.h"

#define SLOPE_WEIGHT 1.1F
#define THINNING_WEIGHT 2.5F
#define THINNING_SHARE 0.25F /* of the height from the lowest land to the treeline */
#define PATCHES_ACROSS 24    /* the map, by default */

/* A patch of fewer pixels is a speck. */
enum { SMALLEST_WOOD_PX = 6, OCTAVES = 5, SCORE_STEPS = 4096 };

typedef struct {
    Overlay *overlay;
    const Blocks *blocks;
    const Recipe *recipe;
    float treeline_m, thinning_m;
    Fabric fabric;
    uint16_t *scores; /* from 1; 0 where no tree may stand */
} Planting;

/* Hot steppe has the biome of shrubland, so the dry classes are named too. */
static bool is_treeless(const Terrain *ground, int64_t cell) {
    const unsigned treeless = 1U << BIOME_ICE | 1U << BIOME_TUNDRA | 1U << BIOME_COLD_DESERT |
                              1U << BIOME_STEPPE | 1U << BIOME_DESERT;
    const int biome = ground->biome ? ground->biome[cell] : BIOME_NO_DATA;
    const int koppen = ground->koppen ? ground->koppen[cell] : KOPPEN_NO_DATA;
    return (biome < BIOMES && treeless >> biome & 1) ||
           (koppen >= KOPPEN_BWH && koppen <= KOPPEN_BSK);
}

static uint16_t score_pixel(const Planting *planting, int64_t column, int64_t row, float noise) {
    const Overlay *overlay = planting->overlay;
    const Terrain *ground = planting->blocks->ground;
    const int64_t pixel = row * overlay->pixels.width + column;
    const Vec3 at = overlay_place(overlay, (double)column, (double)row);
    const int64_t cell = terrain_cell(ground, at);
    if (overlay->painted[pixel] || overlay->areas[pixel] || overlay->drafted[pixel] ||
        terrain_is_barren(ground, cell) ||
        !terrain_is_open(ground, cell, planting->recipe->not_class) || is_treeless(ground, cell))
        return 0;
    const float below_m = planting->treeline_m - terrain_height(ground, at);
    if (below_m < 0)
        return 0;
    const float slope = terrain_slope(ground, at, 2 * planting->blocks->frame.cell_m);
    if (slope > planting->recipe->max_slope)
        return 0;
    const float score = noise + SLOPE_WEIGHT * slope / (slope + 0.15F) -
                        THINNING_WEIGHT * max_f(0, 1 - below_m / planting->thinning_m);
    return (uint16_t)clamp_f((score / 16 + 0.5F) * SCORE_STEPS, 1, SCORE_STEPS - 1);
}

/* Returns the score that `cover` of the pixels that may have trees lie above. */
static int score_pixels(Planting *planting) {
    const Frame *pixels = &planting->overlay->pixels;
    int64_t counts[SCORE_STEPS] = {0};
    PARALLEL_FOR_WITH(row, 0, pixels->height, frame_cells(pixels),
                      reduction(+ : counts[:SCORE_STEPS]))
        for (int64_t left = 0; left < pixels->width; left += FABRIC_PIECE) {
            float noise[FABRIC_PIECE];
            const int64_t count = min_i64(FABRIC_PIECE, pixels->width - left);
            fabric_row(&planting->fabric, left, row, count, noise);
            for (int64_t i = 0; i < count; i++)
                counts[planting->scores[row * pixels->width + left + i] =
                           score_pixel(planting, left + i, row, noise[i])]++;
        }
    double wanted = planting->recipe->cover * (double)(frame_cells(pixels) - counts[0]);
    int threshold = SCORE_STEPS - 1;
    for (; threshold > 0 && wanted > 0; threshold--)
        wanted -= (double)counts[threshold];
    return threshold;
}

static Status plant(Planting *planting, int mark, uint32_t seed, Pool *pool, int64_t *planted) {
    Overlay *overlay = planting->overlay;
    const Frame *pixels = &overlay->pixels;
    const double patch_px = isnan(planting->recipe->patch_m)
                                ? (double)pixels->width / PATCHES_ACROSS
                                : planting->recipe->patch_m / overlay_pixel_m(overlay);
    const Fractal fractal = fractal_make(pixels, fmax(2 * patch_px, 2), OCTAVES, 0.6, seed);
    planting->scores = POOL_ARRAY(pool, uint16_t, frame_cells(pixels));
    uint8_t *woods = POOL_ARRAY(pool, uint8_t, frame_cells(pixels));
    TRY(fabric_make(pixels, &fractal, pool, &planting->fabric));
    const int threshold = score_pixels(planting);
    for (int64_t i = 0; i < frame_cells(pixels); i++)
        woods[i] = planting->scores[i] > threshold;

    Landmasses patches;
    TRY(landmasses_find(pixels, woods, pool, &patches));
    for (const Landmass *patch = patches.items; patch < patches.items + patches.count; patch++) {
        const bool is_kept = patch->cells >= SMALLEST_WOOD_PX;
        *planted += is_kept ? patch->cells : 0;
        for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++) {
            const int64_t first = run->row * pixels->width + run->column;
            uint8_t *const rasters[] = {woods, overlay->areas, overlay->drafted};
            for (int i = 0; i < COUNT_OF(rasters); i++)
                memset(rasters[i] + first, is_kept ? mark : 0, (size_t)run->length);
        }
    }
    return overlay_find_blobs(overlay, woods, true);
}

Status settle_woods(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    SettleReport *report) {
    const Recipe *recipe = &overlay->marks->items[mark].generate;
    const float treeline_m = histogram_quantile(blocks->heights, recipe->treeline);
    report->treeline_m[mark] = treeline_m;
    if (isnan(treeline_m))
        return OK;
    const float span_m = treeline_m - histogram_quantile(blocks->heights, 0.01);
    Planting planting = {.overlay = overlay,
                         .blocks = blocks,
                         .recipe = recipe,
                         .treeline_m = treeline_m,
                         .thinning_m = max_f(THINNING_SHARE * span_m, 0.01F)};
    Pool pool = {0};
    const Status status = plant(&planting, mark, seed, &pool, &report->woods[mark]);
    pool_free(&pool);
    return status;
}
