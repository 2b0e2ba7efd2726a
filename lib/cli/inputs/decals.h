/* The rasters that --sculpt and --protect name. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_DECALS_H
#define GRABEN_CLI_INPUTS_DECALS_H

#include "cli/pass.h"
#include "tile/earthworks/decal.h"

#define DECAL_SHAPE "[KEY=X,...] FILE"

typedef enum { DECAL_SCULPT, DECAL_PROTECT, DECAL_EDITED } DecalUse;

/* `text` is a file, or "west=X,south=X,width=X,height=X,low=X,high=X FILE" with any of those
 * keys. A grid with no place given lies where its frame says. Unless it is an edited tile, it must
 * fit the world that `frame` is in. */
Decal decal_load(const Command *command, DecalUse use, const char *text, const Frame *frame);

/* One for each of `texts`, in their order. */
const Decal *decals_load(const Command *command, DecalUse use, const List *texts,
                         const Frame *frame);

#endif
