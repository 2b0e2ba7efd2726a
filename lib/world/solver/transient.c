/* Time stepping (Braun and Willett 2013): route the water, then solve each cell's new height
 * implicitly from its receivers' new heights. Any step is stable. */
#include <omp.h>
#include <stdatomic.h>

#include "world/solver/course.h"
#include "world/solver/creep.h"
#include "world/solver/lakes.h"
#include "world/solver/rock.h"

#define MAX_STEPS 1e9
#define SAFE_DIFFUSION_NUMBER 4.0
enum { NEWTON_STEPS = 4 };

/* Rivers that cut their way in time settle on the weakest rock, which a steady solve's have no time
 * to find. This takes that gain in ln K, for each unit of roughness, back from them, so that
 * both methods have one slope-area line. Half of it is taken at SEEKING_CELLS of flow. */
#define SEEKING_GAIN 0.5F
#define SEEKING_CELLS 100.0F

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
    const float gain = SEEKING_GAIN * (float)level->problem->options->roughness;
    for (int64_t i = 0; step->inverse_critical && i < piece->count; i++) {
        const float flow = flow_cells(level->network.flow[piece->cell + i]);
        level->work[piece->cell + i] /= 1 + gain * flow / (flow + SEEKING_CELLS);
    }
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
        memory_copy(step->before, level->height, level->lattice.size * (int64_t)sizeof(float));
    if (level->law.creep > 0) {
        TRY(creep_find_rates(level, &step->creep, step->years));
        step->lift = step->creep.source;
    }
    level_each_wear(level, 0, keep_wear, step);
    course_set_efficiencies(level);
    level_climb(level, level->problem->options->plain ? erode_plain : erode_facets, step);
    course_carve(level);
    level_slump_edges(level);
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

/* Every landmass is stepped to each snapshot's moment in turn. */
typedef struct {
    Problem problem;
    Step *steps; /* by landmass */
    double from_yr, to_yr;
    bool is_last;
    atomic_llong work_done; /* in land cells times steps */
} History;

static Status begin(Problem *problem, const Landmass *mass, Step *step) {
    const SolveOptions *options = problem->options;
    Level *level = step->level;
    TRY(level_load(level, problem, mass, 0));
    TRY(course_add_outflows(level));
    TRY(level_activate(level));
    level_roughen(level);
    step->lift = level->uplift;
    if (!options->plain) {
        step->inverse_critical = level_field(level);
        step->before = level_field(level);
    }
    if (problem->data->start_height_m)
        level_start_from_data(level);
    else
        level_start_from_noise(level, (float)options->initial_noise_m);
    TRY(pool_status(&level->pool));
    TRY(course_begin(level));
    TRY(course_open_valleys(level));
    TRY(level_hold_edges(level));
    /* A drawn river has now cut through a held edge, where it gets a new mouth. */
    return level->rim.count ? course_begin(level) : OK;
}

static int64_t steps_in(const History *history) {
    return (int64_t)ceil(
        (history->to_yr - history->from_yr) / history->problem.options->time_step_yr - 1e-9);
}

/* The last step is shortened to land on the moment. */
static Status advance(History *history, Step *step) {
    const Problem *problem = &history->problem;
    const double step_yr = problem->options->time_step_yr;
    const double planned =
        (double)problem->landmasses.cells * problem->options->duration_yr / step_yr;
    for (int64_t i = 0; i < steps_in(history); i++) {
        step->years =
            (float)fmin(step_yr, history->to_yr - (history->from_yr + (double)i * step_yr));
        TRY(take_step(step));
        const long long done = atomic_fetch_add(&history->work_done, step->level->mass->cells);
        if (problem->data->progress && omp_get_thread_num() == 0)
            problem->data->progress(fmin((double)done / planned, 0.99));
    }
    return OK;
}

static Status end(const Step *step) {
    Level *level = step->level;
    TRY(level_route_finally(level));
    find_residuals(step);
    TRY(level_count_residuals(level));
    if (level->links.count && level->lake) {
        TRY(level_settle_lakes(level));
        TRY(course_finish(level));
        TRY(level_route_finally(level));
    }
    level_drop_rates(level);
    TRY(level_store(level));
    level_free(level);
    return OK;
}

static Status evolve_landmass(void *context, const Landmass *mass) {
    History *history = context;
    Step *step = &history->steps[mass - history->problem.landmasses.items];
    if (history->from_yr == 0)
        TRY(begin(&history->problem, mass, step));
    TRY(advance(history, step));
    if (history->is_last)
        return end(step);
    Links links;
    TRY(level_route(step->level, &links));
    return level_store(step->level);
}

static Status evolve(History *history, SolveReport *report) {
    Problem *problem = &history->problem;
    const SolveOptions *options = problem->options;
    const double every_yr = problem->data->snapshot ? options->snapshot_every_yr : INFINITY;
    if (options->duration_yr / fmin(options->time_step_yr, every_yr) > MAX_STEPS)
        return FAIL("the run would take more than %g steps; lengthen the time step", MAX_STEPS);
    TRY(problem_begin(problem, report));
    Level *levels = POOL_ARRAY(&problem->pool, Level, problem->landmasses.count);
    Step *steps = POOL_ARRAY(&problem->pool, Step, problem->landmasses.count);
    TRY(pool_status(&problem->pool));
    history->steps = steps;
    for (int64_t i = 0; i < problem->landmasses.count; i++)
        steps[i].level = &levels[i];
    for (int64_t i = 1; !history->is_last; i++) {
        history->is_last = (double)i * every_yr > options->duration_yr;
        history->from_yr = history->to_yr;
        history->to_yr = fmin((double)i * every_yr, options->duration_yr);
        TRY(landmasses_each(&problem->landmasses, evolve_landmass, history));
        report->steps += steps_in(history);
        if (!history->is_last)
            problem->data->snapshot(problem->data->context, history->to_yr);
    }
    problem_report_residuals(problem, report);
    return OK;
}

Status solve_transient(const SolveOptions *options, const SolveData *data, SolveReport *report) {
    History history = {.problem = {.options = options, .data = data}};
    const Status status = evolve(&history, report);
    for (int64_t i = 0; history.steps && i < history.problem.landmasses.count; i++)
        level_free(history.steps[i].level);
    pool_free(&history.problem.pool);
    return status;
}
