/* Classes to fields of rates. */
#ifndef GRABEN_GEOLOGY_UPLIFT_H
#define GRABEN_GEOLOGY_UPLIFT_H

#include "grid/frame.h"

/* Gives each land cell its class's value from `by_class` (256 of them), blended over a Gaussian of
 * `blend_m`. Each landmass blends alone: the sea thins nothing, and nothing crosses a strait. Sea
 * cells are left as they are. There is one table and one result for each of `count` fields. */
Status blend_class_values(const Frame *frame, const uint8_t *classes, const uint8_t *land,
                          double blend_m, int count, const float *const *by_class,
                          float *const *results);

#endif
