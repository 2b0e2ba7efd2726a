/* The detail that the locks of --lock hold. */
#ifndef GRABEN_CLI_INPUTS_KEEPS_H
#define GRABEN_CLI_INPUTS_KEEPS_H

#include "cli/inputs/locks.h"
#include "tile/keep/keep.h"

/* One for each path, of the world that `frame` lies in if that is given. It dies on failure. */
const KeptTiles *keeps_load(const List *paths, const Frame *frame);

#endif
