/* Passing a batch of cells' flow on to their receivers: the inner step of network_accumulate. */
#ifndef GRABEN_FLOW_SPLIT_H
#define GRABEN_FLOW_SPLIT_H

#include "flow/network.h"

/* A flow's low bits count the donors that have yet to pass theirs on. */
enum { FLOW_COUNT_MASK = (1 << FLOW_COUNT_BITS) - 1 };

/* What the drops to a row's neighbours count for, so that oblong cells split flow as square ones
 * would: on a plane its mean way is straight down. Opposite neighbours are alike. */
typedef struct Skew {
    float factor[NEIGHBOURS / 2];
} Skew;
Skew split_skew(float breadth, Split split);

/* Appends the receivers that now have all their flow to `queue`, less `base`, and returns its new
 * end. It may scribble on one entry past that. */
uint32_t *split_batch(const Network *network, const float *height, Split split,
                      const int64_t *cells, int count, int64_t base, uint32_t *queue);

/* What water carries: two amounts, as integers so that their sums are exact in any order. */
typedef struct {
    int64_t amount, other;
} Cargo;

/* Adds each cell's cargo to that `held` by its receivers, in the shares that its water took over
 * `height`. None is made or lost. It is for a visitor of network_descend. */
void split_cargo(const Network *network, const float *height, Split split, const int64_t *cells,
                 int count, const Cargo *cargo, Cargo *held);

#endif
