/* What became of the painted passes. */
#ifndef GRABEN_MARK_PASSES_H
#define GRABEN_MARK_PASSES_H

#include "world/settle/terrain.h"

/* Warns of each that has no saddle, or misses its height. `is_heightmap` says that no solve could
 * have made one. */
void report_passes(const Overlay *overlay, const Terrain *ground, bool is_heightmap);

#endif
