/* Mixing a block's layers into a tile's, by a share for each sample. */
#ifndef GRABEN_TILE_KEEP_BLEND_H
#define GRABEN_TILE_KEEP_BLEND_H

#include "tile/keep/join.h"
#include "tile/keep/shape.h"

/* One block, where it meets the tile. Arrays are over the block. */
typedef struct {
    Join *join;
    const KeptTiles *kept;
    Grid *block;
    Overlap overlap;
    KeepPlace *places;
    uint8_t *share; /* of the kept value, in 255ths */
    ShapeLayers old, now;
} BlockOnTile;

#define EACH_SAMPLE(meeting, x, y)                                                                 \
    for (int64_t y = (meeting)->overlap.box.top;                                                   \
         y < (meeting)->overlap.box.top + (meeting)->overlap.box.height; y++)                      \
        for (int64_t x = (meeting)->overlap.box.left;                                              \
             x < (meeting)->overlap.box.left + (meeting)->overlap.box.width; x++)

static inline int64_t in_block(const BlockOnTile *meeting, int64_t x, int64_t y) {
    return y * meeting->block->frame.width + x;
}

static inline int64_t in_tile(const BlockOnTile *meeting, int64_t x, int64_t y) {
    return overlap_sample(&meeting->overlap, &meeting->join->tile->frame, x, y);
}

/* Numbers are blended, and labels go by the greater share. */
Status blend_layer(const BlockOnTile *meeting, const Layer *old, Layer *now);

/* The materials with their weights. */
Status blend_mixes(const BlockOnTile *meeting);

#endif
