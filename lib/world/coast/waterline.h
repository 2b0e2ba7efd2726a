/* The waterline as chains of slots. A slot is one side that a land cell shares with a sea cell. */
#ifndef GRABEN_WORLD_COAST_WATERLINE_H
#define GRABEN_WORLD_COAST_WATERLINE_H

#include "base/numeric.h"
#include "flow/lattice.h"
#include "world/coast/tangent.h"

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
    Tangents tangents;
} Waterline;

/* The cell that holds the point at `offset` from the centre of a slot's land cell. */
static inline int64_t cell_near(const Waterline *line, Slot slot, Vec2f offset) {
    const Vec2f at = tangent_to_map(&line->tangents, slot.y, offset);
    return frame_cell(line->frame, slot.x + floor_i32(at.x + 0.5F),
                      slot.y + floor_i32(at.y + 0.5F));
}

/* The offset of the middle of a slot's side. */
static inline Vec2f slot_middle(const Waterline *line, Slot slot) {
    return (Vec2f){0.5F * line->tangents.breadths[slot.y] * (float)neighbour_east(slot.side),
                   0.5F * (float)neighbour_south(slot.side)};
}

/* The slot `step` further on. A chain that is not closed is mirrored at its ends. */
static inline int64_t chain_along(const Chain *chain, int64_t slot, int64_t step) {
    const int64_t count = chain->count;
    const int64_t at = wrap_i64(slot - chain->first + step, chain->closed ? count : 2 * count);
    return chain->first + (at < count ? at : 2 * count - 1 - at);
}

/* Land is 8-connected. Nothing that follows depends on where a closed chain starts. */
Status waterline_trace(const Frame *frame, const uint8_t *land, Pool *pool, Waterline *line);

/* Toward a pole, the sides that face north and south are short. This keeps one slot for each true
 * cell of shore: the one with the greatest of `loads`, which takes on the others'. */
void waterline_thin(Waterline *line, float *loads);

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
