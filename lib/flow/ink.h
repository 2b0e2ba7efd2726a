/* A few marked cells of a large raster, thinned to lines. */
#ifndef GRABEN_FLOW_INK_H
#define GRABEN_FLOW_INK_H

#include "flow/lattice.h"
#include "grid/cells.h"

typedef struct {
    Frame frame;
    uint8_t *marks; /* 0 for no ink; after thinning, about half the stroke's width in cells */
    List cells;     /* of int64_t: those with ink, in raster order after ink_tidy */
} Ink;

static inline int64_t ink_cell(const Ink *ink, int64_t index) {
    return ((const int64_t *)ink->cells.items)[index];
}

/* The cell beside another, in the order of flow/lattice.h; -1 off the map. */
static inline int64_t map_neighbour(const Frame *frame, int64_t cell, int k) {
    const int64_t row = cell / frame->width;
    return map_cell(frame, cell - row * frame->width + neighbour_east(k), row + neighbour_south(k));
}

/* A step is at most one cell on each axis, so a line from centre to centre is one cell wide. */
static inline int64_t ink_steps(Point from, Point to) {
    return (int64_t)fmax(ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y))), 1);
}

void ink_add(Ink *ink, int64_t cell);

/* Drops the cells whose marks were cleared, and sorts the rest. */
Status ink_tidy(Ink *ink);

/* Where a cell is in a tidy list. */
int64_t ink_index(const Ink *ink, int64_t cell);

/* Bit k is set if a line leads to neighbour k. A diagonal is left out where two straight steps
 * make the same way, so a cell in the run of a line has two bits and a tip has one. */
unsigned ink_links(const Ink *ink, int64_t cell);

/* The neighbour with ink that is nearest its mouth; the cell itself if none is nearer than that. */
int64_t ink_downstream(const Ink *ink, const float *course_m, int64_t cell);

/* Peels strokes down to 8-connected centre lines, and cuts off the side shoots that are no longer
 * than their stroke is wide. */
Status ink_thin(Ink *ink);

#endif
