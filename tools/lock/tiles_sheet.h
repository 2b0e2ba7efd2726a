/* A sheet: one window of detail, put together from the tiles that are built and from what has to be
 * made. Each call dies on failure. */
#ifndef GRABEN_LOCK_TILES_SHEET_H
#define GRABEN_LOCK_TILES_SHEET_H

#include "lock/tiles_built.h"
#include "tile/keep/keep.h"

/* Its margin lets scatter see its surroundings, and a seam in it die away. */
int64_t sheet_margin(const Frame *lattice);

/* Fills a zeroed grid that has a frame, wherever the lock keeps anything. */
void sheet_fill(const Capture *capture, const KeptTiles *kept, const Built *built, Grid *sheet);

/* The things that stand inside its margin, or near it, in the order of scatter.txt. */
Instances sheet_things(const Capture *capture, const KeptTiles *kept, const Built *built,
                       Grid *sheet);

#endif
