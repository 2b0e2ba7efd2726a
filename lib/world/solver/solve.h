/* Landscapes from rates: dz/dt = U - (K A^m + D w / A) S / (1 - (S / Sc)^2) + G Qs / Q, at n = 1.
 * graben-method(7) gives the reasoning. */
#ifndef GRABEN_WORLD_SOLVER_SOLVE_H
#define GRABEN_WORLD_SOLVER_SOLVE_H

#include "grid/frame.h"

enum { METHOD_STEADY, METHOD_TRANSIENT };

/* EDGE_AUTO is a wall if there is any sea, and else an outlet at 0 m. With EDGE_BEYOND the land
 * goes on, wherever the map is not that of a whole planet. */
typedef enum { EDGE_AUTO, EDGE_WALL, EDGE_OUTLET, EDGE_HELD, EDGE_BEYOND } EdgeKind;

typedef struct {
    EdgeKind kind;
    double height_m; /* of an outlet */
} Edge;

/* A point of the history of uplift: the factor on every rate, so long after the start. */
typedef struct {
    double years, factor;
} UpliftPoint;

typedef struct {
    int method;
    double k, m, n;
    double deposition; /* G, of Yuan and others (2019) */
    double diffusion_m2_yr, critical_slope;
    double mfd_exponent;      /* 0 is D8 */
    double channel_area_m2;   /* where flow is half way from spreading to gathering */
    double roughness;         /* the standard deviation of ln K at the finest scale */
    double wander_cells;      /* how far each level bends the last one's valleys */
    double bank_share;        /* of a river's flow that widens its floor */
    double floor_share;       /* a valley floor's half width, over the root of its basin's area */
    double fan_share;         /* a fan's radius, likewise */
    double shoulder_share;    /* of the height that young ground has risen, which is rounded */
    double smoothing;         /* the strength of the finishing diffusion */
    double min_uplift_mm_yr;  /* of a steady solve */
    bool plain;               /* D8 and the stream power term alone */
    int64_t iterations;       /* on the finest level; 0 chooses */
    int64_t draft;            /* how many levels short of the finest to stop */
    int64_t draft_iterations; /* on the level where it does; 0 is as many as a full solve has */
    int64_t seed;
    Edge edges[4];    /* north, east, south, west */
    bool holds_edges; /* transient: those that open by themselves keep their starting heights */
    double time_step_yr, duration_yr, snapshot_every_yr, initial_noise_m;
    const UpliftPoint *history; /* transient: in order of time, and joined by straight lines */
    int history_count;
} SolveOptions;

#define SOLVE_DEFAULTS                                                                             \
    {                                                                                              \
        .k = 2e-5, .m = 0.5, .n = 1, .diffusion_m2_yr = 0.02, .critical_slope = 1.2,               \
        .mfd_exponent = 1, .channel_area_m2 = 2e4, .roughness = 0.22, .wander_cells = 0.7,         \
        .smoothing = 0.55, .bank_share = 0.1, .min_uplift_mm_yr = 1e-4, .seed = 1,                 \
        .duration_yr = 2e6, .initial_noise_m = 1, .floor_share = 0.06, .fan_share = 0.5,           \
        .shoulder_share = 0.25,                                                                    \
    }

enum { GUIDE_FULL = 255, GUIDE_NO_DEPTH = 255 };

/* What a cell's guiding height is for: a start; a start for the next finer level too; that, and a
 * height to fit the rates to; or an outlet's. */
enum { GUIDE_STARTS, GUIDE_LEADS, GUIDE_AIMS, GUIDE_OUTLET };

/* How a steady solve treats a cell that has a height already. As {0}, it is kept exactly. */
typedef struct {
    uint8_t loose; /* out of GUIDE_FULL: the share of its result that is solved */
    uint8_t yield; /* likewise, how far its rates may be fitted */
    uint8_t depth; /* the guide is its start on cells 2 ^ depth times as wide, and on wider ones */
    uint8_t role;
} GuideCell;

typedef struct {
    float depth_m;
    int64_t cell;
} Flooding;

typedef struct {
    const Frame *frame;
    const uint8_t *land; /* 0 or 1 */
    const float *uplift_mm_yr;
    float *height_m, *discharge_m3_yr; /* the results, which start as zeros */

    /* Each may be NULL. */
    const float *erodibility, *rain_m_yr, *start_height_m;
    const float *age_myr; /* of young ground; 0 where it is steady */
    const uint8_t *lake;  /* LAKE_SPILLS or LAKE_CLOSED on a lake, which is land too */
    const float *closed_level_m, *lake_depth_m; /* a depth of 0 suits the lake's size */
    const float *course_m;   /* along each drawn river, the distance to its mouth */
    const float *grade;      /* added to the steady slope */
    const Frame *rock_frame; /* finer cells over the same ground, whose rock noise to take */
    const GuideCell *guide;  /* steady: it needs the next, which is 0 in the sea */
    const float *guide_m;
    const struct Beds *beds; /* layered rock */
    float *lake_level_m;     /* a result, written on the lakes alone */

    /* For a landmass that keeps its sediment, which also gives its dry land a lake level of NaN. */
    const float *start_alluvium_m;
    float *alluvium_m; /* a result */

    /* Each may be NULL. A snapshot is taken when the results hold that moment's state. */
    void (*progress)(double done);
    void (*snapshot)(void *context, double years);
    void (*release_inputs)(void *context); /* for now: they must stay readable */
    void *context;
} SolveData;

/* Volumes over a whole run, in m3. Each is counted by itself, so the first is the sum of the others
 * only in so far as mass is conserved. */
typedef struct {
    double eroded, deposited, exported;
} SedimentBudget;

typedef struct {
    int64_t land_cells, landmasses, negative_rates, steps, lakes;
    double residual_median, residual_p95; /* of |slope / the law's - 1|; NaN if no land rises */
    bool holds_edges;
    Flooding flooding;     /* the worst, of kept ground that has no way to drain */
    SedimentBudget budget; /* of a run that keeps its sediment */
} SolveReport;

/* The longest step that keeps creep and water in step: a longer one leaves slots in the ground. */
double solve_safe_step_yr(const SolveOptions *options, double cell_m);

/* The mean factor on the uplift between two times, or that at one time. */
double solve_uplift_factor(const SolveOptions *options, double from_yr, double to_yr);

/* Whether this is a transient run in which any landmass follows its sediment, and leaves water in
 * the hollows that it cannot fill. Those do that have deposition, or ground that sinks, or alluvium
 * to start with. */
bool solve_keeps_sediment(const SolveOptions *options, const SolveData *data);

Status solve_steady(const SolveOptions *options, const SolveData *data, SolveReport *report);
Status solve_transient(const SolveOptions *options, const SolveData *data, SolveReport *report);

/* By the options' method, and with lakes given their levels and beds. */
Status solve(const SolveOptions *options, const SolveData *data, SolveReport *report);

#endif
