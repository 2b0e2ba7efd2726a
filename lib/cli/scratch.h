/* Grids in the folder that GRABEN_SCRATCH names. Their checksums show any damage from a power cut,
 * and they can be made again, so no pass waits for them to reach the disk. */
#ifndef GRABEN_CLI_SCRATCH_H
#define GRABEN_CLI_SCRATCH_H

#include "grid/frame.h"

bool scratch_holds(const char *path);

/* Has the disk catch up with them in the background, during a long pass over `frame`. Left until
 * later, they would hold up some file that must be synced. */
void scratch_settle(const Frame *frame);

#endif
