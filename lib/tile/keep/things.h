/* The scattered things that locks have kept, in place of a tile's new ones. */
#ifndef GRABEN_TILE_KEEP_THINGS_H
#define GRABEN_TILE_KEEP_THINGS_H

#include "tile/keep/join.h"
#include "tile/scatter/scatter.h"

/* `join` has the finished tile, and gets its stage and share here. Kinds are matched by name, and
 * the instances gain every kind that the locks use. The author's landmarks always stand. */
Status things_keep(Join *join, const Scatter *scatter, Instances *instances);

#endif
