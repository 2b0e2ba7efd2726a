#include "tile/refine/tile.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "tile/refine/gully.h"
#include "tile/refine/shore.h"

#define GULLY_SIDES 0.42F /* as a share of the slope that they lie on */
#define CRAG_SLOPE 0.022F /* a noise's amplitude over its wavelength, on steep, hard rock */
#define TURF_SLOPE 0.0012F

enum { STREAM_GULLIES = 0x711e0, STREAM_NOISE, BAND_ROWS = 128 };

static const float WAVELENGTHS_M[SHORE_NOISES] = {74, 24, 8.5F, 520};

typedef struct {
    const Frame *source;
    const TileOptions *options;
    const TileLayers *layers;
    Patch patch;
    Noise noises[SHORE_NOISES];
    double gully_m;
} Tile;

/* What one thread works in. */
typedef struct {
    Strip strip;
    Upsampler spline;
    Gullies gullies;
    float noise[SHORE_NOISES][STRIP_WIDTH];
    float sides[STRIP_WIDTH], calm[STRIP_WIDTH], level_m[STRIP_WIDTH];
    float sand[STRIP_WIDTH], rocky[STRIP_WIDTH];
} StripScratch;

/* Adds the rough grain of the rock, and settles how deep the gullies are to be. */
SIMD_KERNEL(roughen, (StripScratch * scratch, float gullies, float roughness, float coarse_m),
            (scratch, gullies, roughness, coarse_m)) {
    float(*field)[STRIP_WIDTH] = scratch->spline.values, (*noise)[STRIP_WIDTH] = scratch->noise;
    const int32_t count = scratch->strip.count;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float gx = field[FIELD_EAST_SLOPE][i], gy = field[FIELD_SOUTH_SLOPE][i];
        const float slope = min_f(sqrtf(gx * gx + gy * gy), 1), hard = field[FIELD_HARDNESS][i];
        const float free = (1 - field[FIELD_PROTECT][i]) *
                           (1 - ease_between(0.02F, 0.6F, field[FIELD_STREAM][i])) *
                           (1 - ease_between(0.1F, 0.5F, field[FIELD_SAND][i])) *
                           ease_between(0, 3, field[FIELD_SHORE_M][i] / coarse_m);
        const float region = clamp_f(1 + 0.3F * noise[SHORE_REGION][i], 0.3F, 1.6F);
        scratch->sides[i] = gullies * GULLY_SIDES * free * slope *
                            ease_between(0.02F, 0.35F, slope) * region * (1.3F - 0.5F * hard);
        const float crags = ease_between(0.3F, 1, slope) * hard *
                            clamp_f(0.5F + 0.3F * noise[SHORE_BROAD][i], 0.1F, 1);
        const float grain = TURF_SLOPE * min_f(slope * 10, 3) + CRAG_SLOPE * crags;
        field[FIELD_HEIGHT_M][i] += roughness * free * grain *
                                    (0.3F * WAVELENGTHS_M[SHORE_BROAD] * noise[SHORE_BROAD][i] +
                                     0.7F * WAVELENGTHS_M[SHORE_MIDDLE] * noise[SHORE_MIDDLE][i] +
                                     0.7F * WAVELENGTHS_M[SHORE_FINE] * noise[SHORE_FINE][i]);
        /* A gully that wanders a little looks less combed. */
        field[FIELD_EAST_SLOPE][i] = gx - 0.12F * gy * noise[SHORE_BROAD][i];
        field[FIELD_SOUTH_SLOPE][i] = gy + 0.12F * gx * noise[SHORE_BROAD][i];
        scratch->calm[i] = field[FIELD_PROTECT][i];
    }
}

SIMD_KERNEL(store_shares, (const float *shares, int32_t count, uint8_t *bytes),
            (shares, count, bytes)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        bytes[i] = byte_of_share(shares[i]);
}

/* The kind that weighs most among four cells. Those on the other side of the shore hardly count. */
static uint32_t vote(const uint32_t around[4], float east, float south, bool sea) {
    float weights[4] = {(1 - east) * (1 - south), east * (1 - south), (1 - east) * south,
                        east * south};
    for (int k = 0; k < 4; k++)
        weights[k] = (weights[k] + 1e-3F) * (around[k] >> 24 == sea ? 1 : 1e-6F);
    uint32_t result = 0;
    for (uint32_t byte = 0xff; byte < 1U << 24; byte <<= 8) {
        float most = 0;
        for (int k = 0; k < 4; k++) {
            float total = 0;
            for (int j = 0; j < 4; j++)
                total += (around[j] ^ around[k]) & byte ? 0 : weights[j];
            result = total > most ? (result & ~byte) | (around[k] & byte) : result;
            most = max_f(most, total);
        }
    }
    return result;
}

static float nudged(float fraction, float noise) {
    return fraction + fraction * (1 - fraction) * clamp_f(0.6F * noise, -1, 1);
}

static void carry_kinds(const Tile *tile, const StripScratch *scratch, Position at, int64_t first) {
    const uint32_t *north = tile->patch.kinds + at.index * tile->patch.box.width;
    const uint32_t *south = north + tile->patch.box.width;
    const int32_t count = scratch->strip.count;
    uint32_t kinds[STRIP_WIDTH];
    for (int32_t i = 0; i < count; i++) {
        const int32_t x = scratch->spline.column[i];
        kinds[i] = north[x];
        if (north[x] != north[x + 1] || north[x] != south[x] || north[x] != south[x + 1])
            kinds[i] = vote((uint32_t[]){north[x], north[x + 1], south[x], south[x + 1]},
                            nudged(scratch->spline.fraction[i], scratch->noise[SHORE_MIDDLE][i]),
                            nudged(at.fraction, scratch->noise[SHORE_FINE][i]),
                            !tile->layers->land[first + i]);
    }
    for (int kind = 0; kind < PATCH_KINDS; kind++) {
        uint8_t *out = tile->layers->kinds[kind];
        for (int32_t i = 0; out && i < count; i++)
            out[first + i] = (uint8_t)(kinds[i] >> 8 * kind);
    }
}

static void meet_water(const Tile *tile, StripScratch *scratch, Position at, int64_t first) {
    const Patch *patch = &tile->patch;
    const TileLayers *layers = tile->layers;
    const Upsampler *spline = &scratch->spline;
    const int64_t row = (at.index + (at.fraction >= 0.5F)) * patch->box.width;
    const int32_t count = scratch->strip.count;
    for (int32_t i = 0; i < count; i++)
        scratch->level_m[i] =
            patch->level_m[row + spline->column[i] + (spline->fraction[i] >= 0.5F)];
    shore_shape(
        &(ShoreRow){spline,
                    scratch->level_m,
                    {scratch->noise[0], scratch->noise[1], scratch->noise[2], scratch->noise[3]},
                    (float)layers->frame->cell_m,
                    (float)tile->options->shore,
                    scratch->spline.values[FIELD_HEIGHT_M],
                    layers->water_m + first,
                    scratch->sand,
                    scratch->rocky,
                    scratch->calm});
    store_shares(scratch->sand, count, layers->sand + first);
    store_shares(scratch->rocky, count, layers->rocky + first);
    for (int32_t i = 0; i < count; i++)
        if (layers->water_m[first + i] > 0)
            layers->land[first + i] =
                patch->body[row + spline->column[i] + (spline->fraction[i] >= 0.5F)] == BODY_LAKE;
}

static void make_row(const Tile *tile, StripScratch *scratch, int64_t y) {
    const TileLayers *layers = tile->layers;
    const Frame *frame = layers->frame;
    const int64_t first = y * frame->width + scratch->strip.left;
    const int32_t count = scratch->strip.count;
    float(*field)[STRIP_WIDTH] = scratch->spline.values;
    Position at = window_source_row(tile->source, frame, y);
    at.index -= tile->patch.box.top;
    upsample_row(&scratch->spline, at);
    for (int k = 0; k < SHORE_NOISES; k++) {
        memset(scratch->noise[k], 0, sizeof scratch->noise[k]);
        if (WAVELENGTHS_M[k] >= 2 * frame->cell_m)
            (k == SHORE_REGION ? strip_add_broad_noise : strip_add_noise)(
                &tile->noises[k], scratch->strip, frame->row + y, 1, scratch->noise[k]);
    }
    roughen(scratch, (float)tile->options->gullies, (float)tile->options->roughness,
            tile->patch.cell_m);
    int gullied = 0, coastal = 0;
    for (int32_t i = 0; i < count; i++) {
        gullied |= scratch->sides[i] > 0;
        coastal |= field[FIELD_SHORE_M][i] < 0.86F * tile->patch.shore_reach_m;
    }
    if (gullied)
        gullies_add(&scratch->gullies, frame->row + y,
                    &(GullyRow){field[FIELD_HEIGHT_M], field[FIELD_EAST_SLOPE],
                                field[FIELD_SOUTH_SLOPE], scratch->sides});
    memset(layers->land + first, 1, (uint32_t)count);
    if (coastal)
        meet_water(tile, scratch, at, first);
    for (int32_t i = 0; i < count; i++) /* a shortcut above must not show even in a zero's sign */
        layers->height_m[first + i] = field[FIELD_HEIGHT_M][i] + 0.0F;
    store_shares(scratch->calm, count, layers->calm + first);
    store_shares(field[FIELD_HARDNESS], count, layers->hardness + first);
    carry_kinds(tile, scratch, at, first);
}

static void make_band(const Tile *tile, StripScratch *scratch, int64_t top, int64_t bottom) {
    const Frame *frame = tile->layers->frame;
    for (int64_t left = 0; left < frame->width; left += scratch->strip.count) {
        scratch->strip = strip_until(frame, left, frame->width);
        upsample_begin(&scratch->spline, &tile->patch, tile->source, frame, scratch->strip);
        gullies_begin(&scratch->gullies, frame, scratch->strip, tile->gully_m,
                      hash_stream((uint64_t)tile->options->seed, STREAM_GULLIES));
        for (int64_t y = top; y < bottom; y++)
            make_row(tile, scratch, y);
    }
}

Status tile_make(const Grid *source, const TileOptions *options, const TileLayers *layers) {
    const Frame *frame = layers->frame;
    Tile tile = {&source->frame, options, layers, .gully_m = options->gully_m};
    if (isnan(tile.gully_m))
        tile.gully_m = fmax(64, 4.4 * source->frame.cell_m);
    for (uint32_t k = 0; k < SHORE_NOISES; k++)
        tile.noises[k] = noise_make(frame, WAVELENGTHS_M[k] / frame->cell_m,
                                    hash_stream((uint64_t)options->seed, STREAM_NOISE + k));
    Pool pool = {0};
    StripScratch *scratches = POOL_ARRAY(&pool, StripScratch, parallel_threads(frame_cells(frame)));
    const Status status = patch_make(source, frame, &pool, &tile.patch);
    if (!status.failed) {
        PARALLEL_JOBS(frame_cells(frame))
        for (int64_t top = 0; top < frame->height; top += BAND_ROWS)
            make_band(&tile, &scratches[omp_get_thread_num()], top,
                      min_i64(top + BAND_ROWS, frame->height));
    }
    pool_free(&pool);
    return status;
}
