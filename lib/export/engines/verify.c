#include "export/engines/verify_tile.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "export/engines/sample.h"

void verify_fault(Verifier *verifier, ExportRule rule, int64_t rank, int64_t count, Status first) {
#pragma omp critical(export_fault)
    {
        ExportFaults *faults = &verifier->faults[rule];
        if (!faults->count || rank < faults->rank)
            *faults = (ExportFaults){faults->count, rank, first};
        faults->count += count;
    }
}

void verify_report(const Tile *tile, ExportRule rule, const char *name, int64_t side,
                   FaultCount found, Status what) {
    if (found.count)
        verify_fault(tile->verifier, rule, tile->rank, found.count,
                     FAIL("%s, column %lld, row %lld from the north: %s", name,
                          (long long)(found.first % side), (long long)(found.first / side),
                          what.cause));
}

TileChunks verify_chunks(const Tile *tile) {
    const Posts paint = region_tile_posts(tile->region, tile->place, tile->region->engine->paint);
    const int64_t quads = tile->region->engine->chunk_quads(tile->region);
    const int64_t left = -(paint.column % quads), top = -(paint.row % quads);
    return (TileChunks){quads,
                        left,
                        top,
                        ceil_div(paint.width - 1 - left, quads),
                        ceil_div(paint.height - 1 - top, quads),
                        paint.width,
                        paint.height};
}

static void check_sums(const Tile *tile, const char *name) {
    const TileChunks chunks = verify_chunks(tile);
    const int limit = tile->region->limits.limit;
    FaultCount off = {0};
    for (int64_t i = 0; i < chunks.width * chunks.height; i++)
        tally(&off, i, tile->sums[i] != MIX_TOTAL);
    verify_report(tile, EXPORT_WEIGHTS, name, chunks.width, off,
                  FAIL("the weights sum to %d", tile->sums[off.first]));
    for (int64_t i = 0; i < chunks.columns * chunks.rows && limit; i++) {
        const int64_t x = max_i64(chunks.left + i % chunks.columns * chunks.quads, 0);
        const int64_t y = max_i64(chunks.top + i / chunks.columns * chunks.quads, 0);
        verify_report(tile, EXPORT_WEIGHTS, name, chunks.width,
                      (FaultCount){tile->chunk_layers[i] > limit, y * chunks.width + x},
                      FAIL("this chunk has %d materials, past the limit of %d",
                           tile->chunk_layers[i], limit));
    }
}

/* `kept` is the neighbour's edge, and then becomes this tile's opposite one. Its last word says
 * whether it is whole. */
static void check_seam(const Tile *tile, const char *name, int side, uint32_t *kept,
                       bool is_whole) {
    const int64_t length = tile->region->side, count = tile->slots * length;
    const uint32_t *own = edge_of(tile, side, 0);
    const bool meets = is_whole && kept[count] && (side == WEST ? tile->place.x : tile->place.y);
    FaultCount off = {0};
    for (int64_t i = 0; i < count && meets; i++)
        tally(&off, i, own[i] != kept[i]);
    const int64_t slot = off.first / length;
    verify_report(tile, EXPORT_SEAMS, name, length,
                  (FaultCount){off.count, off.first % length * (side == WEST ? length : 1)},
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
    const int64_t cells = region->side * region->side_y;
    tile->edges = POOL_ARRAY(pool, uint32_t, SIDES * tile->slots * region->side);
    tile->sums = POOL_ARRAY(pool, uint16_t, cells);
    tile->chunk_layers = POOL_ARRAY(pool, uint8_t, region->limits.limit ? cells : 0);
    if (!region->ground)
        return pool_status(pool);
    tile->heights = POOL_ARRAY(pool, float, cells);
    tile->holes = POOL_ARRAY(pool, uint8_t, cells);
    tile->mixes =
        region->limits.limit || tile->verifier->skips_paint ? NULL : POOL_ARRAY(pool, Mix, cells);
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
    PARALLEL_JOBS_WITH(region->side * region->side_y, reduction(&& : is_whole))
    for (int i = 0; i < count; i++) {
        Pool pool = {0};
        Tile ranked = *tile;
        ranked.rank += i;
        const Status status = verify_raster(&ranked, &rasters[i], &pool);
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
        check_sums(tile, name);
    uint32_t *kept = tile->verifier->edges;
    if (region->side > region->stride) {
        check_seam(tile, name, WEST, kept, is_whole);
        check_seam(tile, name, NORTH, kept + (1 + tile->place.x) * (tile->slots * region->side + 1),
                   is_whole);
    }
}

Status verify_tile(Verifier *verifier, TileIndex place, const Raster *rasters, int count) {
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
