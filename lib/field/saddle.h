/* The saddles of a surface, by how far the ground rises on both hands. */
#ifndef GRABEN_FIELD_SADDLE_H
#define GRABEN_FIELD_SADDLE_H

#include "grid/frame.h"

/* Gives each saddle the height of the lower of the two summits that it joins, over its own. That is
 * its prominence, if it is that summit's key col. `rise_m` starts as zeros. */
Status saddle_rises(const Frame *frame, const float *height_m, float *rise_m);

#endif
