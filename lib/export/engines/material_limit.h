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

enum { LIMIT_MATERIALS = 64 };

typedef struct {
    uint32_t weights[LIMIT_MATERIALS]; /* summed over the chunk */
    uint64_t kept, dropped;            /* a bit for each material */
} LimitChunk;

typedef struct {
    int limit;             /* 0 for none */
    int64_t quads, fade;   /* a chunk's side, and the width of a fade */
    int64_t columns, rows; /* of chunks */
    uint64_t favoured;     /* materials that a chunk keeps before heavier ones */
    LimitChunk *chunks;    /* north row first */
    uint8_t *anchors;      /* at the chunks' corners */
    int64_t chunks_that_drop;
} MaterialLimit;

/* Allocates for the fields up to `favoured`. The caller then sums every chunk's weights, and calls
 * material_limit_choose. */
Status material_limit_start(MaterialLimit *limits, Pool *pool);
void material_limit_choose(MaterialLimit *limits);

/* If the chunks have no more materials among them than one may, gives each of them all of those and
 * lifts the limit. */
void material_limit_share(MaterialLimit *limits);

/* Changes `count` mixes of a row of the lattice, from `column`. */
void material_limit_apply(const MaterialLimit *limits, int64_t column, int64_t row, int64_t count,
                          Mix *mixes);

#endif
