/* The tiles of an output folder that go with its world.grid. Each call dies on failure. */
#ifndef GRABEN_LOCK_TILES_BUILT_H
#define GRABEN_LOCK_TILES_BUILT_H

#include "lock/capture.h"
#include "mosaic/scatter/instances.h"
#include "tile/earthworks/decal.h"

typedef struct {
    const Grid *grid;
    const Instances *things; /* or NULL, if its scatter is not built or is stale */
    bool is_sculpted;        /* by the build's sculpts; if not, by none */
} BuiltTile;

typedef struct {
    List tiles; /* of BuiltTile */
    const Decal *sculpts;
    int64_t sculpt_count;
} Built;

/* Those on that lattice which meet one of the blocks (of Frame). */
Built built_load(const Capture *capture, const Frame *lattice, const List *blocks);

#endif
