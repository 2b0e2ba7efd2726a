/* Passing a batch of cells' flow on to their receivers: the inner step of network_accumulate. */
#ifndef GRABEN_FLOW_SPLIT_H
#define GRABEN_FLOW_SPLIT_H

#include "flow/network.h"

/* A flow's low bits count the donors that have yet to pass theirs on. */
enum { FLOW_COUNT_MASK = (1 << FLOW_COUNT_BITS) - 1 };

/* Appends the receivers that now have all their flow to `queue`, less `base`, and returns its new
 * end. It may scribble on one entry past that. */
uint32_t *split_batch(const Network *network, const float *height, Split split,
                      const int64_t *cells, int count, int64_t base, uint32_t *queue);

#endif
