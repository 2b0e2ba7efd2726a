/* What the ground hides: cast shadows and the view of the sky, from the horizon of each cell.
 * A result depends only on the samples within `reach` cells, so tiles with that apron agree
 * exactly. Nothing beyond the frame, and no cell without data, hides anything. */
#ifndef GRABEN_DRAW_RELIEF_HORIZON_H
#define GRABEN_DRAW_RELIEF_HORIZON_H

#include "draw/relief/hillshade.h"

/* Darkens `shade` where the light is below the horizon. */
void horizon_shadows(const Frame *frame, const float *height, Light light, int64_t reach,
                     uint8_t *shade);

/* 255 times the share of an even sky's light that reaches each cell: (1 + cos slope) / 2 on a
 * plane. It looks along `directions` rays. */
void horizon_sky(const Frame *frame, const float *height, double exaggeration, int64_t reach,
                 int directions, uint8_t *sky);

/* Lights sRGB colours by the sun and the sky, so that open, level ground keeps its own. `sky` may
 * be NULL. Where `water` (or NULL) is above 0, the surface is level whatever its bed's shade. */
void light_colors(const Frame *frame, const uint8_t *color, const uint8_t *shade,
                  const uint8_t *sky, const float *water, double altitude_deg, uint8_t *lit);

#endif
