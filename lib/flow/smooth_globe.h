/* Smoothing on a sphere, where the lines through a cell are not of one length. */
#ifndef GRABEN_FLOW_SMOOTH_GLOBE_H
#define GRABEN_FLOW_SMOOTH_GLOBE_H

#include "flow/smooth.h"

/* Smooths the ground in six charts that overlap, and brings the change back to the cells that
 * `may_move`. Any new hollow that this leaves is filled. The options have their edge slope. */
Status smooth_globe(const Frame *frame, const SmoothGround *ground, SmoothOptions options,
                    const uint8_t *may_move, float *result);

#endif
