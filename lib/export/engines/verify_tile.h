/* Inside a verifier: the tile that is being read. */
#ifndef GRABEN_EXPORT_ENGINES_VERIFY_TILE_H
#define GRABEN_EXPORT_ENGINES_VERIFY_TILE_H

#include "export/engines/verify.h"

/* Each kind of sample that can lie on a seam has a slot. */
enum { SLOT_HOLES = 1, SLOT_MAPS, SLOT_MATERIALS = SLOT_MAPS + REGION_MAPS };
enum { WEST, NORTH, EAST, SOUTH, SIDES };

typedef struct {
    Verifier *verifier;
    const Region *region;
    TileIndex place;
    int64_t rank, slots;
    uint32_t *edges; /* for each side and slot, `side` samples */
    uint16_t *sums;
    uint8_t *chunk_layers;
    Mix *mixes;     /* the ground's; NULL if there is none, or if a limit changed them */
    float *heights; /* the ground's */
    uint8_t *holes;
} Tile;

/* The faults of one rule in one file, and the sample of the first. */
typedef struct {
    int64_t count, first;
} FaultCount;

static inline void tally(FaultCount *tally, int64_t index, bool is_fault) {
    if (is_fault && !tally->count++)
        tally->first = index;
}

static inline uint32_t *edge_of(const Tile *tile, int side, int64_t slot) {
    return tile->edges + (side * tile->slots + slot) * tile->region->side;
}

/* The chunks that a tile's paint touches. Those of a joined landscape do not follow its tiles, so
 * the first may start outside. */
typedef struct {
    int64_t quads, left, top, columns, rows;
    int64_t width, height; /* of the paint */
} TileChunks;
TileChunks verify_chunks(const Tile *tile);

/* Records a tally, if it has any faults, as lying in the file `name` of `side` columns. */
void verify_report(const Tile *tile, ExportRule rule, const char *name, int64_t side,
                   FaultCount found, Status what);

/* Reads one file, checks what it can alone, and adds it to the tile's edges and sums. Fails if it
 * cannot be read. */
Status verify_raster(const Tile *tile, const Raster *raster, Pool *pool);

#endif
