/* Caves as lines through the rock: planning them, carving them, and listing them. */
#ifndef GRABEN_TILE_VOLUME_CAVES_H
#define GRABEN_TILE_VOLUME_CAVES_H

#include "tile/volume/coarse_ground.h"

enum { CAVES_MAX_LEVELS = 6, CAVES_MAX_SITES = 1 << 22 };

/* How far from a window the ground can bear on the caves in it. */
#define CAVES_REACH_M 2400.0

/* A point on the middle of a passage's floor. */
typedef struct {
    Vec2 at;
    double floor_m, radius_m, height_m;
} CaveStation;

typedef enum {
    PASSAGE_SINK,   /* from the surface down to the highest chamber */
    PASSAGE_STREAM, /* from a chamber down to the next */
    PASSAGE_SPRING, /* from the surface in to the lowest chamber, against the water */
    PASSAGE_GALLERY,
    PASSAGE_CHAMBER,
    PASSAGE_SEA,
    PASSAGE_TUNNEL,
} PassageKind;

typedef struct {
    PassageKind kind;
    int64_t cave;         /* the same in every window */
    int level;            /* from 1 at the spring; 0 for none */
    int64_t first, count; /* of its stations, of which there are at least two */
} Passage;

/* Starts as {0}. */
typedef struct {
    List passages, stations;
} Caves;

typedef struct {
    int64_t seed, levels;
    double spacing_m, level_m, size;
    double karst, sea_caves; /* the shares of the sites that are tried */
} CaveOptions;

/* Appends every natural cave that may reach a window. A cave does not depend on the window. */
Status caves_plan(const CoarseGround *coarse, const CaveOptions *options, Extent window,
                  Caves *caves);

/* Each appends the cave of a square of ground, if it has one that may reach the window. */
typedef struct {
    const CoarseGround *coarse;
    const CaveOptions *options;
    Extent square, window;
    int64_t number;
    uint32_t dice;
} CaveSite;
void karst_plan(CaveSite *site, Caves *caves);
void sea_cave_plan(CaveSite *site, Caves *caves);

/* Appends a station, rounded to the millimetre so that a listing holds all that a tile depends on;
 * and then makes a passage of those from `first` on. */
void caves_add_station(Caves *caves, CaveStation station);
void caves_add_passage(Caves *caves, PassageKind kind, int64_t cave, int level, int64_t first);

static inline CaveStation *caves_station(const Caves *caves, int64_t index) {
    return (CaveStation *)caves->stations.items + index;
}

/* The ground that a passage may take, on a lattice of some spacing. */
Extent passage_extent(const Caves *caves, const Passage *passage, double cell_m);

/* A passage is made this wide at least, so that its cells share sides. */
#define PASSAGE_LEAST_CELLS 1.5

/* Appends the Cuts that hollow the passages out of a frame. */
Status caves_list_cuts(const Caves *caves, const Frame *frame, int64_t seed, List *cuts);

/* The passages that reach a window, as GeoJSON. */
void caves_add_geojson(Text *text, const Caves *caves, const Frame *frame, Extent window);

void caves_free(Caves *caves);

#endif
