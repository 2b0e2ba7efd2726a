/* A crater wears towards a base: the old ground outside, and its own silted floor within. What
 * stands above the base is cut by the valleys of a steady solve, whose outlets are the base's
 * rivers. A young rim is cut only by the deepest of those valleys, and an old one by all. */
#include "world/geology/impact.h"

#include "flow/area.h"
#include "world/solver/solve.h"

#define BREACHED_WEAR 0.6F /* from here on, the floor has silted up and rivers cross the rim */
#define RIVERS_CROSS 0.75F /* the openness at which they start to */
#define RIVER_RADII2 0.25F /* the catchment of such a river, in square radii */
/* The share of the old ground's relief that guides them on the floor. */
#define FLOOR_RELIEF 0.12F
#define APRON_SHARE 0.12F /* of the rim: how high the low ridges on floor and ejecta may stand */
#define YOUNGEST_STRETCH 1.25 /* of those valleys, which then only fade with youth */
#define RIDGE_RATIO 0.85F     /* at half wear: the valleys' mean height over the rim's */

/* The valleys are solved at one scale and stretched to fit, with hillslopes about two cells long.
 */
#define SOLVE_CELL_M 25.0
#define SOLVE_K 7e-6
#define SOLVE_UPLIFT_MM_YR 0.2F
#define LEAST_UPLIFT_SHARE 0.04F

typedef struct {
    Impact *impact;
    int64_t cells;
    float openness;            /* from 0 when fresh to 1 once breached */
    float thickest_m, stretch; /* of the rim over the base, and of the ridges */
    float *base, *filled, *area, *uplift, *ridges;
    uint8_t *standing;
} Wearing;

static Status fill(const Wearing *w, const float *height, float *filled) {
    AreaReport report;
    return flow_area(&w->impact->window, height, w->impact->land, (AreaOptions){.open_edges = true},
                     w->area, filled, &report);
}

static bool is_struck(const Impact *impact, int64_t i) {
    return impact->land[i] && impact->radii[i] < (float)CRATER_REACH;
}

/* The floor silts up to the lowest ground that the rim buried. */
static Status find_base(const Wearing *w) {
    const Impact *impact = w->impact;
    float outlet_m = INFINITY;
    for (int64_t i = 0; i < w->cells; i++)
        if (impact->land[i] && impact->radii[i] < 1.3F)
            outlet_m = min_f(outlet_m, impact->before[i]);
    const float level_m = lerp_f(impact->floor_m, max_f(outlet_m, impact->floor_m), w->openness);
    for (int64_t i = 0; i < w->cells; i++) {
        const float inside =
            isinf(outlet_m) ? 0 : smoothstep_f(1.3F, 0.55F, impact->radii[i]) * impact->inland[i];
        const float floor_m = level_m + FLOOR_RELIEF * w->openness * (impact->before[i] - outlet_m);
        w->base[i] = inside > 0 ? lerp_f(impact->before[i], floor_m, inside) : impact->before[i];
    }
    return fill(w, w->base, w->filled);
}

static Status solve_ridges(Wearing *w) {
    const Impact *impact = w->impact;
    const double radius_m = impact->radius_cells * impact->window.cell_m;
    const float river_m2 = RIVER_RADII2 * (float)(radius_m * radius_m);
    for (int64_t i = 0; i < w->cells; i++)
        w->thickest_m =
            max_f(w->thickest_m, is_struck(impact, i) ? impact->after[i] - w->base[i] : 0);
    for (int64_t i = 0; i < w->cells; i++) {
        const float share = max_f(impact->after[i] - w->base[i], 0) / max_f(w->thickest_m, 1e-9F);
        const bool is_within = impact->radii[i] < 1, is_open = w->openness >= RIVERS_CROSS;
        const bool is_river = w->area[i] >= river_m2 && (is_open || impact->radii[i] > 1.5F);
        w->standing[i] = is_struck(impact, i) && !is_river && (is_open || !is_within || share > 0);
        w->uplift[i] = SOLVE_UPLIFT_MM_YR * (share + LEAST_UPLIFT_SHARE);
    }
    Frame frame = impact->window;
    frame.cell_m = SOLVE_CELL_M;
    SolveOptions model = SOLVE_DEFAULTS;
    model.k = SOLVE_K;
    model.seed = impact->seed;
    SolveReport report;
    TRY(solve_steady(&model,
                     &(SolveData){&frame, w->standing, w->uplift, .height_m = w->ridges,
                                  .discharge_m3_yr = w->area},
                     &report));
    double rim = 0, ridges = 1e-30;
    for (int64_t i = 0; i < w->cells; i++) {
        const double thickness_m = w->standing[i] ? max_f(impact->after[i] - w->base[i], 0) : 0;
        rim += thickness_m * thickness_m;
        ridges += thickness_m * w->ridges[i];
    }
    w->stretch = (float)fmin(RIDGE_RATIO * rim / ridges *
                                 fmin(sqrt((1 - impact->wear) / impact->wear), YOUNGEST_STRETCH),
                             1e9);
    return OK;
}

static void cut(const Wearing *w) {
    const Impact *impact = w->impact;
    const float depth = sqrtf(w->openness), silted = min_f(4 * w->openness, 1);
    for (int64_t i = 0; i < w->cells; i++) {
        if (!is_struck(impact, i))
            continue;
        const float rim_m = max_f(impact->after[i] - w->base[i], 0);
        const float apron_m = APRON_SHARE * w->thickest_m * w->openness * impact->inland[i] *
                              smoothstep_f((float)CRATER_REACH, 1, impact->radii[i]);
        /* The lower of the two, with no crease where they cross. */
        const float cap_m = 1.25F * rim_m + apron_m, ridge_m = w->stretch * w->ridges[i];
        const float left_m = cap_m * ridge_m / sqrtf(cap_m * cap_m + ridge_m * ridge_m + 1e-30F);
        impact->after[i] +=
            silted * max_f(w->base[i] - impact->after[i], 0) + depth * (left_m - rim_m);
    }
}

/* Silts up the hollows that the crater made, and leaves those that were there before. */
static Status silt(const Wearing *w) {
    const Impact *impact = w->impact;
    TRY(fill(w, impact->before, w->base));
    TRY(fill(w, impact->after, w->filled));
    for (int64_t i = 0; i < w->cells; i++)
        if (is_struck(impact, i) && (w->base[i] == impact->before[i] || impact->radii[i] < 1)) {
            const float share =
                impact->radii[i] < 1 ? smoothstep_f(0.8F, 1, w->openness) : w->openness;
            impact->after[i] =
                share < 1 ? lerp_f(impact->after[i], w->filled[i], share) : w->filled[i];
        }
    return OK;
}

Status impact_wear(Impact *impact) {
    Wearing w = {impact, frame_cells(&impact->window),
                 .openness = min_f(impact->wear / BREACHED_WEAR, 1)};
    float **const fields[] = {&w.base, &w.filled, &w.area, &w.uplift, &w.ridges};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = POOL_ARRAY(&impact->pool, float, w.cells);
    w.standing = POOL_ARRAY(&impact->pool, uint8_t, w.cells);
    TRY(pool_status(&impact->pool));
    TRY(find_base(&w));
    TRY(solve_ridges(&w));
    cut(&w);
    return silt(&w);
}
