/* Making what a lock needs and its build lacks, from that build's own settings and in a temporary
 * folder. Each call dies on failure, and the caller frees what it gives. */
#ifndef GRABEN_LOCK_TILES_MADE_H
#define GRABEN_LOCK_TILES_MADE_H

#include "lock/capture.h"
#include "mosaic/scatter/instances.h"

Grid *make_ground(const Capture *capture, const Frame *frame);
Instances make_things(const Capture *capture, const Grid *ground);
Grid *make_surface(const Capture *capture, Grid *world);

#endif
