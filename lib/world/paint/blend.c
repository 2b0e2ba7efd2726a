#include "world/paint/blend.h"

#include "base/parallel.h"
#include "field/distance.h"

enum { NEAR = 4, BLOCK_PENS = 4, PURE_RADIUS = 12, SMALL_PALETTE = 64 };

/* A swatch that lies nowhere near must fit better by this much in RGB, and one that is HALF_BLOCKS
 * away by half of it. */
#define FAR_COST 24.0F
#define HALF_BLOCKS 4.0F
#define REACH_BLOCKS 64.0F
#define UNMIXED_COST 10.0F /* in place of a second swatch's */
#define GOOD_FIT 4.0F

/* The swatches that lie pure nearest to a block, in order. */
struct NearSwatches {
    uint16_t swatches[NEAR];
    float costs[NEAR];
    int count;
};

/* Some programs mix codes, and others mix light, which is about a code's square. */
static Blend mix_nearest(uint32_t rgb, uint32_t from, uint32_t to, bool mixes_light) {
    float start[3], span[3], along = 0, length2 = 0;
    for (int c = 0; c < 3; c++) {
        const float a = (float)color_channel(from, c), b = (float)color_channel(to, c),
                    own = (float)color_channel(rgb, c);
        start[c] = mixes_light ? a * a : a;
        span[c] = (mixes_light ? b * b : b) - start[c];
        along += ((mixes_light ? own * own : own) - start[c]) * span[c];
        length2 += span[c] * span[c];
    }
    const float share = length2 > 0 ? clamp_f(along / length2, 0, 1) : 0;
    float off[3];
    for (int c = 0; c < 3; c++) {
        const float mixed = start[c] + share * span[c];
        off[c] = (float)color_channel(rgb, c) - (mixes_light ? sqrtf(max_f(mixed, 0)) : mixed);
    }
    return (Blend){share > 0.5F, sqrtf(off[0] * off[0] + off[1] * off[1] + off[2] * off[2]),
                   fabsf(0.3F * off[0] + 0.59F * off[1] + 0.11F * off[2])};
}

Blend blend_between(uint32_t rgb, uint32_t from, uint32_t to) {
    const Blend codes = mix_nearest(rgb, from, to, false);
    if (codes.misfit <= GOOD_FIT / 2)
        return codes;
    const Blend light = mix_nearest(rgb, from, to, true);
    return 2 * light.misfit < codes.misfit ? light : codes;
}

static void add_near(struct NearSwatches *near, int swatch, float cost) {
    int at = near->count < NEAR ? near->count++ : NEAR;
    for (; at > 0 && near->costs[at - 1] > cost; at--)
        if (at < NEAR) {
            near->costs[at] = near->costs[at - 1];
            near->swatches[at] = near->swatches[at - 1];
        }
    if (at < NEAR) {
        near->costs[at] = cost;
        near->swatches[at] = (uint16_t)swatch;
    }
}

/* One more than the swatch that lies pure on a quarter of a block, or 0. `pure` is that by paint.
 */
static uint16_t owner_of(const Blends *blends, const uint16_t *pure, int64_t column, int64_t row) {
    const Census *census = blends->census;
    const int64_t side = blends->block_px;
    uint16_t owner = 0;
    int64_t votes = 0; /* Boyer and Moore's majority */
    for (int64_t y = row * side; y < min_i64((row + 1) * side, census->height); y++)
        for (int64_t x = column * side; x < min_i64((column + 1) * side, census->width); x++) {
            const int64_t i = y * census->width + x;
            if (blends->plateaus.change[i] > blends->plateaus.level || !pure[census->pixels[i]])
                continue;
            owner = votes ? owner : pure[census->pixels[i]];
            votes += pure[census->pixels[i]] == owner ? 1 : -1;
        }
    return 4 * votes >= side * side ? owner : 0;
}

static Status find_near(Blends *blends, const Frame *blocks, Pool *pool) {
    const Census *census = blends->census;
    const Palette *palette = blends->palette;
    const int64_t count = frame_cells(blocks);
    uint16_t *pure = POOL_ARRAY(pool, uint16_t, census->count);
    uint16_t *owners = POOL_ARRAY(pool, uint16_t, count);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, count);
    float *distance = POOL_ARRAY(pool, float, count);
    bool *lies_pure = POOL_ARRAY(pool, bool, palette->swatch_count + 1);
    TRY(pool_status(pool));
    const int radius = PURE_RADIUS + blends->plateaus.level;
    PARALLEL_FOR(i, 0, census->count, census->count) {
        const int swatch = palette_nearest(palette, census->paints[i].rgb);
        if (color_distance2(palette->swatches[swatch].rgb, census->paints[i].rgb) <=
            radius * radius)
            pure[i] = (uint16_t)(swatch + 1);
    }
    PARALLEL_FOR(i, 0, count, census->width * census->height)
        owners[i] = owner_of(blends, pure, i % blocks->width, i / blocks->width);
    for (int64_t i = 0; i < count; i++)
        lies_pure[owners[i]] = true;
    for (int swatch = 0; swatch < palette->swatch_count; swatch++) {
        if (!lies_pure[swatch + 1])
            continue;
        for (int64_t i = 0; i < count; i++)
            mask[i] = owners[i] == swatch + 1;
        TRY(distance_to_mask(blocks, mask, REACH_BLOCKS, distance));
        PARALLEL_CELLS(count)
        for (int64_t i = 0; i < count; i++)
            if (distance[i] < REACH_BLOCKS)
                add_near(&blends->near[i], swatch,
                         FAR_COST * distance[i] / (distance[i] + HALF_BLOCKS));
    }
    return OK;
}

Status blends_start(const Census *census, const Palette *palette, bool wrap, Pool *pool,
                    Blends *blends) {
    const int64_t side = BLOCK_PENS * census_pen_px(census);
    const Frame blocks =
        frame_of_world(ceil_div(census->width, side), ceil_div(census->height, side), 1, wrap);
    *blends =
        (Blends){census, palette,      POOL_ARRAY(pool, struct NearSwatches, frame_cells(&blocks)),
                 side,   blocks.width, {0}};
    TRY(plateaus_find(census, pool, &blends->plateaus));
    Pool scratch = {0};
    const Status status = find_near(blends, &blocks, &scratch);
    pool_free(&scratch);
    return status;
}

typedef struct {
    const Swatch *swatches;
    uint32_t rgb;
    Blend best;
    float cost;
} Search;

static void try_pair(Search *search, int a, int b, float cost) {
    if (cost >= search->cost)
        return;
    Blend blend = blend_between(search->rgb, search->swatches[a].rgb, search->swatches[b].rgb);
    if (cost + blend.misfit >= search->cost)
        return;
    blend.class_index = search->swatches[blend.class_index ? b : a].class_index;
    search->best = blend;
    search->cost = cost + blend.misfit;
}

Blend blend_at(const Blends *blends, int64_t x, int64_t y) {
    const Palette *palette = blends->palette;
    const struct NearSwatches *near =
        &blends->near[y / blends->block_px * blends->columns + x / blends->block_px];
    Search search = {palette->swatches, census_color(blends->census, x, y), .cost = INFINITY};
    for (int i = 0; i < near->count; i++) {
        try_pair(&search, near->swatches[i], near->swatches[i], near->costs[i] + UNMIXED_COST);
        if (near->costs[0] == 0 && !i && search.best.misfit <= GOOD_FIT)
            return search.best;
        for (int j = 0; j < i; j++)
            try_pair(&search, near->swatches[j], near->swatches[i],
                     near->costs[i] + near->costs[j]);
    }
    /* A mark too small to lie pure anywhere. */
    const int own = palette_nearest(palette, search.rgb);
    try_pair(&search, own, own, FAR_COST + UNMIXED_COST);
    for (int i = 0; i < palette->swatch_count && near->count; i++)
        if (i == own || palette->swatch_count <= SMALL_PALETTE)
            try_pair(&search, near->swatches[0], i, near->costs[0] + FAR_COST);
    return search.best;
}
