/* A block of kept samples, or of kept things, as a part of a lock. */
#ifndef GRABEN_TILE_KEEP_BLOCK_H
#define GRABEN_TILE_KEEP_BLOCK_H

#include "tile/keep/keep.h"

/* Leaves out what the handover never reads, and the layers that the lock's own coarse ones give
 * exactly. It changes the block. */
Status block_pack(const Handover *handover, Grid *block, Text *packed);

/* Fills a zeroed grid, which the caller frees even on failure. Of the layers that were left out,
 * it gives those that the tile `like` has. */
Status block_unpack(const KeptTiles *kept, const KeepBlock *block, const Grid *like, Grid *grid);

/* Things (of Instance) keep their order. Their kinds are the lock's. */
Status block_pack_things(const List *things, Text *packed);
Status block_unpack_things(const KeptTiles *kept, const KeepBlock *block, List *things);

#endif
