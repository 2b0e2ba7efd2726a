/* The layers that say where water can go. */
#ifndef GRABEN_WORLD_RIVERS_GROUND_H
#define GRABEN_WORLD_RIVERS_GROUND_H

#include "flow/lake.h"
#include "flow/lattice.h"
#include "flow/sand.h"
#include "grid/frame.h"

/* Only the frame and the heights are needed. With no land layer there is no sea. Lakes
 * count as land, and their height is their bed. */
typedef struct {
    const Frame *frame;
    const float *height;
    const uint8_t *land, *lake, *distributary;
    const float *lake_level, *course_m, *ice_m;
    const float *rain_m_yr, *evaporation_m_yr; /* the second is potential */
    const float *dune_m, *dune_supply;         /* water runs under blown sand, and soaks into it */
    const float *bed_contrast;                 /* above 0 in layered rock */
} WaterGround;

/* A sand sea sheds no water, and takes in any stream that is less than a river. */
static inline bool ground_soaks(const WaterGround *g, int64_t cell) {
    return g->dune_supply && g->dune_supply[cell] > SOAKING_SUPPLY;
}

/* A lake needs a level, and ground that is no higher than that. */
static inline bool ground_has_lake(const WaterGround *g, int64_t cell) {
    return g->lake && g->lake_level &&
           (g->lake[cell] == LAKE_SPILLS || g->lake[cell] == LAKE_CLOSED) &&
           (!g->land || g->land[cell]) && g->lake_level[cell] >= g->height[cell] &&
           g->lake_level[cell] <= MAX_HEIGHT;
}

/* A closed lake with no level is the floor of a dry basin, where water ends and leaves no lake. */
static inline bool ground_has_floor(const WaterGround *g, int64_t cell) {
    return g->lake && g->lake_level && g->lake[cell] == LAKE_CLOSED && isnan(g->lake_level[cell]) &&
           (!g->land || g->land[cell]);
}

#endif
