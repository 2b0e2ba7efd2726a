/* The steady state, from a coarse grid to the fine one. The flow and its load give the slope
 * directly, so each iteration routes the water and then integrates the slope up from the sea. */
#include <omp.h>
#include <stdatomic.h>

#include "world/solver/alluvium.h"
#include "world/solver/course.h"
#include "world/solver/creep.h"
#include "world/solver/guide.h"
#include "world/solver/lakes.h"
#include "world/solver/rock.h"
#include "world/solver/settling.h"
#include "world/solver/site.h"
#include "world/solver/surface.h"

enum {
    MAX_LEVELS = 32,
    COARSEST_CELLS = 32,     /* the first level is no more than this across */
    RESTART_ITERATIONS = 12, /* from a given height, which has no coarser levels to help it */
    PLAIN_ITERATIONS = 200,  /* at most; it stops when its network does */
    LOWERING_PASSES = 2,
    FAN_DEPTH = 2, /* fine enough to place fans, with levels left for the rivers to adapt to them */
};

/* By depth. Each level's iterations cost a quarter of the next finer one's. */
static const int64_t ITERATIONS[] = {6, 9, 14, 32};

#define SETTLED_SHARE 1e-3 /* of the plain model's cells still changing receiver */

typedef struct {
    Problem problem;
    atomic_llong work_done; /* in land cells */
} Steady;

/* One landmass's solve. */
typedef struct {
    Steady *steady;
    const Landmass *mass;
    SolveSite site;
    Level levels[MAX_LEVELS];
    int level_count;
    List fans;
    Refit refit;
    double work_done, work_planned; /* in iterations of the finest level */
} Task;

static int64_t iterations_for(const Level *level) {
    const SolveOptions *options = level->problem->options;
    if (level->depth == 0 && options->iterations)
        return options->iterations;
    /* With deposition a cell steepens on gaining its first donor, so the divides never all rest. */
    if (level->depth == 0 && (options->plain || level->problem->data->start_height_m))
        return options->plain && options->deposition == 0 ? PLAIN_ITERATIONS : RESTART_ITERATIONS;
    /* A box that is solved with no coarser level has to find its own drainage. */
    const int64_t across = max_i64(level->lattice.width, level->lattice.height);
    if (across <= COARSEST_CELLS)
        return 2 + across;
    if (level->depth == options->draft && options->draft_iterations)
        return options->draft_iterations;
    return ITERATIONS[min_i64(level->depth, COUNT_OF(ITERATIONS) - 1)];
}

/* How far slopes move toward the law's in one iteration. Any further, and neighbouring streams
 * trade their flow for ever. Creep overshoots more the longer a hillslope is, and ribs it. */
static float relaxation_for(double hillslope_cells) {
    return (float)(2 / fmin(fmax(hillslope_cells, 3), CREEP_LONG_HILLSLOPE_CELLS));
}

/* The full model's loads are smooth, so they outlast several routings; more where basins are set.
 */
static bool needs_loads(const Level *level, int64_t iteration) {
    const SolveOptions *options = level->problem->options;
    return options->deposition > 0 &&
           (options->plain || iteration % (level->depth < FAN_DEPTH ? 6 : 3) == 0);
}

static void add_progress(Task *task, double work) {
    Steady *steady = task->steady;
    const double cells_per_work = (double)task->mass->cells / task->work_planned;
    const long long before = (long long)(task->work_done * cells_per_work);
    task->work_done += work;
    const long long more = (long long)(task->work_done * cells_per_work) - before;
    const long long done = atomic_fetch_add(&steady->work_done, more) + more;
    if (steady->problem.data->progress && omp_get_thread_num() == 0)
        steady->problem.data->progress((double)done / (double)steady->problem.landmasses.cells);
}

static Status iterate(Task *task, Level *level) {
    const SolveOptions *options = level->problem->options;
    const int64_t iterations = iterations_for(level);
    const double hillslope_cells = creep_hillslope_cells(level);
    const float relaxation = relaxation_for(hillslope_cells);
    Creep creep = {0};
    Settling settling = {0};
    for (int64_t i = 0; i < iterations; i++) {
        Links links;
        TRY(level->guide ? guide_route(level, i == 0, &links) : level_route(level, &links));
        if (options->plain && i > 0 && !options->iterations &&
            (double)links.changed <=
                ldexp(SETTLED_SHARE * (double)level->mass->cells, -2 * level->depth)) {
            add_progress(task, ldexp((double)(iterations - i), -2 * level->depth));
            break;
        }
        if (needs_loads(level, i))
            TRY(settling_find(level, &settling));
        if (hillslope_cells > CREEP_LONG_HILLSLOPE_CELLS)
            TRY(creep_find_flow(level, &creep, hillslope_cells));
        /* Banks wear only at the very end, since rivers on wide floors would cut their bends. */
        const bool is_last =
            level->depth <= options->draft && i == iterations - 1 && !options->plain;
        const bool is_fresh = options->plain || i == 0 || (links.stuck && !level->guide);
        const float weight = is_fresh ? 1 : relaxation,
                    bank_share = is_last ? (float)options->bank_share : 0;
        if (level->guide)
            TRY(guide_update_slopes(level, weight, bank_share));
        else
            surface_update_slopes(level, weight, bank_share);
        course_set_slopes(level);
        if (level->guide)
            TRY(guide_cap_slopes(level));
        if (is_last && options->floor_share > 0)
            alluvium_lay_floors(level);
        (level->guide ? guide_integrate : surface_integrate)(level);
        if (!options->plain)
            TRY(surface_lower(level, is_last ? level->lattice.width + level->lattice.height
                                             : LOWERING_PASSES));
        course_carve(level);
        if (level->guide && !is_last) {
            TRY(refit_step(level, &task->refit));
            guide_blend(level);
        }
        add_progress(task, ldexp(1, -2 * level->depth));
    }
    return OK;
}

/* Returns the depth of the coarsest level that has land, in `coarsest`. */
static Status build_levels(Task *task, int *coarsest) {
    const Problem *problem = task->site.problem;
    Level *level = task->levels;
    task->level_count = 1;
    TRY(level_load(level, problem, task->site.mass, problem->options->min_uplift_mm_yr));
    site_drop_rates(&task->site);
    TRY(course_add_outflows(level));
    if (problem->data->guide)
        TRY(guide_load(level));
    const int deepest = level->guide ? guide_first_depth(level) : MAX_LEVELS;
    for (;; level++) {
        *coarsest = level->depth;
        if (problem->data->start_height_m || level->depth == deepest ||
            max_i64(level->lattice.width, level->lattice.height) <= COARSEST_CELLS)
            return OK;
        int64_t land_cells = 0;
        task->level_count++;
        TRY(level_coarsen(level, level + 1, &land_cells));
        if (land_cells == 0)
            return OK;
        if (level->guide)
            TRY(guide_coarsen(level, level + 1));
    }
}

static Status finish(Level *level) {
    const SolveOptions *options = level->problem->options;
    TRY(level_route_finally(level));
    level_find_residuals(level);
    TRY(level_count_residuals(level));
    if (!options->plain && options->smoothing > 0) {
        course_flush(level);
        surface_smooth(level, (float)options->smoothing);
    }
    if (level->guide) {
        Links links;
        guide_blend(level);
        TRY(guide_route(level, false, &links));
    } else if (options->plain && !level->lake && !level->base) {
        return OK;
    }
    TRY(level_settle_waters(level));
    if (level->guide)
        guide_report_flooding(level);
    return OK;
}

static Status solve_levels(Task *task) {
    const Problem *problem = task->site.problem;
    int coarsest = 0;
    TRY(build_levels(task, &coarsest));
    const int last = (int)min_i64(problem->options->draft, coarsest);
    for (int depth = coarsest; depth >= last; depth--)
        task->work_planned += ldexp((double)iterations_for(&task->levels[depth]), -2 * depth);
    for (int depth = coarsest; depth >= last; depth--) {
        Level *level = &task->levels[depth];
        TRY(level_activate(level));
        level_roughen(level);
        TRY(alluvium_lay_fans(level, &task->fans));
        if (problem->data->start_height_m)
            level_start_from(level, problem->data->start_height_m);
        else if (depth < coarsest)
            surface_refine(level, level + 1);
        else
            level_start_from_noise(level, 1);
        if (depth < coarsest)
            level_free(level + 1);
        if (level->guide)
            TRY(guide_start(level, &task->refit));
        level_pin_outlets(level);
        TRY(level_hold_edges(level));
        TRY(course_begin(level));
        course_carve(level);
        TRY(iterate(task, level));
        if (depth == FAN_DEPTH && depth > last && !problem->options->plain)
            TRY(alluvium_find_fans(level, &task->fans));
        if (level->guide && depth > last)
            guide_return(level);
    }
    TRY(finish(&task->levels[last]));
    level_drop_rates(task->levels);
    if (last == 0)
        return level_store(task->levels);
    return level_store_draft(task->levels, &task->levels[last]);
}

static Status solve_landmass(void *steady, const Landmass *mass) {
    Task task = {.steady = steady, .mass = mass};
    Status status = site_open(&task.site, &task.steady->problem, mass);
    if (!status.failed)
        status = solve_levels(&task);
    for (int i = 0; i < task.level_count; i++)
        level_free(&task.levels[i]);
    list_free(&task.fans);
    pool_free(&task.refit.pool);
    if (!status.failed)
        status = site_return(&task.site, false);
    site_free(&task.site);
    return status;
}

Status solve_steady(const SolveOptions *options, const SolveData *data, SolveReport *report) {
    Steady steady = {.problem = {.options = options, .data = data}};
    Status status = problem_begin(&steady.problem, report);
    if (!status.failed)
        status = (options->draft ? landmasses_each_briefly : landmasses_each)(
            &steady.problem.landmasses, solve_landmass, &steady);
    if (!status.failed)
        problem_report_residuals(&steady.problem, report);
    pool_free(&steady.problem.pool);
    return status;
}
