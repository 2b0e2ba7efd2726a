/* A layer on few enough cells for a page. */
#ifndef GRABEN_FIELD_SHRINK_H
#define GRABEN_FIELD_SHRINK_H

#include "grid/grid.h"

/* The same ground, with at most `side` cells along either edge and `cells` in all. */
Frame shrunk_frame(const Frame *frame, int64_t side, int64_t cells);

typedef enum { SHRINK_CENTRE, SHRINK_MEAN, SHRINK_GREATEST } ShrinkRule;

typedef struct {
    const Frame *from;
    Frame to;
    ShrinkRule rule;
    const uint8_t *mask; /* if given, only the cells where it equals `wanted` count */
    uint8_t wanted;
} Shrinking;

/* A new cell has no data if the old one at its centre has none, or does not count. */
void shrink_layer(const Shrinking *shrinking, const Layer *layer, float *values);

#endif
