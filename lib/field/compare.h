/* How two layers of the same size differ. */
#ifndef GRABEN_FIELD_COMPARE_H
#define GRABEN_FIELD_COMPARE_H

#include "grid/grid.h"

typedef struct {
    int64_t count;                    /* samples that differ by more than the tolerance */
    int64_t left, top, right, bottom; /* the box that holds those, inclusive */
    int64_t holes;                    /* of those, how many have no data on one side only */
    double maximum, rms;              /* over all samples with data on both sides */
    int64_t maximum_at;
} Difference;

/* Two rock columns differ by the thickness over which they do not hold the same thing. */
Status compare_columns(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                       float *changes, Difference *difference);

/* At a tolerance of 0 samples must have the same bits, but that every NaN is alike. Colours differ
 * by their furthest channel. `changes`, if given, gets b - a: 0 where both are holes. */
Difference compare_layers(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                          float *changes);

#endif
