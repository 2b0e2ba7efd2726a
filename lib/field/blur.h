/* Gaussian blur, as three box filters: its cost does not depend on its width. */
#ifndef GRABEN_FIELD_BLUR_H
#define GRABEN_FIELD_BLUR_H

#include "base/memory.h"
#include "grid/frame.h"

/* Blurs a frame's cells in place. On a sphere it is round on the ground, with `sigma_cells` in
 * cells of the equator, goes over the poles, and keeps the sum by area. Beyond any edge all is
 * zero, so divide by the blur of a mask to keep a level. */
Status blur_frame(const Frame *frame, float *values, double sigma_cells);

/* The mean of the cells near each that have a weight. `values` start as 0 where `weights` are, and
 * those are blurred too. */
Status blur_frame_weighted(const Frame *frame, float *values, float *weights, double sigma_cells);

/* A blur that keeps its level up to the edges. */
Status blur_frame_level(const Frame *frame, float *values, double sigma_cells);

/* What blur_frame leaves of ones is `across[x] * down[y]`. Of part of a sphere, that is nearly so.
 */
Status blur_frame_of_ones(const Frame *frame, double sigma_cells, float *across, float *down);

/* blur_frame for a flat array that has no frame. */
Status blur(float *values, int64_t width, int64_t height, bool wrap, double sigma_cells);

#endif
