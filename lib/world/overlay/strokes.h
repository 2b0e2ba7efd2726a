/* The strokes of an overlay's roads and rivers. */
#ifndef GRABEN_WORLD_OVERLAY_STROKES_H
#define GRABEN_WORLD_OVERLAY_STROKES_H

#include "field/skeleton.h"
#include "world/overlay/overlay.h"

/* Adds the pixels of one kind, and those where it runs under the other kind of line, or a river
 * runs under a place. */
void strokes_select(Skeleton *skeleton, const Overlay *overlay, MarkKind kind);

#endif
