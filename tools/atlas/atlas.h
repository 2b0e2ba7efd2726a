/* A folder of maps. Each call dies on trouble. */
#ifndef GRABEN_ATLAS_ATLAS_H
#define GRABEN_ATLAS_ATLAS_H

#include "cli/export/scene.h"
#include "draw/map/bands.h"
#include "draw/map/keys.h"
#include "draw/map/markers.h"
#include "draw/map/reproject.h"
#include "draw/map/styles.h"
#include "mosaic/water/waters.h"

/* What layers.jq gives for a choice that depends on the ground, and for a round interval. */
enum { BY_THE_GROUND = -2, ROUND_INTERVAL = -1 };

enum { MOST_PANELS = 6 };

extern const char *const STYLE_NAMES[], *const PROJECTION_NAMES[];

/* One of the "layers" of layers.json. A plate is one with a projection: it has margins, and one or
 * more panels. Any other fills the window. */
typedef struct {
    const char *name;
    Look look;
    double contour_m; /* 0 for none */
    bool rivers, roads, markers, woods, ornaments, graticule;
    int mountains;
    bool is_plate, has_centre;
    ProjectionKind projection;
    Vec2 centre_deg;
} AtlasLayer;

typedef struct {
    const Scene *scene;
    MapRaster patch; /* it has the globe only if the world is a planet */
    Globe globe;     /* of any world that wraps */
    const Lettering *lettering;
    const char *title;
    uint32_t seed;
    double merge_px;
    int64_t region_px;
    int regions;
    List layers; /* of AtlasLayer */
    List places; /* of Marker, in world metres */
    List roads;  /* as draw_roads takes them */
    Waters waters;
    Pool pool;
} Atlas;

/* Fills an atlas that has its scene. Each path may be NULL, and the latitudes NaN. */
void atlas_plan(Atlas *atlas, const char *layers, const char *overlay, const char *rivers,
                double land_top_m, const double latitude_deg[2]);

/* Reads the ground of an empty patch, with all that the layers need. */
void atlas_read(const Atlas *atlas, Pool *pool, MapRaster *patch);

/* A patch that has been read, with just what one layer needs. */
MapRaster atlas_view(const Atlas *atlas, const AtlasLayer *layer, MapRaster patch, Pool *pool);

/* The places that lie on a patch, merged. The caller frees the list. */
List atlas_markers(const Atlas *atlas, const MapRaster *patch);

/* All of a map that lies within its edge. For parchment the canvas has its paper; `bands` are for
 * the climate. */
void atlas_draw_map(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                    const Bands *bands, Canvas *canvas);
void atlas_draw_markers(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                        Canvas *canvas);

/* As in keys.h. The climate has a key under each panel instead. */
double atlas_draw_key(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                      const KeyRoom *room, Canvas *canvas);

/* Puts the pictures in the open bundle, and adds their keys to the manifest. */
void atlas_put_layers(Atlas *atlas, const char *font, Json *manifest);
void atlas_put_plate(const Atlas *atlas, const AtlasLayer *layer, Json *manifest);
void atlas_put_regions(Atlas *atlas, Json *manifest);
Picture atlas_put_canvas(const AtlasLayer *layer, const Canvas *canvas, Json *manifest);

/* How well a map's land and sea agree with the ground, from 0 to 1; 0 with too little coast to
 * tell. */
double atlas_match(const Picture *picture, Mosaic *ground, const double window_m[4]);

typedef struct {
    Projection projection;
    int64_t left, top;
} Panel;

/* The same for a plate, once its panels are taken back to the world's own map. */
double atlas_match_plate(const Picture *plate, const Panel *panels, int count, Mosaic *ground);

/* Adds a few heights to the manifest, by which the ground can be told from another seed's. */
void atlas_add_probes(const Atlas *atlas, Json *manifest);

/* Gives the exit status. `source` may be NULL. */
int atlas_check(const char *folder, const char *source);

#endif
