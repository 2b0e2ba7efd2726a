/* Laying what locks have kept over a tile. A sample's result depends only on its own place and
 * values, so tiles agree exactly and no apron is used up. */
#ifndef GRABEN_TILE_KEEP_JOIN_H
#define GRABEN_TILE_KEEP_JOIN_H

#include "tile/keep/keep.h"

typedef enum {
    JOIN_GROUND,  /* before sculpt: the ground, less the sculpts that it had */
    JOIN_COVER,   /* after splat: its cover, but for where other sculpts have moved it */
    JOIN_SURFACE, /* the same for surface.grid */
    JOIN_SHARE,   /* nothing but `share` */
} JoinStage;

typedef struct {
    const KeptTiles *locks;
    int64_t count;
    JoinStage stage;
    Grid *tile;     /* the layers that join_changes names must be writable */
    uint8_t *share; /* or NULL: a zeroed result, of 255 where the cover is wholly the lock's */
    const KeptTiles *culprit; /* a result: the lock that a failure lies in */
} Join;

bool join_changes(JoinStage stage, const Layer *layer);

/* Labels are matched by name. The cover gains every material that the locks use. */
Status join_locks(Join *join);

/* The lock that has the last word at a point: the nearest, or the first on a tie. */
const KeptTiles *join_owner(const Join *join, double east_m, double north_m);

#endif
