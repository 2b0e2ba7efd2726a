/* The part of the coarse grid under a tile, made into the smooth fields that its detail follows.
 * Each value depends only on the cells within patch_halo of it. */
#ifndef GRABEN_TILE_REFINE_PATCH_H
#define GRABEN_TILE_REFINE_PATCH_H

#include "grid/grid.h"
#include "tile/refine/window.h"

/* The world's layers that a tile is made from. All but the first are optional. */
typedef enum {
    FROM_HEIGHT,
    FROM_LAND,
    FROM_LAKE,
    FROM_LAKE_LEVEL,
    FROM_WATER,
    FROM_WATER_COVER,
    FROM_ERODIBILITY,
    FROM_AREA,
    FROM_SEDIMENT,
    FROM_EXPOSURE,
    FROM_PROTECT,
    FROM_CLASS,
    FROM_ROCK,
    FROM_BIOME,
    FROM_LAYERS
} PatchSource;
enum { PATCH_KINDS = FROM_LAYERS - FROM_CLASS };
const char *patch_source_name(int source);

/* Control points of cubic B-splines. Those with no unit run from 0 to 1. */
typedef enum {
    FIELD_HEIGHT_M,
    FIELD_HARDNESS,
    FIELD_STREAM,  /* the floor of a valley with a river */
    FIELD_PROTECT, /* ground to be left as it is */
    FIELD_SHORE_M, /* distance from the sea or a lake; negative on the water */
    FIELD_CLIFF_M, /* the height of the land just behind the sea's shore */
    FIELD_SURF,
    FIELD_SAND,
    PATCH_FIELDS
} PatchField;

typedef enum { BODY_NONE, BODY_SEA, BODY_LAKE } WaterBody;

typedef struct {
    CoreBox box; /* in the source's cells */
    float cell_m;
    float *fields[PATCH_FIELDS];
    uint8_t *body;       /* the water that is here or within a few cells */
    float *level_m;      /* its surface */
    uint32_t *kinds;     /* a byte each for class, rock and biome, and 1 in the top byte at sea */
    float shore_reach_m; /* FIELD_SHORE_M stops here */
} Patch;

int64_t patch_halo(const Frame *source);

Status patch_make(const Grid *source, const Frame *tile, Pool *pool, Patch *patch);

#endif
