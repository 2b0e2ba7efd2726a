#include "engines/verify.h"

#include <float.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "engines/decode.h"
#include "engines/sample.h"

/* Each kind of sample that can lie on a seam has a slot. */
enum { SLOT_HOLES = 1, SLOT_MAPS, SLOT_MATERIALS = SLOT_MAPS + REGION_MAPS };
enum { WEST, NORTH, EAST, SOUTH, SIDES };

/* Beyond half a step, for the rounding of the manifest's decimals. */
#define SLACK_STEPS 1e-6

typedef struct {
    Verifier *verifier;
    const Region *region;
    TilePlace place;
    int64_t rank, slots;
    uint32_t *edges; /* for each side and slot, `side` samples */
    uint16_t *sums;
    uint8_t *chunk_layers;
    Mix *mixes;     /* the ground's; NULL if there is none, or if a quota changed them */
    float *heights; /* the ground's */
    uint8_t *holes;
} Tile;

/* The faults of one rule in one file, and the sample of the first. */
typedef struct {
    int64_t count, first;
} Tally;

static inline void tally(Tally *tally, int64_t index, bool is_fault) {
    if (is_fault && !tally->count++)
        tally->first = index;
}

void verify_fault(Verifier *verifier, ExportRule rule, int64_t rank, int64_t count, Status first) {
#pragma omp critical(export_fault)
    {
        ExportFaults *faults = &verifier->faults[rule];
        if (!faults->count || rank < faults->rank)
            *faults = (ExportFaults){faults->count, rank, first};
        faults->count += count;
    }
}

static void report(const Tile *tile, ExportRule rule, const char *name, int64_t side, Tally found,
                   Status what) {
    if (found.count)
        verify_fault(tile->verifier, rule, tile->rank, found.count,
                     FAIL("%s, column %lld, row %lld from the north: %s", name,
                          (long long)(found.first % side), (long long)(found.first / side),
                          what.cause));
}

static uint32_t *edge_of(const Tile *tile, int side, int64_t slot) {
    return tile->edges + (side * tile->slots + slot) * tile->region->side;
}

static void keep_edges(const Tile *tile, int64_t slot, const uint8_t *samples, int64_t side,
                       int64_t step, int bytes) {
    const int64_t starts[SIDES] = {0, 0, side - 1, (side - 1) * side};
    for (int edge = 0; edge < SIDES; edge++)
        for (int64_t i = 0; i < side; i++)
            memcpy(&edge_of(tile, edge, slot)[i],
                   samples + (starts[edge] + i * (edge % 2 ? 1 : side)) * step, (size_t)bytes);
}

static double height_at(const Region *region, const uint8_t *samples, int64_t i, double step_m) {
    return step_m ? region->elevation_m[0] + ((const uint16_t *)samples)[i] * step_m
                  : ((const float *)samples)[i];
}

static void check_heights(const Tile *tile, const Raster *raster, const uint8_t *samples) {
    const Region *region = tile->region;
    const double step_m = region->engine->code_steps ? region_step_m(region) : 0;
    const double most_m = step_m * (0.5 + SLACK_STEPS), missing_m = sample_missing_m(region);
    const double low_m = region->heights_m[0] - most_m, high_m = region->heights_m[1] + most_m;
    Tally beyond = {0}, off = {0}, holes = {0};
    double worst_m = 0;
    for (int64_t i = 0; i < region->side * region->side; i++) {
        const double height_m = height_at(region, samples, i, step_m);
        const bool is_hole = height_m == FLT_MAX;
        tally(&beyond, i, !is_hole && !(height_m >= low_m && height_m <= high_m));
        if (!tile->heights)
            continue;
        tally(&holes, i, !step_m && is_hole != tile->holes[i]);
        const double off_m =
            fabs(height_m - (isnan(tile->heights[i]) ? missing_m : tile->heights[i]));
        tally(&off, i, !is_hole && !(off_m <= most_m));
        worst_m = !is_hole && off_m > worst_m ? off_m : worst_m;
    }
    tile->verifier->worst_m = fmax(tile->verifier->worst_m, worst_m);
    report(tile, EXPORT_CLIPPING, raster->name, region->side, beyond,
           FAIL("%.7g m is outside the ground's %.7g to %.7g m",
                height_at(region, samples, beyond.first, step_m), region->heights_m[0],
                region->heights_m[1]));
    report(tile, EXPORT_PAINT, raster->name, region->side, holes,
           FAIL("the ground's holes differ"));
    if (off.count)
        report(tile, EXPORT_HEIGHTS, raster->name, region->side, off,
               FAIL("%.7g m where the ground has %.7g m",
                    height_at(region, samples, off.first, step_m), tile->heights[off.first]));
}

static void count_chunks(const Tile *tile, const uint8_t *weights, int64_t side, int64_t step) {
    const int64_t quads = tile->region->engine->chunk_quads(tile->region),
                  across = (side - 1) / quads;
    for (int64_t chunk = 0; chunk < across * across; chunk++) {
        const uint8_t *corner = weights + (chunk / across * side + chunk % across) * quads * step;
        uint8_t any = 0;
        for (int64_t y = 0; y <= quads && !any; y++)
            for (int64_t x = 0; x <= quads; x++)
                any |= corner[(y * side + x) * step];
        tile->chunk_layers[chunk] = (uint8_t)(tile->chunk_layers[chunk] + (any != 0));
    }
}

static void check_weights(const Tile *tile, const Raster *raster, const uint8_t *samples,
                          int64_t side, int channel) {
    const uint8_t *weights = samples + channel;
    const int64_t step = raster->channels;
    const int material = raster->which[channel];
    if (material >= 0)
        keep_edges(tile, SLOT_MATERIALS + material, weights, side, step, 1);
    /* Where the sums hold, a weight that is wrongly 0 makes another wrong. */
    Tally off = {0};
    for (int64_t i = 0; i < side * side && (tile->mixes || material < 0); i++)
        if (weights[i * step])
            tally(&off, i,
                  material < 0 || weights[i * step] != mix_weight(&tile->mixes[i], material));
    report(tile, material < 0 ? EXPORT_WEIGHTS : EXPORT_PAINT, raster->name, side, off,
           FAIL("a weight of %d that the ground does not have", weights[off.first * step]));
#pragma omp critical(export_sums)
    {
        for (int64_t i = 0; i < side * side; i++)
            tile->sums[i] = (uint16_t)(tile->sums[i] + weights[i * step]);
        if (tile->region->quota.limit)
            count_chunks(tile, weights, side, step);
    }
}

static void check_labels(const Tile *tile, const Raster *raster, const uint8_t *samples,
                         int64_t side) {
    const uint32_t *words = (const uint32_t *)samples,
                   count = (uint32_t)tile->region->material_count;
    Tally unknown = {0}, off = {0};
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
    report(tile, EXPORT_WEIGHTS, raster->name, side, unknown, FAIL("a material with no name"));
    report(tile, EXPORT_PAINT, raster->name, side, off, FAIL("the ground's paint differs"));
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
    Tally off = {0};
    for (int64_t i = 0; i < posts.width * posts.height; i++)
        tally(&off, i,
              samples[i] !=
                  (holes[i] ? region->engine->hole_value : 255 - region->engine->hole_value));
    report(tile, EXPORT_PAINT, raster->name, posts.width, off, FAIL("the ground's holes differ"));
    return OK;
}

static Status check_raster(const Tile *tile, const Raster *raster, Pool *pool) {
    const Region *region = tile->region;
    const int64_t side =
        region_tile_posts(region, tile->place, raster_siting(region->engine, raster)).width;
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

static void check_sums(const Tile *tile, const char *name, int64_t side) {
    const Region *region = tile->region;
    Tally off = {0};
    for (int64_t i = 0; i < side * side; i++)
        tally(&off, i, tile->sums[i] != MIX_TOTAL);
    report(tile, EXPORT_WEIGHTS, name, side, off,
           FAIL("the weights sum to %d", tile->sums[off.first]));
    const int64_t quads = region->quota.limit ? region->engine->chunk_quads(region) : side;
    for (int64_t across = (side - 1) / quads, i = 0; i < across * across; i++)
        report(tile, EXPORT_WEIGHTS, name, side,
               (Tally){tile->chunk_layers[i] > region->quota.limit,
                       (i / across * side + i % across) * quads},
               FAIL("this chunk has %d materials, past the limit of %d", tile->chunk_layers[i],
                    region->quota.limit));
}

/* `kept` is the neighbour's edge, and then becomes this tile's opposite one. Its last word says
 * whether it is whole. */
static void check_seam(const Tile *tile, const char *name, int side, uint32_t *kept,
                       bool is_whole) {
    const int64_t length = tile->region->side, count = tile->slots * length;
    const uint32_t *own = edge_of(tile, side, 0);
    const bool meets = is_whole && kept[count] && (side == WEST ? tile->place.x : tile->place.y);
    Tally off = {0};
    for (int64_t i = 0; i < count && meets; i++)
        tally(&off, i, own[i] != kept[i]);
    const int64_t slot = off.first / length;
    report(tile, EXPORT_SEAMS, name, length,
           (Tally){off.count, off.first % length * (side == WEST ? length : 1)},
           FAIL("its %s differs from that of the tile to the %s",
                !slot                   ? "height"
                : slot == SLOT_HOLES    ? "hole"
                : slot < SLOT_MATERIALS ? REGION_MAP[slot - SLOT_MAPS].name
                                        : "paint",
                side == WEST ? "west" : "north"));
    memcpy(kept, edge_of(tile, side + 2, 0), (size_t)count * sizeof *kept);
    kept[count] = is_whole;
}

static Status start_tile(Tile *tile, Pool *pool) {
    const Region *region = tile->region;
    const int64_t cells = region->side * region->side;
    tile->edges = POOL_ARRAY(pool, uint32_t, SIDES * tile->slots * region->side);
    tile->sums = POOL_ARRAY(pool, uint16_t, cells);
    tile->chunk_layers = POOL_ARRAY(pool, uint8_t, region->quota.limit ? cells : 0);
    if (!region->ground)
        return pool_status(pool);
    tile->heights = POOL_ARRAY(pool, float, cells);
    tile->holes = POOL_ARRAY(pool, uint8_t, cells);
    tile->mixes =
        region->quota.limit || tile->verifier->skips_paint ? NULL : POOL_ARRAY(pool, Mix, cells);
    TRY(pool_status(pool));
    TRY(sample_holes(region, region_tile_posts(region, tile->place, ON_VERTICES), tile->heights,
                     tile->holes));
    return tile->mixes
               ? sample_mixes(region, region_tile_posts(region, tile->place, region->engine->paint),
                              tile->mixes)
               : OK;
}

static void check_tile(const Tile *tile, const Raster *rasters, int count) {
    const Region *region = tile->region;
    bool is_whole = true;
    PARALLEL_JOBS_WITH(region->side * region->side, reduction(&& : is_whole))
    for (int i = 0; i < count; i++) {
        Pool pool = {0};
        Tile ranked = *tile;
        ranked.rank += i;
        const Status status = check_raster(&ranked, &rasters[i], &pool);
        if (status.failed)
            verify_fault(tile->verifier, EXPORT_SIZES, ranked.rank, 1,
                         FAIL("%s: %s", rasters[i].name, status.cause));
        is_whole = is_whole && !status.failed;
        pool_free(&pool);
    }
    char name[64];
    snprintf(name, sizeof name, "tile x %lld y %lld", (long long)tile->place.x,
             (long long)tile->place.y);
    if (is_whole && region->engine->chunk_quads) /* the engines that take weights */
        check_sums(tile, name, region->side - (region->engine->paint != ON_VERTICES));
    uint32_t *kept = tile->verifier->edges;
    if (region->side > region->stride) {
        check_seam(tile, name, WEST, kept, is_whole);
        check_seam(tile, name, NORTH, kept + (1 + tile->place.x) * (tile->slots * region->side + 1),
                   is_whole);
    }
}

Status verify_tile(Verifier *verifier, TilePlace place, const Raster *rasters, int count) {
    const Region *region = &verifier->region;
    Tile tile = {verifier, region, place,
                 (place.y * region->columns + place.x) * REGION_MAX_RASTERS,
                 .slots = SLOT_MATERIALS + region->material_count};
    if (!verifier->edges)
        verifier->edges = POOL_ARRAY(&verifier->pool, uint32_t,
                                     (1 + region->columns) * (tile.slots * region->side + 1));
    TRY(pool_status(&verifier->pool));
    Pool pool = {0};
    const Status status = start_tile(&tile, &pool);
    mosaic_release(region->ground);
    if (!status.failed)
        check_tile(&tile, rasters, count);
    pool_free(&pool);
    return status;
}
