/* distance_to_mask on a sphere. It is exact, in a time that goes by the number of cells. */
#ifndef GRABEN_FIELD_GREAT_CIRCLE_H
#define GRABEN_FIELD_GREAT_CIRCLE_H

#include "grid/frame.h"

Status great_circle_to_mask(const Frame *globe, const uint8_t *mask, float reach, float *distance);

#endif
