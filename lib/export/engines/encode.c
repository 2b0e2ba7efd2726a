#include "export/engines/encode.h"

#include <float.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "export/engines/sample.h"
#include "formats/exr.h"
#include "formats/picture.h"

/* One thread's view of a band. Each array is read from the ground when it is first wanted. */
typedef struct {
    const Region *region;
    TileIndex tile;
    int64_t index;
    float *values;
    uint8_t *holes, *bytes;
    Mix *mixes;
    uint64_t present; /* the materials among the mixes; 0 until they are read */
    int64_t saturated[REGION_MAPS];
} Band;

SIMD_KERNEL(code_heights,
            (const float *heights, int64_t count, const double line[3], bool big_endian,
             uint16_t *codes),
            (heights, count, line, big_endian, codes)) {
    const double low = line[0], per_m = line[1], missing = line[2];
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const double height = heights[i] == heights[i] ? heights[i] : missing;
        const int32_t code = (int32_t)((height - low) * per_m + 0.5);
        const uint16_t held =
            (uint16_t)(code < UINT16_MAX ? code : UINT16_MAX); /* a tie at the top */
        codes[i] = (uint16_t)(big_endian ? held << 8 | held >> 8 : held);
    }
}

SIMD_KERNEL(code_map,
            (const float *values, int64_t count, RegionMap map, uint8_t *codes, int64_t *saturated),
            (values, count, map, codes, saturated)) {
    const float top = map.top, per_octave = 255 / fast_log2(top);
    int32_t past = 0;
    for (int64_t i = 0; i < count; i++)
        past += values[i] > top;
    *saturated += past;
    if (map.is_logarithmic) {
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++)
            codes[i] =
                (uint8_t)(int32_t)(fast_log2(clamp_f(values[i], 1, top)) * per_octave + 0.5F);
        return;
    }
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        codes[i] = (uint8_t)(int32_t)(255 * sqrtf(clamp_f(values[i], 0, top) * (1 / top)) + 0.5F);
}

/* A slot that is not used has no weight, so at most one slot adds anything. */
SIMD_KERNEL(pick_weights, (const Mix *mixes, int64_t count, uint8_t material, uint8_t *weights),
            (mixes, count, material, weights)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const Mix *mix = &mixes[i];
        uint8_t weight = 0;
        UNROLLED
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            weight = (uint8_t)(weight + (mix->weight[slot] & -(mix->material[slot] == material)));
        weights[i] = weight;
    }
}

SIMD_KERNEL(find_present, (const Mix *mixes, int64_t count, uint64_t *present),
            (mixes, count, present)) {
    uint64_t found = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t word;
        memcpy(&word, &mixes[i], sizeof word);
        UNROLLED
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            found |= (uint64_t)1 << (word >> 8 * slot & 63);
    }
    *present = found;
}

static bool fill_weights(Band *band, const Raster *raster, int64_t count) {
    bool any = false;
    uint8_t *plane = raster->channels == 1 ? band->bytes : band->holes;
    if (raster->channels > 1)
        memset(band->bytes, 0, (size_t)(count * raster->channels));
    for (int channel = 0; channel < raster->channels; channel++) {
        const int material = raster->which[channel];
        if (material < 0 || !(band->present >> material & 1))
            continue;
        any = true;
        pick_weights(band->mixes, count, (uint8_t)material, plane);
        for (int64_t i = 0; i < count && raster->channels > 1; i++)
            band->bytes[i * raster->channels + channel] = plane[i];
    }
    return any;
}

static Status fill_heights(Band *band, const Raster *raster, Posts posts) {
    const Region *region = band->region;
    const int64_t count = posts.width * posts.height;
    if (region->engine->code_steps == 0) {
        TRY(sample_holes(region, posts, band->values, band->holes));
        for (int64_t i = 0; i < count; i++)
            ((float *)band->bytes)[i] = band->holes[i] ? FLT_MAX : band->values[i];
        return OK;
    }
    TRY(mosaic_values(region->ground, "height", posts, band->values));
    code_heights(
        band->values, count,
        (double[]){region->elevation_m[0], 1 / region_step_m(region), sample_missing_m(region)},
        raster->storage == STORED_PNG, (uint16_t *)band->bytes);
    return OK;
}

/* Fills `bytes`, unless they would all be 0. */
static Status fill(Band *band, const Raster *raster, Posts posts, bool *is_empty) {
    const Region *region = band->region;
    const RasterContent content = raster->content;
    const int64_t count = posts.width * posts.height;
    if (content == RASTER_HEIGHT)
        return fill_heights(band, raster, posts);
    if (content == RASTER_MAP) {
        const int map = raster->which[0];
        TRY(mosaic_values(region->ground, region->map_layers[map], posts, band->values));
        code_map(band->values, count, REGION_MAP[map], band->bytes, &band->saturated[map]);
        return OK;
    }
    if (content == RASTER_HOLES || content == RASTER_CONTROL)
        TRY(sample_holes(region, posts, band->values, band->holes));
    if (content != RASTER_HOLES && !band->present) {
        TRY(sample_mixes(region, posts, band->mixes));
        find_present(band->mixes, count, &band->present);
    }
    if (content == RASTER_WEIGHTS)
        *is_empty = !fill_weights(band, raster, count);
    for (int64_t i = 0; i < count && content == RASTER_HOLES; i++)
        band->bytes[i] = (uint8_t)(region->engine->hole_value ^ (band->holes[i] - 1));
    for (int64_t i = 0; i < count && content == RASTER_TOP; i++)
        band->bytes[i] = band->mixes[i].material[0];
    for (int64_t i = 0; i < count && content == RASTER_CONTROL; i++)
        ((uint32_t *)band->bytes)[i] = sample_control_word(band->mixes[i], band->holes[i]);
    return OK;
}

static Status encode_piece(Band *band, const Raster *raster, PictureBand *piece) {
    const Region *region = band->region;
    const Posts posts = band_of(
        region_tile_posts(region, band->tile, raster_siting(region->engine, raster)), band->index);
    const int64_t top = band->index * BAND_ROWS;
    const int64_t row_bytes = posts.width * raster_sample_bytes(region->engine, raster);
    bool is_empty = false;
    if (!posts.height)
        return OK;
    TRY(fill(band, raster, posts, &is_empty));
    const Picture shape = raster_shape(region, raster);
    if (raster->storage == STORED_PNG)
        picture_compress_band(&shape, is_empty ? NULL : band->bytes, top, posts.height, piece);
    else if (raster->storage == STORED_EXR)
        exr_add_blocks((const uint32_t *)band->bytes, posts.width, top, posts.height,
                       &piece->bytes);
    else if (list_reserve(&piece->bytes, posts.height * row_bytes + 1, 1))
        for (int64_t y = 0; y < posts.height; y++) {
            const int64_t row = raster->storage == STORED_RAW ? y : posts.height - 1 - y;
            text_add_bytes(&piece->bytes, band->bytes + row * row_bytes, (size_t)row_bytes);
        }
    return OK;
}

static Status assemble(const Region *region, const Raster *raster, PictureBand *pieces,
                       const Encoder *encoder) {
    const Picture shape = raster_shape(region, raster);
    const int64_t count = ceil_div(shape.height, BAND_ROWS);
    Text file = {0}, joined = {0};
    if (raster->storage == STORED_PNG)
        picture_assemble(&shape, pieces, count, &file);
    for (int64_t i = 0; i < count && raster->storage != STORED_PNG; i++)
        list_gather(raster->storage == STORED_EXR ? &joined : &file,
                    &pieces[raster->storage == STORED_RAW_SOUTH_FIRST ? count - 1 - i : i].bytes, 1,
                    1);
    if (raster->storage == STORED_EXR)
        exr_assemble(shape.width, shape.height, &joined, &file);
    const Status status = list_status(&file);
    if (!status.failed)
        encoder->deliver(raster->name, &file);
    list_free(&joined);
    list_free(&file);
    return status;
}

static Status encode_band(Band *band, const Raster *rasters, int count, int64_t bands,
                          PictureBand *pieces) {
    const int64_t samples = BAND_ROWS * band->region->side;
    List room = {0};
    if (!list_reserve(&room, samples, sizeof(Mix) + 2 * sizeof(float) + 1))
        return list_status(&room);
    band->mixes = room.items;
    band->values = (float *)(band->mixes + samples);
    band->bytes = (uint8_t *)(band->values + samples);
    band->holes = band->bytes + samples * (int64_t)sizeof(float);
    Status status = OK;
    for (int i = 0; i < count && !status.failed; i++)
        status = encode_piece(band, &rasters[i], &pieces[i * bands + band->index]);
    list_free(&room);
    band_finish(band->region, band->index);
    return status;
}

Status encode_tile(const Region *region, TileIndex tile, Encoder *encoder) {
    Raster rasters[REGION_MAX_RASTERS];
    const int count = region->engine->list_rasters(region, tile, rasters);
    const int64_t bands = ceil_div(region->side_y, BAND_ROWS),
                  cells = region->side * region->side_y;
    Pool pool = {0};
    PictureBand *pieces = POOL_ARRAY(&pool, PictureBand, count * bands);
    TRY(pool_status(&pool));
    Status status = OK;
    PARALLEL_JOBS(cells)
    for (int64_t index = 0; index < bands; index++) {
        Band band = {region, tile, .index = index};
        const Status made = encode_band(&band, rasters, count, bands, pieces);
#pragma omp critical(region_failure)
        {
            status = made.failed ? made : status;
            for (int map = 0; map < REGION_MAPS; map++)
                encoder->saturated[map] += band.saturated[map];
        }
    }
    const int whole = status.failed ? 0 : count;
    PARALLEL_JOBS(cells)
    for (int i = 0; i < whole; i++) {
        const Status made = assemble(region, &rasters[i], pieces + i * bands, encoder);
#pragma omp critical(region_failure)
        status = made.failed ? made : status;
    }
    for (int64_t i = 0; i < count * bands; i++)
        list_free(&pieces[i].bytes);
    pool_free(&pool);
    return status;
}
