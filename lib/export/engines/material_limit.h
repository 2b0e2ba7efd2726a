/* A limit on the materials in each square chunk of a lattice. Chunks share their edges.
 *
 * A chunk keeps its heaviest materials. One that it drops fades to nothing as it nears that chunk,
 * so it is 0 on both sides of the edge. Its weight goes to the other materials of the place, or
 * where there are none to the anchors: each corner's heaviest material, which its four chunks all
 * keep. */
#ifndef GRABEN_EXPORT_ENGINES_MATERIAL_LIMIT_H
#define GRABEN_EXPORT_ENGINES_MATERIAL_LIMIT_H

#include "base/memory.h"
#include "mosaic/mix.h"

enum { QUOTA_MATERIALS = 64 };

typedef struct {
    uint32_t weights[QUOTA_MATERIALS]; /* summed over the chunk */
    uint64_t kept, dropped;            /* a bit for each material */
} QuotaChunk;

typedef struct {
    int limit;             /* 0 for none */
    int64_t quads, fade;   /* a chunk's side, and the width of a fade */
    int64_t columns, rows; /* of chunks */
    uint64_t favoured;     /* materials that a chunk keeps before heavier ones */
    QuotaChunk *chunks;    /* north row first */
    uint8_t *anchors;      /* at the chunks' corners */
    int64_t chunks_that_drop;
} Quota;

/* Allocates for the fields up to `favoured`. The caller then sums every chunk's weights, and calls
 * quota_choose. */
Status quota_start(Quota *quota, Pool *pool);
void quota_choose(Quota *quota);

/* Changes `count` mixes of a row of the lattice, from `column`. */
void quota_apply(const Quota *quota, int64_t column, int64_t row, int64_t count, Mix *mixes);

#endif
