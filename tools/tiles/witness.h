/* Lines of text that change when, and only when, what one tile reads of an input does. */
#ifndef GRABEN_TILES_WITNESS_H
#define GRABEN_TILES_WITNESS_H

#include "grid/grid.h"
#include "tile/earthworks/decal.h"
#include "world/lock/lock.h"

void witness_add_frame(Text *text, const Frame *frame);

/* A box of a layer, which may reach outside it as window_fold_column says. */
void witness_add_layer(Text *text, const Frame *source, const Layer *layer, CoreBox box);

/* Adds nothing for a decal that is 0 all over the frame. */
Status witness_add_decal(Text *text, const Frame *frame, const Decal *decal);

/* Ids are left out, since a change anywhere in the world renumbers the reaches. */
void witness_add_segments(Text *text, const List *segments);

/* By its content, since another lock may renumber it. */
uint64_t witness_of_lock(const Lock *lock);

#endif
