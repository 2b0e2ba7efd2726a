/* What the paint of a pass says: a place, or a way through. */
#ifndef GRABEN_WORLD_OVERLAY_CROSSING_H
#define GRABEN_WORLD_OVERLAY_CROSSING_H

#include "world/overlay/overlay.h"

/* Gives an empty line the centre of a dab, or the middle of a stroke from end to end. */
Status crossing_line(const Overlay *overlay, const Blob *blob, Line *line);

#endif
