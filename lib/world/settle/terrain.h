/* The ground that marks are placed on, read at any point. */
#ifndef GRABEN_WORLD_SETTLE_TERRAIN_H
#define GRABEN_WORLD_SETTLE_TERRAIN_H

#include "field/spatial_hash.h"
#include "world/overlay/overlay.h"

/* A cell's wetness is 0, a river's width in metres plus 1, or this for the sea and lakes. */
enum { STILL_WATER = 255 };

/* A short piece of river. z is its surface. */
typedef struct {
    Vec3 from, to;
    double width_m;
} Stream;

/* The ground is sand, salt, lava or ash. */
enum { BARREN_GROUND = 1, BARREN_ICE = 2 };

/* All but the frame, the height and the land may be NULL. */
typedef struct {
    const Frame *frame; /* of a whole world */
    const float *height, *area, *lake_level, *water;
    const uint8_t *land, *lake, *classes, *biome, *koppen;
    const uint8_t *fenced; /* where nothing new may be built */
    const uint8_t *barren; /* bits of BARREN_*, where no town or wood is generated */
    List streams;

    /* Made by terrain_prepare. */
    MapSize map;
    uint8_t *wet;
    SpatialHash near_streams;
    Pool pool;
} Terrain;

/* Heights for a painting that has no bake: they rise from the shore to the relief that the rates
 * promise. The rates may be NULL. */
Status terrain_guess(const Frame *frame, const uint8_t *land, const float *uplift,
                     const float *erodibility, float *height);

Status terrain_prepare(Terrain *ground);
/* Bilinear, with the sea and lakes at their surface. */
float terrain_height(const Terrain *ground, Vec3 at);

/* Rise over run, measured across `span_m`. */
float terrain_slope(const Terrain *ground, Vec3 at, double span_m);

/* -1 off the map. */
static inline int64_t terrain_cell(const Terrain *ground, Vec3 at) {
    return raster_under(ground->frame, &ground->map, at);
}

/* Not under still water or fenced, and of no class that is barred. `not_class` may be NULL. */
static inline bool terrain_is_open(const Terrain *ground, int64_t cell, const bool *not_class) {
    return cell >= 0 && ground->wet[cell] != STILL_WATER &&
           !(ground->fenced && ground->fenced[cell]) &&
           !(not_class && ground->classes && not_class[ground->classes[cell]]);
}

static inline bool terrain_is_barren(const Terrain *ground, int64_t cell) {
    return cell >= 0 && ground->barren && ground->barren[cell];
}

#endif
