/* Soft borders between classes. */
#ifndef GRABEN_WORLD_GEOLOGY_BLEND_H
#define GRABEN_WORLD_GEOLOGY_BLEND_H

#include "grid/frame.h"

/* Blurs `count` fields in place by a Gaussian of `blend_m`. Each landmass blends alone: the sea
 * thins nothing, and nothing crosses a strait. Sea cells are left as they are. */
Status blend_on_land(const Frame *frame, const uint8_t *land, double blend_m, int count,
                     float *const *fields);

#endif
