/* A window of the ground, cut into the square tiles that a game engine imports. Every vertex lies
 * on one lattice and is sampled from its place on it, so tiles agree wherever they meet. */
#ifndef GRABEN_EXPORT_ENGINES_REGION_H
#define GRABEN_EXPORT_ENGINES_REGION_H

#include "base/json_write.h"
#include "export/engines/material_limit.h"
#include "formats/file_names.h"
#include "formats/picture.h"
#include "mosaic/mosaic.h"

#define REGION_MANIFEST "Region.json"

enum { REGION_MAX_TILES = 1 << 16, REGION_MAPS = 3, REGION_MAX_RASTERS = LIMIT_MATERIALS + 8 };

typedef struct Engine Engine;

typedef struct {
    const Engine *engine;
    Mosaic *ground;

    int64_t size;         /* the engine's legal size */
    bool is_joined;       /* the importer lays the tiles side by side, to make one landscape */
    int64_t side, stride; /* a tile's vertices across, and the steps from one tile to the next */
    int64_t side_y;       /* its vertices down, which only a joined tile has more or fewer of */
    int64_t columns, rows;
    double spacing_m, east_m, north_m; /* of the north-west vertex */

    double elevation_m[2]; /* what the codes span */
    float heights_m[2];    /* what the ground spans */
    int64_t missing;       /* vertices with no height */
    float block_relief_m;  /* the most that the heights differ within one of the engine's blocks */
    bool has_holes;

    int material_count;
    const ClassLabel *materials;
    PortableWord words[LIMIT_MATERIALS];
    const char *map_layers[REGION_MAPS]; /* where each of REGION_MAP comes from, or NULL */
    MaterialLimit limits;
} Region;

/* x runs east and y south, from 0. */
typedef struct {
    int64_t x, y;
} TileIndex;

typedef enum {
    RASTER_HEIGHT,  /* 16-bit codes, or floats where the engine has no codes */
    RASTER_WEIGHTS, /* a byte for each of its materials */
    RASTER_CONTROL, /* Terrain3D's words */
    RASTER_TOP,     /* the heaviest material */
    RASTER_HOLES,
    RASTER_MAP,
} RasterContent;

/* What the manifest calls each but the maps. */
extern const char *const RASTER_KEYS[RASTER_MAP];

typedef enum { STORED_PNG, STORED_RAW, STORED_RAW_SOUTH_FIRST, STORED_EXR } RasterStorage;

/* One file of a tile. */
typedef struct {
    RasterContent content;
    RasterStorage storage;
    int channels; /* of weights: 1 or 4 */
    int which[4]; /* their materials, -1 for none; or the index of a map */
    char name[PORTABLE_MAX_PATH + 1];
} Raster;

/* Where an engine wants a kind of sample. */
typedef enum {
    ON_VERTICES,
    ON_QUADS, /* at the middle of each */
    ON_SPAN,  /* as many as quads, but spread so that the first and last are on the tile's edges */
} Siting;

struct Engine {
    const char *name, *title;

    int64_t least_size, most_size;
    int64_t usual_sizes[2]; /* a size that nobody chose is between these, and passes is_usual */
    bool (*is_legal)(int64_t size), (*is_usual)(int64_t size);
    const char *size_rule;
    bool shares_edges, can_join; /* its importer can make one landscape of the tiles */
    double spacings_m[2];        /* the least and the most that it takes; 0 for any */

    double code_steps; /* the code that would stand for the top of the range; 0 for floats */
    double kept_steps; /* where the engine keeps fewer than that; else 0 */
    int block_quads;   /* where it packs heights in square blocks, their side; else 0 */
    RasterStorage heights;
    int most_materials, weight_channels; /* 0 channels stands for 1 */
    int usual_layer_limit;               /* for a chunk, unless another is given; 0 for none */
    Siting paint, holes;
    uint8_t hole_value; /* in a RASTER_HOLES; its complement is ground */

    /* The engine's first level axis runs east. Its second runs south, or north if `south` is -1. */
    double units_per_m, south;
    bool is_y_up;
    TileIndex (*origin)(const Region *region); /* the vertex at 0, 0 */

    int64_t (*chunk_quads)(const Region *region); /* where layers can be limited; else NULL */
    Status (*admit)(const Region *region);        /* its further limits; or NULL */
    const char *(*caution)(const Region *region); /* a warning, or NULL; or itself NULL */
    int (*list_rasters)(const Region *region, TileIndex tile, Raster *rasters);

    /* Each adds members of the manifest, or lines of the note. */
    void (*describe)(Json *json, const Region *region);
    void (*describe_tile)(Json *json, const Region *region, TileIndex tile);
    void (*explain)(Text *note, const Region *region);
    /* The same for a dry run's plan; or NULL. */
    void (*describe_plan)(Json *json, const Region *region);
    void (*explain_plan)(Text *text, const Region *region);

    /* How graben check reads the manifest back, from only the numbers that the engine is told.
     * These are the arguments of `region` in pipelines/region.jq. */
    const char *scales, *corner, *faults;
};

/* Each file NAME.c in lib/export/targets defines NAME_engine. NULL if there is none. */
const Engine *engine_named(const char *name);

/* A map's code is 255 times a share: of `top` under a square root, or of its logarithm. The scales
 * are fixed, so that separate exports of one world match. */
typedef struct {
    const char *name, *unit, *other_layer;
    float top;
    bool is_logarithmic;
} RegionMap;
extern const RegionMap REGION_MAP[REGION_MAPS];

static inline int64_t region_tiles(const Region *region) {
    return region->columns * region->rows;
}

static inline TileIndex region_tile(const Region *region, int64_t index) {
    return (TileIndex){index % region->columns, index / region->columns};
}

static inline int64_t region_stride_y(const Region *region) {
    return region->side_y - (region->side - region->stride);
}

/* Every vertex of the region, and those samples of one tile that are sited so. */
Posts region_posts(const Region *region);
Posts region_tile_posts(const Region *region, TileIndex tile, Siting siting);

/* From the first vertex to the last: west, south, width, height. */
void region_window(const Region *region, double window_m[4]);

/* The metres between two codes. For floats, the step of the 16 bits that the engine makes. */
double region_step_m(const Region *region);

/* The metres between two heights that the engine keeps. */
double region_kept_step_m(const Region *region);

/* A place in the world, in the engine's own axes and unit. */
typedef struct {
    double at[3];
} EnginePoint;
EnginePoint region_to_engine(const Region *region, double east_m, double north_m, double height_m);

/* The same for a vertex, counted from the north-west one, and with no rounding of its own. */
EnginePoint region_vertex(const Region *region, int64_t column, int64_t row, double height_m);

Raster raster_named(const Engine *engine, RasterContent content, const char *format, ...)
    PRINTF_LIKE(3, 4);
Siting raster_siting(const Engine *engine, const Raster *raster);
int raster_sample_bytes(const Engine *engine, const Raster *raster);
Picture raster_shape(const Region *region, const Raster *raster); /* with no pixels */

#endif
