/* Time stepping (Braun and Willett 2013): route the water, then solve each cell's new height
 * implicitly from its receivers' new heights. Any step is stable. */
#include "base/parallel.h"
#include "fluvial/creep.h"
#include "fluvial/rock.h"

#define MAX_STEPS 1e9
#define SAFE_DIFFUSION_NUMBER 4.0
enum { NEWTON_STEPS = 4 };

typedef struct {
    Level *level;
    float years;
    Creep creep;
    float *inverse_critical; /* for each cell, beside the water's efficiency in `work` */
    float *lift;             /* the rate at which a cell would rise but for the water's cutting */
    float *before;           /* or NULL: where to keep the heights that a step starts from */
} Step;

static void erode_plain(void *context, const int64_t *cells, int count) {
    const Step *step = context;
    const Level *level = step->level;
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        float length;
        const float base = level->height[sole_receiver(&level->network, cell, &length)];
        const float top = level->height[cell] + level->uplift[cell] * step->years;
        const float run = length * level->law.cell_m;
        const float kept = run / (run + level->work[cell] * step->years);
        level->height[cell] = max_f(base + (top - base) * kept, just_above(base));
    }
}

/* A batch of cells in the middle of a step. */
typedef struct {
    float top[BATCH];              /* the height that each would have with no cutting */
    float least[BATCH];            /* the lowest that still drains */
    float base[BATCH], run[BATCH]; /* where its steepest way down ends, and how far off that is */
    float reach[BATCH], inverse_critical[BATCH], slope[BATCH];
} Cutting;

/* Solves run S + reach S / (1 - (S / Sc)^2) = top - base. The left side is convex and the start is
 * above the root, so Newton's method only descends. */
SIMD_INLINE void find_slopes(Cutting *c, int lanes) {
    SIMD_LOOP
    for (int i = 0; i < lanes; i++) {
        const float drop = max_f(c->top[i] - c->base[i], 0);
        c->slope[i] = min_f(drop / (c->run[i] + c->reach[i]),
                            law_slope((Wear){c->reach[i], c->inverse_critical[i]}, drop));
    }
    for (int step = 0; step < NEWTON_STEPS; step++) {
        SIMD_LOOP
        for (int i = 0; i < lanes; i++) {
            const float ratio = c->slope[i] * c->inverse_critical[i];
            const float gain = 1 / max_f(1 - ratio * ratio, 1e-6F), reach = c->reach[i] * gain;
            const float excess = c->slope[i] * (c->run[i] + reach) - (c->top[i] - c->base[i]);
            c->slope[i] -= max_f(excess, 0) / (c->run[i] + reach * gain * (1 + ratio * ratio));
        }
    }
}

SIMD_KERNEL(erode_facets, (void *context, const int64_t *cells, int count),
            (context, cells, count)) {
    const Step *step = context;
    const Level *level = step->level;
    const float cell_m = level->law.cell_m;
    Surroundings around;
    Cutting c;
    gather_surroundings(&level->network, level->height, cells, count, &around);
    const int lanes = around.lanes;
    for (int i = 0; i < lanes; i++) {
        const int64_t cell = cells[i < count ? i : 0];
        c.base[i] = level->height[cell];
        c.top[i] = level->height[cell] + step->lift[cell] * step->years;
        c.reach[i] = max_f(level->work[cell] * step->years, 1e-25F);
        c.inverse_critical[i] = step->inverse_critical[cell];
    }
    SIMD_LOOP
    for (int i = 0; i < lanes; i++) {
        float z[NEIGHBOURS];
        load_receivers(&around, i, z);
        c.least[i] = just_above(lowest_of(z));
        const float start = max_f(c.base[i], c.least[i]);
        const Descent way = facet_descent(z, start);
        c.base[i] = start - way.fall * way.length;
        c.run[i] = way.length * cell_m;
    }
    find_slopes(&c, lanes);
    for (int i = 0; i < count; i++) {
        const float height = max_f(min_f(c.base[i] + c.slope[i] * c.run[i], c.top[i]), c.least[i]);
        level->height[cells[i]] = height;
        if (step->creep.removed)
            step->creep.removed[cells[i]] += (c.top[i] - height) / step->years;
    }
}

static void keep_wear(const Level *level, const WearPiece *piece, void *context) {
    const Step *step = context;
    const size_t bytes = (size_t)piece->count * sizeof(float);
    memcpy(level->work + piece->cell, piece->water, bytes);
    if (step->inverse_critical)
        memcpy(step->inverse_critical + piece->cell, piece->inverse_critical, bytes);
    /* A river carries off what creep brings it. Otherwise a channel would have to cut through its
     * hillslopes' whole yield, and would steepen as the cells got smaller. */
    for (int64_t i = 0; step->creep.removed && i < piece->count; i++) {
        const int64_t cell = piece->cell + i;
        const float crept = step->creep.solution[cell];
        step->creep.removed[cell] = max_f(crept, 0) * (1 - piece->hillslope[i]);
        step->lift[cell] = level->uplift[cell] + crept - step->creep.removed[cell];
    }
}

static Status take_step(Step *step) {
    Level *level = step->level;
    Links links;
    TRY(level_route(level, &links));
    if (step->before)
        memcpy(step->before, level->height, (size_t)level->lattice.size * sizeof(float));
    if (level->law.creep > 0) {
        TRY(creep_find_rates(level, &step->creep, step->years));
        step->lift = step->creep.source;
    }
    level_each_wear(level, 0, keep_wear, step);
    network_climb(&level->network, level->problem->options->plain ? erode_plain : erode_facets,
                  step);
    return OK;
}

/* The plain model has the steady solver's residual. With creep, it is the last step's dz/dt over
 * the uplift. */
static void find_residuals(const Step *step) {
    Level *level = step->level;
    if (!step->before || step->years == 0) {
        level_find_residuals(level);
        return;
    }
    for (int64_t i = 0; i < level->lattice.size; i++)
        level->work[i] = fabsf(level->height[i] - step->before[i]) /
                         (step->years * max_f(level->uplift[i], 1e-7F));
}

double solve_safe_step_yr(const SolveOptions *options, double cell_m) {
    if (options->plain || options->k == 0 || options->diffusion_m2_yr == 0)
        return INFINITY;
    return SAFE_DIFFUSION_NUMBER * cell_m * cell_m / options->diffusion_m2_yr;
}

/* Steps from one moment to a later one. The last step is shortened to land on it. */
static Status advance(Step *step, double from_yr, double to_yr, SolveReport *report) {
    const Level *level = step->level;
    const SolveOptions *options = level->problem->options;
    const double step_yr = options->time_step_yr;
    const int64_t steps = (int64_t)ceil((to_yr - from_yr) / step_yr - 1e-9);
    for (int64_t i = 0; i < steps; i++) {
        const double now_yr = from_yr + (double)i * step_yr;
        step->years = (float)fmin(step_yr, to_yr - now_yr);
        TRY(take_step(step));
        if (level->problem->data->progress)
            level->problem->data->progress(now_yr / options->duration_yr);
    }
    report->steps += steps;
    return OK;
}

/* The whole map is one level, so that a snapshot shows every landmass at the same moment. Nothing
 * here crosses water, so each still comes out as it would alone. */
static Status evolve(Problem *problem, Level *level, SolveReport *report) {
    const SolveOptions *options = problem->options;
    const SolveData *data = problem->data;
    const double every_yr = data->snapshot ? options->snapshot_every_yr : INFINITY;
    if (options->duration_yr / fmin(options->time_step_yr, every_yr) > MAX_STEPS)
        return FAIL("the run would take more than %g steps; lengthen the time step", MAX_STEPS);
    TRY(problem_begin(problem, report));
    const Landmasses *all = &problem->landmasses;
    const Landmass map = {.width = data->frame->width,
                          .height = data->frame->height,
                          .rings = frame_wraps(data->frame)};
    TRY(level_load(level, problem, &map, all->items, all->count, 0));
    TRY(level_activate(level));
    level_roughen(level);
    Step step = {.level = level, .lift = level->uplift};
    if (!options->plain) {
        step.inverse_critical = POOL_ARRAY(&level->pool, float, level->lattice.size);
        step.before = POOL_ARRAY(&level->pool, float, level->lattice.size);
    }
    TRY(pool_status(&level->pool));
    if (data->start_height_m)
        level_start_from_data(level, all->items, all->count);
    else
        level_start_from_noise(level, (float)options->initial_noise_m);
    double now_yr = 0;
    for (int64_t i = 1; data->snapshot && (double)i * every_yr <= options->duration_yr; i++) {
        Links links;
        TRY(advance(&step, now_yr, (double)i * every_yr, report));
        now_yr = (double)i * every_yr;
        TRY(level_route(level, &links));
        TRY(level_store(level, all->items, all->count));
        data->snapshot(data->context, now_yr);
    }
    TRY(advance(&step, now_yr, options->duration_yr, report));
    TRY(level_route_finally(level));
    find_residuals(&step);
    level_count_residuals(level);
    problem_report_residuals(problem, report);
    level_drop_rates(level);
    return level_store(level, all->items, all->count);
}

Status solve_transient(const SolveOptions *options, const SolveData *data, SolveReport *report) {
    Problem problem = {.options = options, .data = data};
    Level level = {0};
    const Status status = evolve(&problem, &level, report);
    level_free(&level);
    pool_free(&problem.pool);
    return status;
}
