/* The smoothest ground between bounds: a spline in tension (Smith and Wessel 1990). */
#ifndef GRABEN_FIELD_SHEET_H
#define GRABEN_FIELD_SHEET_H

#include "grid/frame.h"

/* Gives each NaN a value from its surroundings, and moves no other. Fails if all are NaN. */
Status sheet_fill_voids(const Frame *frame, float *values);

/* The least step between neighbours that differ, which is a code's if they were rounded to codes;
 * 0 if none do. */
float sheet_least_step(const Frame *frame, const float *values);

/* Makes slopes of the terraces that rounding to `step` left. No value moves by more than half of
 * that. Holes stay, and so does the lowest level if it is `sea_level`. */
Status sheet_smooth_terraces(const Frame *frame, float step, float sea_level, float *values);

#endif
