/* The 8-connected pieces of a land mask, as runs of cells. */
#ifndef GRABEN_FIELD_LANDMASS_H
#define GRABEN_FIELD_LANDMASS_H

#include "grid/frame.h"

typedef struct {
    int32_t row, column, length;
} Run;

typedef struct {
    int64_t column, row, width, height; /* its box, which may run east over the seam */
    bool rings;                         /* the box spans a world that wraps */
    int64_t cells;
    Run *runs; /* by rows, or by columns if it spans a world that wraps */
    int64_t run_count;
} Landmass;

typedef struct {
    Landmass *items; /* the largest box first */
    int64_t count, cells;
} Landmasses;

Status landmasses_find(const Frame *frame, const uint8_t *land, Pool *pool, Landmasses *found);

/* All the cells of a mask of 0 and 1 as if they were one landmass, joined or not. With no mask,
 * that is every cell. Fails if there is none. */
Status landmass_of_mask(const Frame *frame, const uint8_t *mask, Pool *pool, Landmass *all);

/* The window of its box, with `margin` more on each side where the map has room. */
Frame landmass_window(const Frame *frame, const Landmass *landmass, int64_t margin);

/* Its area over the square of `cell_m`, which on a sphere is less than its cells. */
double landmass_true_cells(const Frame *frame, const Landmass *landmass);

/* The index of a run's first cell. */
static inline int64_t run_start(const Frame *frame, const Run *run) {
    return run->row * frame->width + run->column;
}

/* The column of its landmass's box at which a run starts. */
static inline int64_t run_box_column(const Frame *frame, const Landmass *landmass, const Run *run) {
    return run->column - landmass->column + (run->column < landmass->column ? frame->width : 0);
}

/* Whether a mask of 0 and 1 has any of a landmass's cells; and setting them all in one. */
bool landmass_touches(const Frame *frame, const Landmass *landmass, const uint8_t *mask);
void landmass_mark(const Frame *frame, const Landmass *landmass, uint8_t *mask);

/* Calls `work` for each landmass. Large ones take turns with every thread; the rest run side by
 * side. Returns the failure of the first landmass that has one. */
typedef Status LandmassWork(void *context, const Landmass *landmass);
Status landmasses_each(const Landmasses *landmasses, LandmassWork *work, void *context);

/* For work whose loops are too short to share well. Landmasses of middling size get one thread
 * each too, unless that would leave threads idle. */
Status landmasses_each_briefly(const Landmasses *landmasses, LandmassWork *work, void *context);

#endif
