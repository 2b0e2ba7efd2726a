/* Relief for small-scale maps. Coarse cells have gentle slopes, and plain exaggeration makes every
 * lowland as rough as a range. So the ground is blended with blurred copies, which bring out its
 * large forms, and its contrast grows with height. */
#ifndef GRABEN_DRAW_RELIEF_GENERALISE_H
#define GRABEN_DRAW_RELIEF_GENERALISE_H

#include "grid/frame.h"

/* What was chosen from the ground. Both are 1, and nothing is changed, where it reads as it is. */
typedef struct {
    double land, floor; /* exaggerations of the land and of the sea floor */
    double deep_m;      /* the depth of the open sea; 0 with no exaggeration */
} Emphasis;

/* Gives the surface to light in place of `height`, which was sampled from cells of `source_m`. */
Status generalise(const Frame *frame, const float *height, double source_m, float *surface,
                  Emphasis *emphasis);

/* How much of its slopes a row of an unprojected map shows. A light from the north-west circles a
 * pole, so there it gives way to an even one. It is 1 in a world that is no sphere. */
float polar_calm(const Frame *frame, int64_t y);

#endif
