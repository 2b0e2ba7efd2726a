/* The layers that say where water can go. */
#ifndef GRABEN_WATER_GROUND_H
#define GRABEN_WATER_GROUND_H

#include "geology/basins.h"

/* Only the frame and the heights are needed. With no land layer there is no sea. Lakes
 * count as land, and their height is their bed. */
typedef struct {
    const Frame *frame;
    const float *height;
    const uint8_t *land, *lake, *distributary;
    const float *lake_level, *rain_m_yr, *course_m;
} Ground;

#endif
