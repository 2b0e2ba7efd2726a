/* The waterline as chains of slots. A slot is one side that a land cell shares with a sea cell. */
#ifndef GRABEN_WORLD_COAST_WATERLINE_H
#define GRABEN_WORLD_COAST_WATERLINE_H

#include "base/numeric.h"
#include "flow/lattice.h"
#include "grid/frame.h"

typedef struct {
    int32_t x, y; /* of the land cell */
    int32_t side; /* the neighbour that is sea: 0, 2, 4 or 6 */
} Slot;

typedef struct {
    int64_t first, count;
    bool closed; /* or else it runs from edge to edge of the map */
} Chain;

typedef struct {
    const Frame *frame;
    Slot *slots;
    Chain *chains;
    int64_t count, chain_count;
    Vec2f *spare; /* scratch, one for each slot */
} Waterline;

/* The cell that holds the point at `offset` from the centre of a slot's land cell. */
static inline int64_t cell_near(const Frame *frame, Slot slot, Vec2f offset) {
    return frame_cell(frame, slot.x + floor_i32(offset.x + 0.5F),
                      slot.y + floor_i32(offset.y + 0.5F));
}

/* The slot `step` further on. A chain that is not closed is mirrored at its ends. */
static inline int64_t chain_along(const Chain *chain, int64_t slot, int64_t step) {
    const int64_t count = chain->count;
    const int64_t at = wrap_i64(slot - chain->first + step, chain->closed ? count : 2 * count);
    return chain->first + (at < count ? at : 2 * count - 1 - at);
}

/* Land is 8-connected. Nothing that follows depends on where a closed chain starts. */
Status waterline_trace(const Frame *frame, const uint8_t *land, Pool *pool, Waterline *line);

/* Whether a land cell is a neck with the same water on both sides, and a shore of under
 * `most_slots` beyond it. */
bool waterline_ties_islet(const Frame *frame, const uint8_t *land, int64_t cell,
                          int64_t most_slots);

/* A blur along each chain. It is symmetric, and keeps each chain's sum. */
void waterline_blur(const Waterline *line, double sigma_slots, float *values);

/* Smooths a curve that has a point for each slot, given from the centre of its land cell. */
void waterline_smooth_curve(const Waterline *line, double sigma_slots, Vec2f *curve);

/* The curve's seaward unit normals and, unless `lengths` is NULL, each slot's share of its length.
 */
void waterline_normals(const Waterline *line, const Vec2f *curve, Vec2f *normals, float *lengths);

#endif
