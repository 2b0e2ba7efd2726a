/* A picture of what a map was taken to mean, beside the map itself. */
#ifndef GRABEN_WORLD_PAINT_PROOF_H
#define GRABEN_WORLD_PAINT_PROOF_H

#include "world/paint/greys.h"
#include "world/paint/reading.h"

/* Sea is blue, and darker where it is deeper. Land runs from green through brown to white as it
 * rises, and strokes are magenta. */
Status proof_of_classes(const Census *census, const Reading *reading, Pool *pool, Picture *proof);
Status proof_of_greys(const Census *census, const Greys *greys, int shore, int summit, Pool *pool,
                      Picture *proof);

#endif
