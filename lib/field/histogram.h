/* Statistics of a layer's samples. */
#ifndef GRABEN_FIELD_HISTOGRAM_H
#define GRABEN_FIELD_HISTOGRAM_H

#include "base/numeric.h"
#include "grid/grid.h"

/* Fixed bins, which add exactly across threads and landmasses. A bin spans under 1 % of its
 * values' magnitude. */
enum { HISTOGRAM_BINS = 1 << 16 };

typedef struct {
    int64_t counts[HISTOGRAM_BINS];
} Histogram;

static inline uint32_t histogram_bin(float value) {
    return float_rank(value) >> 16;
}

/* The middle of the bin that has `share` of the values at or below it; NaN if there are none. */
float histogram_quantile(const Histogram *histogram, double share);

/* Of the finite samples. With none, the floats are NaN. */
typedef struct {
    float low, high, lowest_positive;
    double mean;
    int64_t finite, missing; /* missing counts NaNs */
} Summary;

Summary summarise(const Layer *layer, int64_t cells);

#endif
