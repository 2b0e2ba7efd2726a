/* A run in time: its start, its steps and snapshots, and its end. */
#include <omp.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "world/solver/course.h"
#include "world/solver/lakes.h"
#include "world/solver/rock.h"
#include "world/solver/site.h"
#include "world/solver/step.h"

#define MAX_STEPS 1e9
#define SAFE_DIFFUSION_NUMBER 4.0

double solve_safe_step_yr(const SolveOptions *options, double cell_m) {
    if (options->plain || options->k == 0 || options->diffusion_m2_yr == 0)
        return INFINITY;
    return SAFE_DIFFUSION_NUMBER * cell_m * cell_m / options->diffusion_m2_yr;
}

static bool all_keep_sediment(const SolveOptions *options, const SolveData *data) {
    bool keeps = options->deposition > 0 || data->start_alluvium_m;
    for (int i = 0; i < options->history_count; i++)
        keeps |= options->history[i].factor < 0;
    return keeps;
}

bool solve_keeps_sediment(const SolveOptions *options, const SolveData *data) {
    if (options->method != METHOD_TRANSIENT)
        return false;
    bool keeps = all_keep_sediment(options, data);
    for (int64_t i = 0; !keeps && i < frame_cells(data->frame); i++)
        keeps = data->uplift_mm_yr[i] < 0 && data->land[i] && !(data->lake && data->lake[i]);
    return keeps;
}

/* Every landmass is stepped to each snapshot's moment in turn. */
typedef struct {
    Problem problem;
    SolveSite *sites; /* by landmass */
    Step *steps;
    double from_yr, to_yr;
    bool is_last;
    atomic_llong work_done; /* in land cells times steps */
} History;

/* A painted lake is dug afterwards, so the rate under it only says that it is one. */
static Status load_rates(const Problem *problem, const Landmass *mass, Step *step) {
    Level *level = step->cutter.level;
    TRY(level_load(level, problem, mass, -INFINITY));
    for (int64_t i = 0; level->lake && i < level->lattice.size; i++)
        level->uplift[i] = level->lake[i] > 0 ? max_f(level->uplift[i], 0) : level->uplift[i];
    if (!problem->options->history_count)
        return OK;
    step->rates = level_field(level);
    TRY(pool_status(&level->pool));
    memory_copy(step->rates, level->uplift, level->lattice.size * (int64_t)sizeof(float));
    return OK;
}

static Status begin(SolveSite *site, Step *step) {
    const Problem *problem = site->problem;
    const SolveOptions *options = problem->options;
    Level *level = step->cutter.level;
    TRY(load_rates(problem, site->mass, step));
    site_drop_rates(site);
    TRY(course_add_outflows(level));
    TRY(level_activate(level));
    level_roughen(level);
    step->cutter.lift = level->uplift;
    if (!options->plain) {
        step->cutter.inverse_critical = level_field(level);
        step->before = level_field(level);
    }
    if (problem->data->start_height_m)
        level_start_from(level, problem->data->start_height_m);
    else
        level_start_from_noise(level, (float)options->initial_noise_m);
    TRY(pool_status(&level->pool));
    TRY(course_begin(level));
    TRY(course_open_valleys(level));
    TRY(level_hold_edges(level));
    /* A drawn river has now cut through a held edge, where it gets a new mouth. */
    return level->rim.count ? course_begin(level) : OK;
}

/* Each landmass decides for itself, so that it is the same alone. */
static bool keeps_sediment(const Level *level) {
    bool keeps = all_keep_sediment(level->problem->options, level->problem->data);
    for (int64_t i = 0; i < level->lattice.size; i++)
        keeps |= level->uplift[i] < 0;
    return keeps;
}

/* The hollows in a start of noise are no lakes, and are filled. */
static Status begin_sediment(Step *step) {
    Level *level = step->cutter.level;
    step->before = step->before ? step->before : level_field(level);
    TRY(sediment_begin(level, &step->sediment));
    return level->problem->data->start_height_m ? OK : level_route_finally(level);
}

static int64_t steps_in(const History *history) {
    return (int64_t)ceil(
        (history->to_yr - history->from_yr) / history->problem.options->time_step_yr - 1e-9);
}

/* The last step is shortened to land on the moment. */
static Status advance(History *history, const Landmass *mass, Step *step) {
    const Problem *problem = &history->problem;
    const double step_yr = problem->options->time_step_yr;
    const double planned =
        (double)problem->landmasses.cells * problem->options->duration_yr / step_yr;
    for (int64_t i = 0; i < steps_in(history); i++) {
        const double from_yr = history->from_yr + (double)i * step_yr;
        step->cutter.years = (float)fmin(step_yr, history->to_yr - from_yr);
        TRY(step_take(step, from_yr));
        const long long done = atomic_fetch_add(&history->work_done, mass->cells);
        if (problem->data->progress && omp_get_thread_num() == 0)
            problem->data->progress(fmin((double)done / planned, 0.99));
    }
    return OK;
}

static Status end(const Step *step) {
    Level *level = step->cutter.level;
    TRY(level_route_finally(level));
    step_find_residuals(step);
    TRY(level_count_residuals(level));
    if (level->links.count && level->lake)
        TRY(level_settle_waters(level));
    level_drop_rates(level);
    TRY(level_store(level));
    level_free(level);
    return OK;
}

static Status end_with_sediment(const Step *step) {
    Level *level = step->cutter.level;
    if (step->cutter.years > 0) {
        step_find_residuals(step);
        TRY(level_count_residuals(level));
    }
    TRY(sediment_store(level, &step->sediment));
    level_free(level);
    return OK;
}

static Status store(const History *history, Step *step) {
    if (step->sediment.bed)
        return history->is_last ? end_with_sediment(step)
                                : sediment_store(step->cutter.level, &step->sediment);
    if (history->is_last)
        return end(step);
    Links links;
    TRY(level_route(step->cutter.level, &links));
    return level_store(step->cutter.level);
}

static Status evolve_landmass(void *context, const Landmass *mass) {
    History *history = context;
    Step *step = &history->steps[mass - history->problem.landmasses.items];
    SolveSite *site = &history->sites[mass - history->problem.landmasses.items];
    if (history->from_yr == 0) {
        TRY(site_open(site, &history->problem, mass));
        TRY(begin(site, step));
        if (keeps_sediment(step->cutter.level))
            TRY(begin_sediment(step));
    }
    TRY(advance(history, mass, step));
    TRY(store(history, step));
    TRY(site_return(site, step->sediment.bed));
    if (history->is_last)
        site_free(site);
    return OK;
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
    history->sites = POOL_ARRAY(&problem->pool, SolveSite, problem->landmasses.count);
    TRY(pool_status(&problem->pool));
    history->steps = steps;
    for (int64_t i = 0; i < problem->landmasses.count; i++)
        steps[i].cutter.level = &levels[i];
    for (int64_t i = 1; !history->is_last; i++) {
        history->is_last = (double)i * every_yr > options->duration_yr;
        history->from_yr = history->to_yr;
        history->to_yr = fmin((double)i * every_yr, options->duration_yr);
        TRY(landmasses_each(&problem->landmasses, evolve_landmass, history));
        report->steps += steps_in(history);
        if (!history->is_last)
            problem->data->snapshot(problem->data->context, history->to_yr);
    }
    const double cell_m2 = problem->data->frame->cell_m * problem->data->frame->cell_m;
    for (int64_t i = 0; i < problem->landmasses.count; i++) {
        report->budget.eroded += cell_m2 * steps[i].sediment.budget.eroded;
        report->budget.deposited += cell_m2 * steps[i].sediment.budget.deposited;
        report->budget.exported += cell_m2 * steps[i].sediment.budget.exported;
    }
    problem_report_residuals(problem, report);
    return OK;
}

Status solve_transient(const SolveOptions *options, const SolveData *data, SolveReport *report) {
    History history = {.problem = {.options = options, .data = data}};
    const Status status = evolve(&history, report);
    for (int64_t i = 0; history.steps && i < history.problem.landmasses.count; i++) {
        level_free(history.steps[i].cutter.level);
        list_free(&history.steps[i].sediment.debtors);
        site_free(&history.sites[i]);
    }
    pool_free(&history.problem.pool);
    return status;
}
