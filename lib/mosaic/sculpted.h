/* A world's grid keeps the ground that tiles are cut from, since they are sculpted after their
 * erosion. If there are sculpts, it has the finished ground beside that, as sculpted_height,
 * sculpted_land and so on. */
#ifndef GRABEN_MOSAIC_SCULPTED_H
#define GRABEN_MOSAIC_SCULPTED_H

#include "grid/grid.h"

/* Puts each of those layers in the place of its plain one, unless a later pass has remade that. */
void sculpted_take(Grid *grid);

#endif
