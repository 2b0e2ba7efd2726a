/* A pass: a belt of slow uplift across a range, in which a valley eats back from each side. Points
 * are in cells of its locale. */
#ifndef GRABEN_WORLD_FIT_COL_H
#define GRABEN_WORLD_FIT_COL_H

#include "field/landmass.h"
#include "flow/lake.h"
#include "world/fit/fit.h"
#include "world/fit/locale.h"

typedef struct {
    int64_t cell;
    float along_m; /* from the col: negative on the first side */
    float away;    /* from the way, as a share of the belt's half width */
} BeltCell;

/* What the fit varies, and what came of it. Each side has its own, so that they meet at the mark.
 */
typedef struct {
    double strength[2], miss[2], gain[2];
    double shoulders; /* how much the crest on both hands has been made to rise */
    double along_m;   /* where the two valleys met */
} ColTry;

typedef struct {
    Outcome *outcome;
    const PassWish *wish;
    const Landmass *mass;
    Locale locale;
    Vec3 at;
    Line way; /* from one foot of the range to the other; z is along_m */
    double crest_m, half_width_m;
    double steepness; /* the range's uplift over its erodibility, in mm/yr */
    Vec2 across;
    List belt; /* of BeltCell; empty until it is laid */
    ColTry now, best;
    double kept_error; /* what it was when the valleys were kept */
} Col;

static inline bool is_under_water(const SolveData *data, int64_t cell) {
    return !data->land[cell] || (data->lake && data->lake[cell] != LAKE_NONE);
}

/* NULL in the sea. */
const Landmass *landmass_at(const Landmasses *all, int64_t column, int64_t row);

/* Refuses a pass that is not on dry land. */
Status col_place(Col *col, const SolveData *data, const Landmasses *all, const PassWish *wish);

/* Lays a belt through ground that was solved without the pass, or says why there can be none. */
Status col_survey(Col *col, const SolveData *data);

/* Carries the way on from its last point, down a range that is `reach` cells to its foot. */
Status col_descend(Col *col, const SolveData *data, Vec2 heading, double reach);

/* Lays the belt that `belts` holds for this pass, or else leaves it with none. */
Status col_restore(Col *col, const SolveData *data, const char *belts, Pool *pool);
void col_add_text(const Col *col, const Frame *frame, Text *text);

Status col_lay_belt(Col *col, const SolveData *data);
double col_steepness(const Col *col, const SolveData *data);
void col_apply(const Col *col, const SolveData *data, float *uplift_mm_yr);

/* Finds the highest point of the lowest way along the belt. `marks` is a zeroed byte for each cell,
 * and is left so. */
Status col_measure(Col *col, const SolveData *data, uint8_t *marks);

/* Below 1 for a col that is close enough to its height and its place. */
double col_error(const Col *col, double cell_m);
void col_adjust(Col *col);

#endif
