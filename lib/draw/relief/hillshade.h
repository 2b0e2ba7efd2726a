/* Shaded relief. */
#ifndef GRABEN_DRAW_RELIEF_HILLSHADE_H
#define GRABEN_DRAW_RELIEF_HILLSHADE_H

#include "grid/frame.h"

typedef struct {
    double azimuth_deg; /* clockwise from north */
    double altitude_deg;
    double exaggeration;
    bool multidirectional;
    bool calms_poles; /* see polar_calm */
} Light;

/* 255 times the cosine of the light's angle to the ground's normal, or 0 for no data. On a
 * sphere the slopes are true, and the azimuth is from each cell's own north. */
void hillshade(const Frame *frame, const float *height, Light light, uint8_t *shade);

#endif
