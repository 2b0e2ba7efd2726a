#include "export/engines/verify_tile.h"

#include <float.h>

#include "base/numeric.h"
#include "export/engines/decode.h"
#include "export/engines/sample.h"

/* Beyond half a step, for the rounding of the manifest's decimals. */
#define SLACK_STEPS 1e-6

static void keep_edges(const Tile *tile, int64_t slot, const uint8_t *samples, int64_t side,
                       int64_t step, int bytes) {
    const int64_t starts[SIDES] = {0, 0, side - 1, (side - 1) * side};
    for (int edge = 0; edge < SIDES && !tile->region->is_joined; edge++)
        for (int64_t i = 0; i < side; i++)
            memcpy(&edge_of(tile, edge, slot)[i],
                   samples + (starts[edge] + i * (edge % 2 ? 1 : side)) * step, (size_t)bytes);
}

static double height_at(const Region *region, const uint8_t *samples, int64_t i, double step_m) {
    return step_m != 0 ? region->elevation_m[0] + ((const uint16_t *)samples)[i] * step_m
                       : ((const float *)samples)[i];
}

static void check_heights(const Tile *tile, const Raster *raster, const uint8_t *samples) {
    const Region *region = tile->region;
    const double step_m = region->engine->code_steps > 0 ? region_step_m(region) : 0;
    const double most_m = step_m * (0.5 + SLACK_STEPS), missing_m = sample_missing_m(region);
    const double low_m = region->heights_m[0] - most_m, high_m = region->heights_m[1] + most_m;
    FaultCount beyond = {0}, off = {0}, holes = {0};
    double worst_m = 0;
    for (int64_t i = 0; i < region->side * region->side_y; i++) {
        const double height_m = height_at(region, samples, i, step_m);
        const bool is_hole = height_m == FLT_MAX;
        tally(&beyond, i, !is_hole && !(height_m >= low_m && height_m <= high_m));
        if (!tile->heights)
            continue;
        tally(&holes, i, step_m == 0 && is_hole != tile->holes[i]);
        const double off_m =
            fabs(height_m - (isnan(tile->heights[i]) ? missing_m : tile->heights[i]));
        tally(&off, i, !is_hole && !(off_m <= most_m));
        worst_m = !is_hole && off_m > worst_m ? off_m : worst_m;
    }
    tile->verifier->worst_m = fmax(tile->verifier->worst_m, worst_m);
    verify_report(tile, EXPORT_CLIPPING, raster->name, region->side, beyond,
                  FAIL("%.7g m is outside the ground's %.7g to %.7g m",
                       height_at(region, samples, beyond.first, step_m), region->heights_m[0],
                       region->heights_m[1]));
    verify_report(tile, EXPORT_PAINT, raster->name, region->side, holes,
                  FAIL("the ground's holes differ"));
    if (off.count)
        verify_report(tile, EXPORT_HEIGHTS, raster->name, region->side, off,
                      FAIL("%.7g m where the ground has %.7g m",
                           height_at(region, samples, off.first, step_m),
                           tile->heights[off.first]));
}

static void count_chunks(const Tile *tile, const uint8_t *weights, int64_t step) {
    const TileChunks chunks = verify_chunks(tile);
    for (int64_t i = 0; i < chunks.columns * chunks.rows; i++) {
        const int64_t left = chunks.left + i % chunks.columns * chunks.quads;
        const int64_t top = chunks.top + i / chunks.columns * chunks.quads;
        const int64_t right = min_i64(left + chunks.quads + 1, chunks.width);
        const int64_t bottom = min_i64(top + chunks.quads + 1, chunks.height);
        uint8_t any = 0;
        for (int64_t y = max_i64(top, 0); y < bottom && !any; y++)
            for (int64_t x = max_i64(left, 0); x < right; x++)
                any |= weights[(y * chunks.width + x) * step];
        tile->chunk_layers[i] = (uint8_t)(tile->chunk_layers[i] + (any != 0));
    }
}

static void check_weights(const Tile *tile, const Raster *raster, const uint8_t *samples,
                          int64_t side, int channel) {
    const uint8_t *weights = samples + channel;
    const int64_t step = raster->channels, count = side * raster_shape(tile->region, raster).height;
    const int material = raster->which[channel];
    if (material >= 0)
        keep_edges(tile, SLOT_MATERIALS + material, weights, side, step, 1);
    /* Where the sums hold, a weight that is wrongly 0 makes another wrong. */
    FaultCount off = {0};
    for (int64_t i = 0; i < count && (tile->mixes || material < 0); i++)
        if (weights[i * step])
            tally(&off, i,
                  material < 0 || weights[i * step] != mix_weight(&tile->mixes[i], material));
    verify_report(tile, material < 0 ? EXPORT_WEIGHTS : EXPORT_PAINT, raster->name, side, off,
                  FAIL("a weight of %d that the ground does not have", weights[off.first * step]));
#pragma omp critical(export_sums)
    {
        for (int64_t i = 0; i < count; i++)
            tile->sums[i] = (uint16_t)(tile->sums[i] + weights[i * step]);
        if (tile->region->limits.limit)
            count_chunks(tile, weights, step);
    }
}

static void check_labels(const Tile *tile, const Raster *raster, const uint8_t *samples,
                         int64_t side) {
    const uint32_t *words = (const uint32_t *)samples,
                   count = (uint32_t)tile->region->material_count;
    FaultCount unknown = {0}, off = {0};
    for (int64_t i = 0; i < side * side; i++) {
        const bool is_word = raster->content == RASTER_CONTROL;
        tally(&unknown, i,
              is_word ? words[i] >> 27 >= count || (words[i] >> 22 & 31) >= count
                      : samples[i] >= count);
        if (tile->mixes)
            tally(&off, i,
                  is_word ? words[i] != sample_control_word(tile->mixes[i], tile->holes[i])
                          : samples[i] != tile->mixes[i].material[0]);
    }
    verify_report(tile, EXPORT_WEIGHTS, raster->name, side, unknown,
                  FAIL("a material with no name"));
    verify_report(tile, EXPORT_PAINT, raster->name, side, off, FAIL("the ground's paint differs"));
}

static Status check_holes(const Tile *tile, const Raster *raster, const uint8_t *samples,
                          Pool *pool) {
    const Region *region = tile->region;
    const Posts posts = region_tile_posts(region, tile->place, region->engine->holes);
    if (region->engine->holes == ON_VERTICES)
        keep_edges(tile, SLOT_HOLES, samples, posts.width, 1, 1);
    if (!region->ground)
        return OK;
    float *heights = POOL_ARRAY(pool, float, posts.width *posts.height);
    uint8_t *holes = POOL_ARRAY(pool, uint8_t, posts.width * posts.height);
    TRY(pool_status(pool));
    TRY(sample_holes(region, posts, heights, holes));
    FaultCount off = {0};
    for (int64_t i = 0; i < posts.width * posts.height; i++)
        tally(&off, i,
              samples[i] !=
                  (holes[i] ? region->engine->hole_value : 255 - region->engine->hole_value));
    verify_report(tile, EXPORT_PAINT, raster->name, posts.width, off,
                  FAIL("the ground's holes differ"));
    return OK;
}

Status verify_raster(const Tile *tile, const Raster *raster, Pool *pool) {
    const Region *region = tile->region;
    const int64_t side = raster_shape(region, raster).width;
    const int bytes = raster_sample_bytes(region->engine, raster);
    Text file = {0};
    uint8_t *samples = NULL;
    Status status = tile->verifier->load(raster->name, &file);
    if (!status.failed)
        status = decode_raster(region, raster, &file, pool, &samples);
    list_free(&file);
    TRY(status);
    if (raster->content == RASTER_HEIGHT || raster->content == RASTER_MAP)
        keep_edges(tile, raster->content == RASTER_MAP ? SLOT_MAPS + raster->which[0] : 0, samples,
                   side, bytes, bytes);
    if (raster->content == RASTER_HEIGHT)
        check_heights(tile, raster, samples);
    for (int channel = 0; raster->content == RASTER_WEIGHTS && channel < raster->channels;
         channel++)
        check_weights(tile, raster, samples, side, channel);
    if (raster->content == RASTER_CONTROL || raster->content == RASTER_TOP)
        check_labels(tile, raster, samples, side);
    return raster->content == RASTER_HOLES ? check_holes(tile, raster, samples, pool) : OK;
}
