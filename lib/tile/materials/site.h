/* What a rule can ask of the ground: the layers of a grid, figures derived from them, and a
 * stand-in for each usual layer that the grid lacks. A value depends only on its place in the
 * world and on the samples within `reach`, so tiles with that apron agree exactly. */
#ifndef GRABEN_TILE_MATERIALS_SITE_H
#define GRABEN_TILE_MATERIALS_SITE_H

#include "field/fractal.h"
#include "grid/grid.h"

enum { SITE_PIECE = 256, SITE_MAX_FIELDS = 64, SITE_MAX_BLUR = 16, SITE_NOISES = 3 };

/* Every site has these, at these indices. Other layers follow as rules name them. */
enum {
    FIELD_HEIGHT,
    FIELD_LAND,
    FIELD_WATER,
    FIELD_SLOPE,
    FIELD_SUNWARD,
    FIELD_CURVATURE,
    FIELD_RIDGE,
    FIELD_WATER_DISTANCE,
    FIELD_FLOW,
    FIELD_LOG_FLOW,
    FIELD_TEMPERATURE,
    FIELD_WARMTH,
    FIELD_RAIN,
    FIELD_WETNESS,
    FIELD_SAND,
    FIELD_SOIL,
    FIELD_NOISE,
    FIELD_PATCHES,
    FIELD_GRAIN,
    FIELDS_BUILT_IN
};

typedef struct {
    const char *name;
    const Layer *layer; /* or NULL */
    float otherwise;    /* its value where there is neither a layer nor a way to derive it */
    bool wanted;
} SiteField;

typedef struct {
    int64_t seed;
    int64_t reach;          /* in samples: how far off water is looked for */
    double latitude_deg[2]; /* of the world's south and north edges */
} SiteOptions;

typedef struct {
    const Grid *grid;
    SiteOptions options;
    SiteField fields[SITE_MAX_FIELDS];
    int field_count;
    const float *height;
    const Layer *water_cover; /* or NULL */
    const Layer *summer_c;    /* or NULL */
    bool has_sediment;        /* in place of sand */
    float *water_distance;    /* in samples */
    Fractal noises[SITE_NOISES];
    float blur[SITE_MAX_BLUR + 1]; /* from the centre outward */
    int64_t blur_radius;
    Pool pool;
} Site;

/* Up to SITE_PIECE cells of one row. */
typedef struct {
    int64_t x, y, count;
    float values[SITE_MAX_FIELDS][SITE_PIECE];
} SitePiece;

/* The grid must have `height`, and outlive the site. */
Status site_start(Site *site, const Grid *grid, SiteOptions options);

/* Finds a field by name, and has it computed from now on. */
Status site_want(Site *site, const char *name, int *field);

/* Call after the last site_want. */
Status site_prepare(Site *site);

/* Fills the wanted fields of a piece whose place is set. Threads may share a site. */
void site_read(const Site *site, SitePiece *piece);

/* Only height, land and water, which need no site_prepare. */
void site_read_water(const Site *site, SitePiece *piece);

#endif
