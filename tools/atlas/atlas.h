/* A folder of maps. Each call dies on trouble. */
#ifndef GRABEN_ATLAS_ATLAS_H
#define GRABEN_ATLAS_ATLAS_H

#include "cli/export/scene.h"
#include "draw/map/markers.h"
#include "draw/map/styles.h"
#include "mosaic/water/waters.h"

/* One of the "layers" of layers.json. */
typedef struct {
    const char *name;
    Look look;
    double contour_m; /* 0 for none; below 0 until the patch has been read and gives one */
    bool rivers, roads, markers, woods, ornaments;
} AtlasLayer;

typedef struct {
    const Scene *scene;
    MapRaster patch;
    const char *title;
    uint32_t seed;
    double merge_px;
    int64_t region_px;
    int regions;
    List layers;  /* of AtlasLayer */
    List markers; /* of Marker, merged */
    List roads;   /* as draw_roads takes them */
    Waters waters;
    Pool pool;
} Atlas;

/* Fills an atlas that has its scene. Each path may be NULL. */
void atlas_plan(Atlas *atlas, const char *layers, const char *overlay, const char *rivers,
                double land_top_m);

/* Puts the pictures in the open bundle, and adds their keys to the manifest. */
void atlas_put_layers(Atlas *atlas, const char *font, Json *manifest);
void atlas_put_regions(Atlas *atlas, Json *manifest);

/* How well a map's land and sea agree with the ground, from 0 to 1; 0 with too little coast to
 * tell. */
double atlas_match(const Picture *picture, Mosaic *ground, const double window_m[4]);

/* Adds a few heights to the manifest, by which the ground can be told from another seed's. */
void atlas_add_probes(const Atlas *atlas, Json *manifest);

/* Gives the exit status. `source` may be NULL. */
int atlas_check(const char *folder, const char *source);

#endif
