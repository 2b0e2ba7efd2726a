/* Thinning: a few marked cells of a large raster, peeled down to the lines along their middles. */
#ifndef GRABEN_FIELD_SKELETON_H
#define GRABEN_FIELD_SKELETON_H

#include "grid/cells.h"

typedef struct {
    Frame frame;
    uint8_t *marks; /* 0 for none; after thinning, how many rounds a cell lasted, from 1 */
    List cells;     /* of int64_t: those that are marked, in raster order after skeleton_tidy */
} Skeleton;

static inline int64_t skeleton_cell(const Skeleton *skeleton, int64_t index) {
    return ((const int64_t *)skeleton->cells.items)[index];
}

/* A step is at most one cell on each axis, so a line from centre to centre is one cell wide. */
static inline int64_t skeleton_steps(Vec3 from, Vec3 to) {
    return (int64_t)fmax(ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y))), 1);
}

void skeleton_add(Skeleton *skeleton, int64_t cell);

/* Drops the cells whose marks were cleared, and sorts the rest. */
Status skeleton_tidy(Skeleton *skeleton);

/* Where a cell is in a tidy list. */
int64_t skeleton_index(const Skeleton *skeleton, int64_t cell);

/* Bit k is set if a line leads to neighbour k. A diagonal is left out where two straight steps
 * make the same way, so a cell in the run of a line has two bits and a tip has one. */
unsigned skeleton_links(const Skeleton *skeleton, int64_t cell);

/* The marked neighbour that is nearest its mouth; the cell itself if none is nearer than that. */
int64_t skeleton_downstream(const Skeleton *skeleton, const float *course_m, int64_t cell);

/* Peels strokes down to 8-connected centre lines. It keeps every piece, hole and end. */
Status skeleton_thin(Skeleton *skeleton);

/* About half the width, in cells, of the stroke that was thinned to this cell. */
static inline int skeleton_half_width(const Skeleton *skeleton, int64_t cell) {
    return skeleton->marks[cell] > 1 ? skeleton->marks[cell] - 1 : 1;
}

/* After thinning: cuts off the side shoots that are no longer than their stroke is wide. */
Status skeleton_prune(Skeleton *skeleton);

#endif
