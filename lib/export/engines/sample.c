#include "export/engines/sample.h"

#include "base/numeric.h"
#include "base/parallel.h"

Posts band_of(Posts posts, int64_t band) {
    posts.row += band * BAND_ROWS;
    posts.height = clamp_i64(posts.height - band * BAND_ROWS, 0, BAND_ROWS);
    return posts;
}

void band_finish(const Region *region, int64_t band) {
    enum { BANDS_HELD = 16 };
    if (band % BANDS_HELD == BANDS_HELD - 1 || (band + 1) * BAND_ROWS >= region->side_y)
        mosaic_release(region->ground);
}

typedef struct {
    uint32_t low, high; /* as float_rank gives them */
    int64_t missing;
} HeightRange;

SIMD_KERNEL(widen_span, (const float *heights, int64_t count, HeightRange *span),
            (heights, count, span)) {
    uint32_t low = span->low, high = span->high, missing = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t gap = -(uint32_t)(heights[i] != heights[i]), rank = float_rank(heights[i]);
        low = (rank | gap) < low ? rank | gap : low;
        high = (rank & ~gap) > high ? rank & ~gap : high;
        missing -= gap;
    }
    *span = (HeightRange){low, high, span->missing + missing};
}

static void keep_failure(Status *kept, Status status) {
    if (status.failed) {
#pragma omp critical(region_failure)
        *kept = status;
    }
}

Status sample_heights(Region *region) {
    const int64_t bands = ceil_div(region->side_y, BAND_ROWS), jobs = region_tiles(region) * bands;
    uint32_t low = UINT32_MAX, high = 0;
    int64_t missing = 0;
    Status status = OK;
    PARALLEL_JOBS_WITH(jobs * BAND_ROWS * region->side,
                       reduction(min : low) reduction(max : high) reduction(+ : missing))
    for (int64_t job = 0; job < jobs; job++) {
        const Posts posts = band_of(
            region_tile_posts(region, region_tile(region, job / bands), ON_VERTICES), job % bands);
        List heights = {0};
        HeightRange span = {low, high, missing};
        const Status read = list_reserve(&heights, posts.width * posts.height, sizeof(float))
                                ? mosaic_values(region->ground, "height", posts, heights.items)
                                : list_status(&heights);
        if (!read.failed)
            widen_span(heights.items, posts.width * posts.height, &span);
        low = span.low, high = span.high, missing = span.missing;
        keep_failure(&status, read);
        list_free(&heights);
        band_finish(region, job % bands);
    }
    TRY(status);
    if (low > high)
        return FAIL("the window holds no heights at all");
    region->heights_m[0] = rank_float(low);
    region->heights_m[1] = rank_float(high);
    region->missing = missing;
    region->has_holes |= missing > 0;
    return isfinite(region->heights_m[0]) && isfinite(region->heights_m[1])
               ? OK
               : FAIL("some heights are infinite; make them nan with graben calc");
}

/* Of the blocks that start in one band of a tile. A block takes in its far edges. */
static Status measure_blocks(const Region *region, Posts tile, int64_t band, float *relief_m) {
    const int64_t quads = region->engine->block_quads;
    Posts posts = band_of(tile, band);
    posts.height = min_i64(posts.height + 1, tile.height - band * BAND_ROWS);
    Pool pool = {0};
    float *heights = POOL_ARRAY(&pool, float, posts.width *posts.height);
    TRY(pool_status(&pool));
    const Status status = mosaic_values(region->ground, "height", posts, heights);
    for (int64_t top = 0; top < posts.height - 1 && !status.failed; top += quads)
        for (int64_t left = 0; left < posts.width - 1; left += quads) {
            float low = INFINITY, high = -INFINITY;
            for (int64_t y = top; y < min_i64(top + quads + 1, posts.height); y++)
                for (int64_t x = left; x < min_i64(left + quads + 1, posts.width); x++) {
                    const float height = heights[y * posts.width + x];
                    low = height < low ? height : low;
                    high = height > high ? height : high;
                }
            *relief_m = high - low > *relief_m ? high - low : *relief_m;
        }
    pool_free(&pool);
    return status;
}

Status sample_blocks(Region *region) {
    const int64_t bands = ceil_div(region->side_y, BAND_ROWS), jobs = region_tiles(region) * bands;
    float relief_m = 0;
    Status status = OK;
    PARALLEL_JOBS_WITH(jobs * BAND_ROWS * region->side, reduction(max : relief_m))
    for (int64_t job = 0; job < jobs; job++) {
        const Posts tile = region_tile_posts(region, region_tile(region, job / bands), ON_VERTICES);
        keep_failure(&status, measure_blocks(region, tile, job % bands, &relief_m));
        band_finish(region, job % bands);
    }
    region->block_relief_m = relief_m;
    return status;
}

/* Each height must be within half a step of a code. */
static bool holds(const Region *region, const float heights_m[2]) {
    const double *range = region->elevation_m, steps = region->engine->code_steps;
    const double top = steps > UINT16_MAX ? range[1] - region_step_m(region) / 2 : range[1];
    return heights_m[0] >= range[0] && heights_m[1] <= top;
}

Status sample_fit_elevation(Region *region, const float heights_m[2]) {
    const double low = region->elevation_m[0], high = region->elevation_m[1];
    if (!isnan(low) && holds(region, heights_m))
        return OK;
    /* Ends that are multiples of a power of two give scales that are short to type. */
    double unit = 1;
    while (16 * unit < fmax(high, heights_m[1]) - fmin(low, heights_m[0]))
        unit *= 2;
    double *range = region->elevation_m;
    range[0] = heights_m[0] >= low ? low : floor(heights_m[0] / unit) * unit + 0.0;
    range[1] = heights_m[1] < high ? high : (floor(heights_m[1] / unit) + 1) * unit;
    while (!holds(region, heights_m))
        range[1] += fmax(unit, range[1] * 0x1p-20);
    if (isnan(low))
        return OK;
    return FAIL("the heights run from %.7g to %.7g m, which the range %.10g to %.10g does not "
                "hold; %.10g,%.10g would fit, as --elevation-m",
                heights_m[0], heights_m[1], low, high, range[0], range[1]);
}

double sample_missing_m(const Region *region) {
    return fmin(fmax(0, region->heights_m[0]), region->heights_m[1]);
}

Status sample_mixes(const Region *region, Posts posts, Mix *mixes) {
    const int64_t count = posts.width * posts.height;
    if (!mosaic_layer(region->ground, MIX_LAYERS[0])) {
        for (int64_t i = 0; i < count; i++)
            mixes[i] = (Mix){.weight = {MIX_TOTAL}};
        return OK;
    }
    TRY(mosaic_materials(region->ground, posts, mixes));
    uint8_t last = 0, wrong_sum = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, &mixes[i], sizeof word);
        /* A material past the last carries out of its byte. */
        const uint32_t materials = (uint32_t)word, weights = (uint32_t)(word >> 32);
        const uint32_t pairs = (weights & 0xff00ff) + (weights >> 8 & 0xff00ff);
        last |=
            ((materials | (materials + (128U - (uint32_t)region->material_count) * 0x1010101U)) &
             0x80808080U) != 0;
        wrong_sum |= (pairs & 0xffff) + (pairs >> 16) != MIX_TOTAL;
    }
    if (last || wrong_sum)
        return FAIL("the ground has %s; run graben splat again",
                    last ? "a material with no name" : "weights that do not sum to 255");
    for (int64_t y = 0; y < posts.height; y++)
        material_limit_apply(&region->limits, posts.column, posts.row + y, posts.width,
                             mixes + y * posts.width);
    return OK;
}

static Status weigh_chunk(const Region *region, int64_t index) {
    const MaterialLimit *limits = &region->limits;
    Posts posts = region_tile_posts(region, (TileIndex){0, 0}, region->engine->paint);
    posts.column = index % limits->columns * limits->quads;
    posts.row = index / limits->columns * limits->quads;
    posts.width = posts.height = limits->quads + 1;
    List mixes = {0};
    list_reserve(&mixes, posts.width * BAND_ROWS, sizeof(Mix));
    Status status = list_status(&mixes);
    for (int64_t band = 0; band * BAND_ROWS < posts.height && !status.failed; band++) {
        status = sample_mixes(region, band_of(posts, band), mixes.items);
        const Mix *mix = mixes.items, *end = mix + posts.width * band_of(posts, band).height;
        for (; mix < end && !status.failed; mix++)
            for (int slot = 0; slot < MIX_SLOTS; slot++)
                limits->chunks[index].weights[mix->material[slot]] += mix->weight[slot];
    }
    list_free(&mixes);
    if (index % limits->columns == 0)
        mosaic_release(region->ground);
    return status;
}

Status sample_limits(Region *region, int limit, double fade_m, uint64_t favoured, Pool *pool) {
    const int64_t quads = region->engine->chunk_quads(region);
    const Posts all = region_posts(region),
                tile = region_tile_posts(region, (TileIndex){0, 0}, region->engine->paint);
    MaterialLimit *limits = &region->limits;
    *limits = (MaterialLimit){
        limit,
        quads,
        (int64_t)fmin(ceil(fade_m / region->spacing_m), (double)quads),
        (region->is_joined ? all.width - 1 : region->columns * (tile.width - 1)) / quads,
        (region->is_joined ? all.height - 1 : region->rows * (tile.height - 1)) / quads,
        .favoured = favoured};
    TRY(material_limit_start(limits, pool));
    Status status = OK;
    PARALLEL_JOBS(limits->columns * limits->rows * quads * quads)
    for (int64_t i = 0; i < limits->columns * limits->rows; i++)
        keep_failure(&status, weigh_chunk(region, i));
    TRY(status);
    material_limit_choose(limits);
    return OK;
}

Status sample_holes(const Region *region, Posts posts, float *heights, uint8_t *holes) {
    const int64_t count = posts.width * posts.height;
    TRY(mosaic_values(region->ground, "height", posts, heights));
    if (mosaic_layer(region->ground, "hole"))
        TRY(mosaic_labels(region->ground, "hole", posts, holes));
    else
        memset(holes, 0, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        holes[i] = (holes[i] != 0) | (heights[i] != heights[i]);
    return OK;
}

/* A vertex holds two materials. Taking the third's weight from both fades the second to nothing
 * where the third overtakes it, so the change of material does not show. */
uint32_t sample_control_word(Mix mix, bool is_hole) {
    const int base = mix.weight[0] - mix.weight[2], over = mix.weight[1] - mix.weight[2];
    const uint32_t blend =
        over > 0 && base > 0 ? (uint32_t)((255 * over + (base + over) / 2) / (base + over)) : 0;
    return (uint32_t)mix.material[0] << 27 | (uint32_t)mix.material[1] << 22 | blend << 14 |
           (uint32_t)is_hole << 2;
}
