/* Uplift that gives the heights an author asked for. graben-fit(1) gives the method. */
#ifndef GRABEN_WORLD_FIT_FIT_H
#define GRABEN_WORLD_FIT_FIT_H

#include "base/text.h"
#include "field/polyline.h"
#include "grid/grid.h"
#include "world/solver/solve.h"

#define FIT_TOLERANCE 0.03
enum { FIT_MAX_GOALS = 255 };

typedef struct {
    double east_m, north_m, height_m;
} Peak;

/* A pass: one point, or a way through the range, in world metres. */
typedef struct {
    Line line;
    double height_m;
} PassWish;

typedef struct {
    const float
        *summit_m; /* or NULL: 0, or what the highest ground of the cell's class must reach */
    const Layer *classes; /* or NULL: cells then share a goal if they share a summit */
    const Peak *peaks;
    int peak_count;
    const PassWish *passes;
    int pass_count;

    /* Where valleys are kept, or else NULL: the belts of that time, and what gives the ground. */
    const char *kept_belts;
    Status (*revise)(void *context, const float *uplift_mm_yr, float *height_m);
    void *context;
} Wishes;

typedef struct {
    char name[300];
    double wanted_m, reached_m;
    double factor;   /* on the uplift */
    double offset_m; /* of a peak or a pass, from where it was asked for */
    bool is_pass;
} Outcome;

typedef struct {
    Outcome goals[FIT_MAX_GOALS];
    int count, solves;
    Text belts; /* of the passes, for a lock; the caller frees it */
} FitReport;

/* Fills `fitted`, which is as large as the uplift. A draft is fitted by drafts alone, and keeps
 * its closest try; otherwise a goal that cannot be met fails, with the height that can.
 * A pass fails only where the ground has no room for one, and otherwise keeps its closest try. */
Status fit_uplift(const SolveOptions *options, const SolveData *data, const Wishes *wishes,
                  float *fitted, FitReport *report);

#endif
