/* The connected regions of open ground over any number of tiles, the jumps between them, and which
 * places can be reached. Of each tile only its rim is kept. No result depends on how the ground is
 * cut into tiles, or on their order. */
#ifndef GRABEN_TILE_WALK_REGIONS_H
#define GRABEN_TILE_WALK_REGIONS_H

#include "tile/walk/walkable.h"

enum { JUMP_BLOCK_CELLS = 32 }; /* in each such square, two regions keep their easiest jump */
#define PLACE_SNAP_M 12.0       /* how far from a place its open ground may be */

/* Open cells of one row. `owner` is a patch, which is a region's part in one tile. */
typedef struct {
    int32_t row, column, length, owner;
} OpenRun;

typedef struct {
    int64_t cells, first; /* the first in the world's order: row * world_width + column */
    int32_t parent, region;
    bool on_rim;
} OpenPatch;

typedef struct {
    int32_t from, to; /* patches, and then regions */
    int32_t column[2], row[2];
    float height_m[2], length_m;
} Jump;

typedef enum {
    PLACE_OFF_TILES,
    PLACE_SHUT_IN,
    PLACE_APART,
    PLACE_BY_JUMPS,
    PLACE_BY_WALKING
} PlaceReach;

typedef struct {
    const char *name;
    double east_m, north_m;
    int64_t landmass; /* each is tried from the first place that has the same */
    /* Results. */
    PlaceReach reach;
    int32_t region;
    int64_t start;     /* the place that it was tried from */
    double stand_m[2]; /* the nearest open ground of a region */
    List near;         /* of Jump: from the place to each patch about it */
} Destination;

/* Open ground from which one can step into a cave. The doors of a cave join their regions. */
typedef struct {
    int64_t cave;
    double east_m, north_m;
    int32_t patch; /* starts as -1 */
} Door;

/* Starts as {0} but for the gait, the places and the doors, which are sorted by cave. */
typedef struct {
    Gait gait;
    Destination *places;
    int64_t place_count;
    List doors; /* of Door */
    Frame world;
    List patches; /* of OpenPatch */
    List rim;     /* of OpenRun, in the world's columns and rows */
    List joins;   /* of Jump: steps out of a tile */
    List jumps;   /* of Jump */
    List regions; /* of OpenPatch: region n is item n - 1, and the largest comes first */
} Regions;

/* Adds a tile, and gives its runs, in its own columns and rows. */
Status regions_add(Regions *regions, const Walkable *walkable, List *runs);

/* Joins the tiles, and numbers the regions. A patch in one too small to count gets region 0. */
Status regions_finish(Regions *regions);

static inline int32_t regions_of_patch(const Regions *regions, int32_t patch) {
    return ((const OpenPatch *)regions->patches.items)[patch].region;
}

/* For the above: the owner of a cell among sorted runs, or -1; the root of a patch; and the
 * dropping of all but the easiest jump of each block. */
int32_t runs_owner(const OpenRun *runs, int64_t count, int64_t column, int64_t row);
int32_t patch_root(OpenPatch *patches, int32_t patch);
void patches_join(OpenPatch *patches, int32_t a, int32_t b);
void jumps_thin(List *jumps);

#endif
