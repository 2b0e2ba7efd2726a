/* A drainage network: who drains to whom, how much, and an order to visit the cells in.
 *
 * Flow is an integer, so its sums are exact in any order. That is what lets threads share one
 * river system and still give the same bytes. */
#ifndef GRABEN_FLOW_NETWORK_H
#define GRABEN_FLOW_NETWORK_H

#include "flow/lattice.h"

/* The most cells that are handed over at once. No cell of a batch drains to another of it. */
enum { BATCH = 64 };

#define FLOW_MAX_RAIN 100.0F

typedef struct {
    const Lattice *lattice;
    uint8_t *receivers; /* bit k: the cell drains to neighbour k */
    uint64_t *flow;     /* what passes through a free cell, or arrives at an outlet */
    uint32_t *order;
    struct Band *bands;
    int64_t band_count, band_room;
    List segments;
    int64_t column, row; /* of the lattice in the world */
    struct Skew *skews;  /* on a sphere, for each row */
} Network;

/* How a cell's flow is shared among its receivers: by slope ^ exponent (Freeman 1991). The
 * exponent is 2 higher in channels, half way there at `channel_cells` of flow. */
typedef struct {
    float exponent; /* 0 is D8 */
    float channel_cells;
} Split;

/* The low bits of a flow are the routing's own. A cell's own rain is 1 << FLOW_UNIT_BITS. */
enum { FLOW_COUNT_BITS = 4, FLOW_UNIT_BITS = 24 };

/* A flow in cells. Two 32-bit conversions vectorise where one of 64 bits would not. */
SIMD_INLINE float flow_cells(uint64_t flow) {
    return (float)(int32_t)(flow >> 33) * 0x1p9F +
           (float)(int32_t)((uint32_t)(flow >> FLOW_COUNT_BITS) & 0x1fffffff) * 0x1p-20F;
}

Status network_create(Network *network, const Lattice *lattice, Pool *pool);

/* Frees what is not in the pool. */
void network_free(Network *network);

typedef struct {
    int64_t stuck;   /* free cells with no lower neighbour */
    int64_t changed; /* cells whose receivers are not what they were */
} Links;

/* Makes each cell's receivers its lower neighbours, or only the steepest if `single`. */
Links network_link(Network *network, float *height, bool single);

/* Fills the depressions of `bed` into `filled`, and links that so that every cell drains. */
Status network_fill_and_link(Network *network, float *bed, float *filled, bool single);

/* Sends each free cell's rain (1 if `rain` is NULL), times its breadth, to the outlets, in Kahn's
 * order. */
Status network_accumulate(Network *network, const float *height, Split split, const float *rain);

/* What a climb will read, so that it can be fetched a batch ahead. */
typedef struct {
    const void *around; /* at a cell and its neighbours */
    int64_t around_bytes;
    const float *own; /* at the cell alone */
} Reads;

/* Visits every free cell after all its receivers, as last accumulated, on several threads. */
typedef void Climber(void *context, const int64_t *cells, int count);
void network_climb(const Network *network, Reads reads, Climber *visit, void *context);

/* Likewise after all its donors. A visitor may write to the cells beside its own. */
void network_descend(const Network *network, Reads reads, Climber *visit, void *context);

#endif
