/* The world on coarse blocks of cells, where towns are sited and roads are first sought. */
#ifndef GRABEN_WORLD_SETTLE_BLOCKS_H
#define GRABEN_WORLD_SETTLE_BLOCKS_H

#include "field/histogram.h"
#include "field/landmass.h"
#include "world/settle/terrain.h"

typedef struct {
    const Terrain *ground;
    Frame frame; /* of the blocks, stretched over the map */
    Landmasses masses;
    Landmasses pieces; /* of the ground that a road can cross */
    int32_t *piece;    /* of each block, from 1; 0 where a road can cross none of it */
    float *height_m, *slope;
    float *open_share, *river_share;
    float *area_m2;         /* the greatest drainage */
    Histogram *heights;     /* of all the land's cells */
    int64_t *mass_of_piece; /* each landmass is its index plus 1 */
    Pool pool;
} Blocks;

/* Free its pool even if this fails. */
Status blocks_survey(Blocks *blocks, const Terrain *ground, const bool *not_class);

/* The index plus 1 of the landmass that holds a cell, or 0. */
int64_t landmass_holding(const Landmasses *masses, const Frame *frame, int64_t cell);

static inline Vec3 block_place(const Blocks *blocks, int64_t block) {
    const int64_t row = block / blocks->frame.width;
    return (Vec3){.x = ((double)(block % blocks->frame.width) + 0.5) * blocks->frame.cell_m,
                  .y = blocks->ground->map.height_m *
                       (1 - ((double)row + 0.5) / (double)blocks->frame.height)};
}

static inline int64_t block_under(const Blocks *blocks, Vec3 at) {
    return raster_under(&blocks->frame, &blocks->ground->map, at);
}

#endif
