/* Rivers that the author drew. The river is lowered to fit the ground, and the ground is then built
 * up from the river as from any other. */
#ifndef GRABEN_WORLD_SOLVER_COURSE_H
#define GRABEN_WORLD_SOLVER_COURSE_H

#include "world/solver/level.h"

/* A drawn cell. A level lists them from the mouths up. */
typedef struct {
    int64_t cell;
    int64_t next;   /* the cell that it drains to; itself at a mouth with no outlet beside it */
    int64_t down;   /* the link of `next`, or -1 at a mouth */
    int64_t source; /* the link at the head of its longest branch */
    float to_mouth_m;
    float length; /* to `next`, in cells */
    float reach;  /* the half width of its corridor, in cells */

    /* Worked out anew in each iteration. */
    float flow;      /* the most that it, or any stream beside or above it, carries */
    float ceiling_m; /* the lowest ground at the edge of its corridor */
    float rise_m;    /* from `next`, were nothing in its way */
    float base_m;    /* of the water that it ends in */
    float relief_m;  /* the sum of the rises from there */
    float share;     /* of its rise that it can keep, and stay below every ceiling upstream */
} CourseLink;

/* A cell of the corridor: the ground beside a river, in which it is to be the lowest way down. */
typedef struct {
    int64_t cell;
    int32_t link;        /* the nearest */
    int16_t east, south; /* from that, or from the lake that it crosses */
    bool is_edge;
} CourseSide;

static inline bool level_is_drawn(const Level *level, int64_t cell) {
    return level->lattice.kind[cell] & CELL_FREE && level->course[cell] > 0;
}

/* On the finest level, draws on from each river that ends in an open lake until it reaches an
 * outlet or another river. */
Status course_add_outflows(Level *level);

/* Lists the level's drawn cells and their corridors. */
Status course_begin(Level *level);

/* Each gives the drawn cells their `work`, from the flow last accumulated: the steady solver's
 * slopes, or the stepper's efficiencies. The second lowers a river that stands too high. */
void course_set_slopes(const Level *level);
void course_set_efficiencies(const Level *level);

/* Cuts their valleys into the ground that a transient run starts from. It spoils `work`. */
Status course_open_valleys(Level *level);

/* Sees that each drawn cell is below its banks and all that is upstream, and above the next. */
void course_carve(const Level *level);

/* Gives them so much flow that smoothing cannot silt them up. */
void course_flush(const Level *level);

/* A carve for when the lakes are settled, which settles them again. It spoils `work`. */
Status course_finish(Level *level);

#endif
