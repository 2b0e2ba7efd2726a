/* What a lock holds of the detail tiles and of surface.grid. graben-keep(1) describes its parts.
 *
 * Outward from the locked cells lies a band that is kept as exactly, since light and rules look
 * that far. Between there and the end of the rim the kept ground is handed over to the new. The
 * handover starts along a wandering line, so that no edge is straight. */
#ifndef GRABEN_TILE_KEEP_KEEP_H
#define GRABEN_TILE_KEEP_KEEP_H

#include "field/noise.h"
#include "mosaic/scatter/instances.h"
#include "tile/refine/core.h"
#include "world/lock/lock.h"

#define KEEP_INDEX "tiles"
#define KEEP_CHART                                                                                 \
    "chart" /* on a sphere, a whole lock that lies on a chart, and has the detail                  \
             */
#define KEEP_DETAIL "detail-" /* these three are followed by a block's number */
#define KEEP_THINGS "things-"
#define KEEP_SURFACE "surface-"
#define KEEP_SCULPT "sculpted" /* the layer of a block that says what sculpts had added to it */

enum { KEEP_BLOCK_SIDE = 512, KEEP_OCTAVES = 3 };

typedef enum {
    KEEP_SHAPE,  /* heights and water */
    KEEP_GROUND, /* the other layers that a tile has before it is sculpted */
    KEEP_COVER,  /* those that it gains after */
} KeepRole;

typedef struct {
    const LockPart *samples, *things; /* the second may be NULL */
    Frame frame;
} KeepBlock;

/* Starts as {0}. It borrows the lock. */
typedef struct {
    const Lock *lock;
    Extent window_m; /* the tiles' window, when the lock was taken */
    double band_m;
    List detail, surface; /* of KeepBlock */
    List materials;       /* of ClassLabel: those that it uses */
    List kinds;           /* of InstanceKind, likewise */
    Grid *world;          /* its coarse layers, once a block has needed them */
    Pool pool;
} KeptTiles;

#define KEEP_EVERYWHERE ((Extent){-1e13, -1e13, 1e13, 1e13})

/* The band for tiles of that spacing. */
double keep_band_m(const Lock *lock, double cell_m);

/* A lock with no tiles gives no blocks. The caller frees it even on failure. */
Status keep_open(const Lock *lock, KeptTiles *kept);
void keep_free(KeptTiles *kept);

/* Appends the text of the part KEEP_INDEX. */
void keep_add_index(const KeptTiles *kept, Text *text);

/* Whether a block is of the same spacing as a frame of the lock's world. */
static inline bool keep_fits(const KeepBlock *block, const Frame *frame) {
    return block->frame.world_width == frame->world_width;
}

/* Whether any of its detail lies in a tile. Fails if that is of another spacing. */
Status keep_reaches(const KeptTiles *kept, const Frame *tile, bool *reaches);

/* From a point to the nearest that is locked and, if `in_window`, that tiles covered. */
double keep_away_m(const KeptTiles *kept, bool in_window, double east_m, double north_m);

/* How far along its handover a sample is: 0 or less where the kept value stands, and 1 or more
 * where the new one does. */
typedef struct {
    float shape_gone, rest_gone;
} KeepPlace;

typedef struct {
    const KeptTiles *kept;
    const Frame *frame;
    bool in_window;
    Noise octaves[KEEP_OCTAVES];
} Handover;

Handover keep_handover(const KeptTiles *kept, bool in_window, const Frame *frame);
KeepPlace keep_place(const Handover *handover, int64_t x, int64_t y);

/* No cover is kept farther away than this. */
double keep_cover_m(const KeptTiles *kept);

KeepRole keep_role(const char *layer);

/* The index of the kind of that name, which is appended if there is none. */
Status keep_kind(List *kinds, const InstanceKind *kind, int32_t *index);

#endif
