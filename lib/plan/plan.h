/* What a bake will cost and what it will look like, before it is run. */
#ifndef GRABEN_PLAN_PLAN_H
#define GRABEN_PLAN_PLAN_H

#include "field/landmass.h"
#include "grid/grid.h"
#include "plan/predict.h"
#include "report/sheet.h"

typedef struct {
    const Frame *frame;
    const SolveOptions *model;
    const uint8_t *land; /* 0 or 1 */
    const float *uplift_mm_yr;
    const Layer *classes;                                    /* u8 with labels, or NULL */
    const float *erodibility, *summit_m, *age_myr, *depth_m; /* each may be NULL */
    const uint8_t *lake;                                     /* or NULL */
    double elevation_m[2];                                   /* or NaN */
} Proposal;

/* `sheet` starts as {0}, and the caller frees it even on failure. */
Status plan_make(const Proposal *proposal, Sheet *sheet);

/* The rest is shared by the parts of plan_make. */

static inline int proposal_class_count(const Proposal *proposal) {
    return proposal->classes ? proposal->classes->label_count : 1;
}

static inline int proposal_class_at(const Proposal *proposal, int64_t cell) {
    return proposal->classes ? ((const uint8_t *)proposal->classes->data)[cell] : 0;
}

static inline const char *proposal_class_name(const Proposal *proposal, int class) {
    return proposal->classes ? proposal->classes->labels[class].name : "land";
}

void plan_add_costs(const Proposal *proposal, const Landmasses *masses, Sheet *sheet);
void plan_add_landmasses(const Proposal *proposal, const Landmasses *masses, Sheet *sheet);

/* Cells in features under three cells wide, for each class of land and then for the sea. */
enum { THIN_SEA = GRID_MAX_CLASSES, THIN_KINDS };
typedef struct {
    int64_t cells[THIN_KINDS], first[THIN_KINDS];
} Thin;

void find_thin_features(const Proposal *proposal, Thin *thin);

/* The world on cells several times as wide, solved, to see how high its ranges will stand. */
typedef struct {
    Frame frame;
    uint8_t *land; /* where all of a cell is */
    float *land_share, *uplift_mm_yr, *erodibility, *height_m;
    float *age_myr; /* or NULL */
    int64_t negative_rates;
} Sketch;

/* A young one is finer, and its young ground is as far dissected as the bake's will be. */
Status sketch_make(const Proposal *proposal, bool is_young, Pool *pool, Sketch *sketch);

/* Solves it with each class's rate multiplied by its `gains`. */
Status sketch_solve(const Proposal *proposal, const double *gains, const Sketch *sketch);

/* The slope of its ground at one of its cells. */
double sketch_slope(const Sketch *sketch, int64_t at);

/* From a cell of either grid to the other's cell at its centre. */
int64_t cell_under(const Frame *from, int64_t cell, const Frame *to);

/* The heights that the full bake will have in the sketch's cell round one of its own cells. */
typedef struct {
    double middle_m, top_m;
} Standing;

Standing sketch_standing(const Proposal *proposal, const Sketch *sketch, int64_t cell, double gain);

typedef struct {
    int64_t cells;
    double uplift_mm_yr, k_mult; /* medians */
    Prediction prediction;
    double top_m, summit_m; /* the last is what was asked for, or 0 */
    double plateau_share;
} Outlook;

/* Fills an outlook for each class. */
Status plan_classes(const Proposal *proposal, const Landmasses *masses, const Sketch *sketch,
                    Pool *pool, Outlook *outlooks);

#endif
