/* The folders of tiles that are no longer listed. */
#ifndef GRABEN_CLI_SWEEP_H
#define GRABEN_CLI_SWEEP_H

/* Removes what a build made in each tile of `folder` that `manifest` lacks, and then the tile's own
 * folder if that leaves it empty. */
void sweep_tiles(const char *folder, const char *manifest);

#endif
