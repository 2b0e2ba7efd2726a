/* Painted strokes, thinned to lines one pixel wide. */
#ifndef GRABEN_WORLD_OVERLAY_SKELETON_H
#define GRABEN_WORLD_OVERLAY_SKELETON_H

#include "world/overlay/overlay.h"

/* Neighbours go round from the east, and the odd ones are diagonal. */
extern const int SKELETON_EAST[8], SKELETON_SOUTH[8];

typedef struct {
    const Frame *frame;
    uint8_t *on; /* for each pixel: 0, or how many rounds of thinning it lasted, from 1 */
    List pixels; /* of int64_t: those that are on */
} Skeleton;

/* Turns on the pixels of one kind, and those where it runs under the other kind of line, or a
 * river runs under a place. */
void skeleton_select(Skeleton *skeleton, const Overlay *overlay, MarkKind kind);

/* Keeps every piece, hole and end. Afterwards a pixel's value is about its stroke's half width. */
void skeleton_thin(Skeleton *skeleton);

/* -1 past an edge. */
int64_t skeleton_beside(const Skeleton *skeleton, int64_t pixel, int k);

/* Bit k: the line goes on to neighbour k. It takes no diagonal where it can go round by a side. */
unsigned skeleton_links(const Skeleton *skeleton, int64_t pixel);

#endif
