/* The coarse grid's flow, as lines that run unbroken from the heads of its valleys to its rivers,
 * lakes and sea: channels where the water has power, and dry swales where it has little. */
#ifndef GRABEN_TILE_DETAIL_STREAMS_H
#define GRABEN_TILE_DETAIL_STREAMS_H

#include "tile/detail/relief.h"

/* How far, in its cells, the patch bears on the streams over a place: by its heights, and by all
 * else. */
int64_t streams_height_reach(const Frame *source);
int64_t streams_reach(const Frame *source);

/* What the large octaves add to a box of the patch's cells, at `parts` samples to a cell's side. */
typedef struct {
    float *added_m; /* or NULL */
    CoreBox box;
    int64_t parts;
} LargeRelief;

/* Finds those that can change a tile. */
Status streams_find(const Patch *patch, const LargeRelief *large, const DetailOptions *options,
                    const Frame *tile, Pool *pool, Stamps *streams);

#endif
