/* The walls of cavities as triangles, by surface nets (Gibson 1998) over the columns.
 *
 * The mesh holds all that a heightfield with holes leaves out: every floor, wall and roof, and the
 * ground inside each hole. It is closed, but for the rims of the holes, where its vertices are the
 * heightfield's own posts. Squares that share a side agree exactly on its vertices. */
#ifndef GRABEN_TILE_VOLUME_HULL_H
#define GRABEN_TILE_VOLUME_HULL_H

#include "formats/mesh.h"
#include "mosaic/volume/underground.h"

/* `posts` are the corners of the heightfield's quads, and each quad takes the column at its centre.
 * Positions are whole multiples of `step_m`, from the first post and from the sea's level. */
Status hull_mesh(Underground *underground, Posts posts, double step_m, Mesh *mesh);

#endif
