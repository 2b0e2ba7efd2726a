/* What a bake will cost and what it will look like, before it is run. */
#ifndef GRABEN_MEASURE_PLAN_PLAN_H
#define GRABEN_MEASURE_PLAN_PLAN_H

#include "base/numeric.h"
#include "field/landmass.h"
#include "grid/grid.h"
#include "measure/plan/predict.h"
#include "measure/report/results.h"
#include "world/volcano/volcano.h"

/* What stands on a class, beside what its rates raise. */
typedef struct {
    double caprock_m; /* the height of its tableland, or NaN */
    bool has_volcano;
    VolcanoWish volcano;
    bool has_glaciers;
} Landform;

typedef struct {
    const Frame *frame;
    const SolveOptions *model;
    const uint8_t *land; /* 0 or 1 */
    const float *uplift_mm_yr;
    const Layer *classes; /* u8 with labels, or NULL */
    const float *erodibility, *summit_m, *age_myr, *depth_m, *rain_m_yr; /* each may be NULL */
    const uint8_t *lake;                                                 /* or NULL */
    double elevation_m[2];                                               /* or NaN */
    const float *height_m;     /* or NULL: given ground, which stands in for the uplift */
    double erosion;            /* of that ground */
    const Landform *landforms; /* one for each class, or NULL */
    bool has_glaciers;         /* on all the land, if no class has its own */
} Proposal;

/* `results` starts as {0}, and the caller frees it even on failure. */
Status plan_make(const Proposal *proposal, Results *results);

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

static inline float proposal_k_mult(const Proposal *proposal, int64_t cell) {
    return proposal->erodibility ? proposal->erodibility[cell] : 1;
}

/* Rain wears ground as weaker rock would. */
static inline float proposal_wetting(const Proposal *proposal, int64_t cell) {
    return proposal->rain_m_yr ? fast_pow(clamp_f(proposal->rain_m_yr[cell], 1e-3F, 1e3F),
                                          (float)proposal->model->m)
                               : 1;
}

static inline Rates proposal_ground(const Proposal *proposal, int64_t cell, double gain) {
    return (Rates){gain * proposal->uplift_mm_yr[cell],
                   proposal_k_mult(proposal, cell) * proposal_wetting(proposal, cell),
                   proposal->frame->cell_m};
}

/* A landmass's true area, in cells of the equator. */
double landmass_area_cells(const Frame *frame, const Landmass *mass);

/* The memory that solving a piece's landmasses will need. `land` is read only on a sphere. */
Status plan_piece_mb(const Frame *frame, const uint8_t *land, double *mb);

/* Adds the costs, and the table of landmasses. */
Status plan_add_costs(const Proposal *proposal, const Landmasses *masses, Pool *pool,
                      Results *results);

/* Cells in features under three cells wide, for each class of land and then for the sea. */
enum { THIN_SEA = GRID_MAX_CLASSES, THIN_KINDS };
typedef struct {
    int64_t cells[THIN_KINDS], first[THIN_KINDS];
} Thin;

void find_thin_features(const Proposal *proposal, Thin *thin);

/* A window of the grid on cells several times as wide, solved, to see how its ground will stand. */
typedef struct {
    Frame window, frame;
    uint8_t *land; /* where all of a cell is */
    float *land_share, *uplift_mm_yr, *erodibility, *height_m;
    float *fitted_mm_yr, *age_myr; /* as last solved */
    uint8_t *rim;                  /* or NULL: LAKE_CLOSED where the window cuts the land */
    float *rim_m;
    int64_t negative_rates;
} Sketch;

enum { SKETCH_MOST_CELLS = 1 << 20 };

/* Its cells are `factor` times as wide as the window's. */
Status sketch_make(const Proposal *proposal, const Frame *window, double factor, Pool *pool,
                   Sketch *sketch);

/* Holds the ground at the edges of its window to the heights of a solved sketch of the whole. */
Status sketch_pin_rim(const Proposal *proposal, const Sketch *whole, Pool *pool, Sketch *sketch);

/* Solves it with each class's rate multiplied by its `gains`. */
Status sketch_solve(const Proposal *proposal, const double *gains, const Sketch *sketch);

/* From a cell of the grid, inside the window, to the sketch's cell over it; and back to its centre.
 */
int64_t sketch_at(const Proposal *proposal, const Sketch *sketch, int64_t cell);
int64_t sketch_cell(const Proposal *proposal, const Sketch *sketch, int64_t at);

/* The slope at one of its cells, if that ground were steady. */
double sketch_slope(const Proposal *proposal, const Sketch *sketch, int64_t at);

/* A cell's age, or 0 if it is steady; and how far it has risen in that time, or infinity. */
double proposal_age_myr(const Proposal *proposal, int64_t cell);
double proposal_risen_m(const Proposal *proposal, int64_t cell, double gain);

/* The height of young ground where steady ground would stand at `steady_m`, and the reverse. */
double young_height_m(const SolveOptions *model, double risen_m, double steady_m);
double steady_height_m(const SolveOptions *model, double risen_m, double young_m);

/* The highest that the bake will be in the sketch's cell round one of its own cells. */
double sketch_top_m(const Proposal *proposal, const Sketch *sketch, int64_t cell, double gain);

/* The share of its steady fall that the bake will have within `reach_m` of a cell's height. */
double sketch_kept_share(const Proposal *proposal, const Sketch *sketch, int64_t cell, double gain,
                         double reach_m);

typedef struct {
    int64_t cells;
    double uplift_mm_yr, k_mult; /* medians */
    Prediction prediction;
    double uncut_share;
    double top_m, summit_m; /* the last is what was asked for, or 0 */
} Outlook;

/* Fills an outlook for each class, by measuring given ground. */
Status plan_given_classes(const Proposal *proposal, Pool *pool, Outlook *outlooks);

/* The same, from its rates. */
Status plan_classes(const Proposal *proposal, const Landmasses *masses, const Sketch *sketch,
                    Pool *pool, Outlook *outlooks);

/* Amends those of the classes that have landforms. */
Status plan_landforms(const Proposal *proposal, Pool *pool, Outlook *outlooks);

#endif
