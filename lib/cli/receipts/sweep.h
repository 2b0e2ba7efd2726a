/* The files of tiles and landmasses, whose names only the tools that list them know. In a build
 * they have receipts. In a folder that is named by hand, they are known by how they open. */
#ifndef GRABEN_CLI_RECEIPTS_SWEEP_H
#define GRABEN_CLI_RECEIPTS_SWEEP_H

#include "base/memory.h"

/* What follows a name such as x2_y3, or land-54-15; NULL if the text does not start with one. */
const char *after_tile_name(const char *text);
const char *after_piece_name(const char *text);

/* These go before and after the writing of a tile's witness or of a piece. The first makes its
 * folder, and dies if another's file is in the way. */
void listed_begin(const char *path);
void listed_finish(const char *path);

/* Whether such a file is there, and was finished. */
bool listed_is_whole(const char *path);

/* Each removes the files of those in `folder` that are not among `names`, which are sorted. */
void sweep_tiles(const char *folder, const List *names);
void sweep_pieces(const char *folder, const List *names);

#endif
