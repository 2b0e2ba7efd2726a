/* What became of the places that the legend lists. */
#ifndef GRABEN_MARK_LISTED_H
#define GRABEN_MARK_LISTED_H

#include "world/settle/terrain.h"

/* Tells of each that was moved aside or left out. */
void report_listed(const Overlay *overlay, const Terrain *ground);

#endif
