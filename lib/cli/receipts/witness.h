/* The text by which a build tells whether a grid's layers have changed. */
#ifndef GRABEN_CLI_RECEIPTS_WITNESS_H
#define GRABEN_CLI_RECEIPTS_WITNESS_H

#include "grid/grid.h"

/* A line for each layer in `names` (const char *), or for every layer if that is empty. The grid
 * must have been read from a file. */
void witnesses_add(Text *text, const Grid *grid, const List *names, bool with_history);

#endif
