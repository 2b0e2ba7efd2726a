/* Solve, measure, adjust. Drafts find the factors roughly, and full solves settle them. */
#include "world/fit/goal.h"

#include "base/numeric.h"

enum { DRAFT_LEVELS = 2, DRAFT_ROUNDS = 12, FULL_ROUNDS = 20 };

#define CLOSE_ENOUGH 0.02 /* leaves room within FIT_TOLERANCE for what later passes do */
#define SLACK_CELLS 1.5   /* between a peak and its top */
#define STEERING_MISS 0.4 /* further off, the top says nothing about where it will be */
#define MOST_STRENGTH 9.0
#define MOST_STEP 1.5

/* Heights go as a power of the rate: 1 on gentle ground, and towards 0 at the slope limit. */
#define FIRST_POWER 0.6
#define LEAST_POWER 0.05
#define TELLING_STEP 0.2 /* a smaller one says more about chance than about the power */

typedef struct {
    double strength, miss, power; /* as last tried; the miss is ln(wanted / reached) */
} Trail;

typedef struct {
    Goals goals;
    Trail trails[FIT_MAX_GOALS];
    SolveOptions options;
    SolveData data;
    float *fitted;
    FitReport *report;
    bool steers;        /* peaks toward their places, which unsettles their heights */
    const Wishes *kept; /* once the ground is to come from kept valleys */
    uint8_t *marks;
    double best_score;
    Goal best[FIT_MAX_GOALS];
    FitReport best_report;
} Fit;

static double miss_of(const Goal *goal) {
    return portable_log(goal->outcome->wanted_m / fmax(goal->outcome->reached_m, 1e-6));
}

static double coarse_cell_m(const Fit *fit) {
    return ldexp(fit->data.frame->cell_m, (int)fit->options.draft);
}

static bool is_astray(const Fit *fit, const Goal *goal) {
    const double slack = ldexp(SLACK_CELLS, (int)fit->options.draft);
    return fit->steers && goal->is_peak && goal->strength > 0 &&
           goal->outcome->offset_m > slack * fit->data.frame->cell_m;
}

static bool is_out_of_reach(const Goal *goal) {
    return fabs(goal->strength) == MOST_STRENGTH && miss_of(goal) * goal->strength > 0;
}

static void adjust(const Fit *fit, Goal *goal, Trail *trail, bool has_trail) {
    const double miss = miss_of(goal), step = goal->strength - trail->strength;
    if (has_trail && fabs(step) > TELLING_STEP)
        trail->power =
            fmin(fmax((trail->miss - miss) / step, fmax(LEAST_POWER, trail->power / 3)), 1);
    else if (has_trail && fabs(miss) > fabs(trail->miss) / 2)
        trail->power = miss * trail->miss < 0 ? fmin(1.5 * trail->power, 2)
                                              : fmax(trail->power / 1.5, LEAST_POWER);
    trail->strength = goal->strength;
    trail->miss = miss;
    if (is_astray(fit, goal) && fabs(miss) < STEERING_MISS)
        peak_steer(goal);
    if (fabs(miss) > CLOSE_ENOUGH / 2)
        goal->strength += fmin(fmax(miss / trail->power, -MOST_STEP), MOST_STEP);
    goal->strength = fmin(fmax(goal->strength, -MOST_STRENGTH), MOST_STRENGTH);
}

/* Below 1 when every goal is settled. Any try that meets the heights beats any that does not. */
static double score_heights(const Fit *fit) {
    double worst = 0, astray = 0;
    for (const Goal *goal = fit->goals.goals; goal < fit->goals.goals + fit->goals.count; goal++) {
        worst = fmax(worst, fabs(miss_of(goal)) / CLOSE_ENOUGH);
        if (is_astray(fit, goal))
            astray = fmax(astray,
                          1 + goal->outcome->offset_m / (goal->radius * fit->data.frame->cell_m));
    }
    return worst < 0.95 * FIT_TOLERANCE / CLOSE_ENOUGH ? fmax(fmin(worst, 1), astray) : 2 + worst;
}

/* A pass that was kept is left alone while it is no worse than it was, or still well enough. */
static double error_of(const Fit *fit, const Col *col) {
    const double error = col->belt.count ? col_error(col, coarse_cell_m(fit)) : 0;
    return col->kept_error > 0 && error < fmax(2, 1.01 * col->kept_error) ? 0 : error;
}

/* The same with the passes, which may miss, and so count for less than any height that must not. */
static double score(const Fit *fit) {
    double worst = 0, sum = 0;
    for (int i = 0; i < fit->goals.col_count; i++) {
        worst = fmax(worst, error_of(fit, &fit->goals.cols[i]));
        sum += fmax(error_of(fit, &fit->goals.cols[i]) - 2, 0);
    }
    return fmax(fit->kept ? 0 : score_heights(fit), sum > 0 ? 3 - 1 / (1 + sum) : worst);
}

static Status apply(const Fit *fit) {
    TRY(goals_apply(&fit->goals, fit->fitted));
    for (const Col *col = fit->goals.cols; col < fit->goals.cols + fit->goals.col_count; col++)
        if (col->belt.count)
            col_apply(col, &fit->data, fit->fitted);
    return OK;
}

static Status try_once(Fit *fit) {
    SolveReport ignored;
    TRY(apply(fit));
    if (fit->kept) {
        TRY(fit->kept->revise(fit->kept->context, fit->fitted, fit->data.height_m));
    } else {
        TRY(solve(&fit->options, &fit->data, &ignored));
        fit->report->solves += !fit->options.draft;
        goals_measure(&fit->goals, fit->data.height_m);
    }
    for (Col *col = fit->goals.cols; col < fit->goals.cols + fit->goals.col_count; col++)
        if (col->belt.count)
            TRY(col_measure(col, &fit->data, fit->marks));
    return OK;
}

static const Goal *hopeless_goal(const Fit *fit) {
    for (const Goal *goal = fit->goals.goals; goal < fit->goals.goals + fit->goals.count; goal++)
        if (is_out_of_reach(goal) &&
            fabs(goal->outcome->reached_m / goal->outcome->wanted_m - 1) > FIT_TOLERANCE)
            return goal;
    return NULL;
}

/* Leaves the goals, and the report, as they were in the best round. */
static Status run_rounds(Fit *fit, int rounds) {
    fit->best_score = INFINITY;
    for (int round = 0; round < rounds && fit->best_score >= (round < rounds / 2 ? 1 : 2);
         round++) {
        fit->steers = round < rounds / 2 || fit->options.draft;
        TRY(try_once(fit));
        if (score(fit) < fit->best_score) {
            fit->best_score = score(fit);
            memcpy(fit->best, fit->goals.goals, sizeof fit->best);
            fit->best_report = *fit->report;
            for (int i = 0; i < fit->goals.col_count; i++)
                fit->goals.cols[i].best = fit->goals.cols[i].now;
        }
        if (round > 0 && !fit->options.draft && !fit->kept && hopeless_goal(fit))
            return OK;
        for (int i = 0; i < fit->goals.count && !fit->kept; i++)
            adjust(fit, &fit->goals.goals[i], &fit->trails[i], round > 0);
        for (int i = 0; i < fit->goals.col_count; i++) {
            if (error_of(fit, &fit->goals.cols[i]) >= (round < rounds / 2 ? 1 : 2))
                col_adjust(&fit->goals.cols[i]);
        }
    }
    for (int i = 0; i < fit->goals.col_count; i++)
        fit->goals.cols[i].now = fit->goals.cols[i].best;
    memcpy(fit->goals.goals, fit->best, sizeof fit->best);
    memcpy(fit->report->goals, fit->best_report.goals, sizeof fit->report->goals);
    return OK;
}

static Status refuse_misses(const Fit *fit) {
    const Goal *hopeless = hopeless_goal(fit);
    const Outcome *o = hopeless ? hopeless->outcome : NULL;
    if (hopeless && hopeless->strength > 0)
        return FAIL("%s cannot reach %g m: at the slope limit, the most that fits there is %.0f m",
                    o->name, o->wanted_m, floor(o->reached_m));
    if (hopeless)
        return FAIL("%s cannot be as low as %g m: the land that it drains over holds it at %.0f m",
                    o->name, o->wanted_m, ceil(o->reached_m));
    for (o = fit->report->goals; o < fit->report->goals + fit->report->count; o++)
        if (!o->is_pass && fabs(o->reached_m / o->wanted_m - 1) > FIT_TOLERANCE)
            return FAIL("%s did not settle at %g m: the closest was %.0f m; move it away from "
                        "other summits and peaks, or change the seed",
                        o->name, o->wanted_m, o->reached_m);
    return OK;
}

static Status survey(Fit *fit) {
    bool is_solved = false;
    for (Col *col = fit->goals.cols; col < fit->goals.cols + fit->goals.col_count; col++) {
        if (col->belt.count)
            continue;
        if (!is_solved)
            TRY(try_once(fit));
        is_solved = true;
        TRY(col_survey(col, &fit->data));
    }
    return OK;
}

/* The ways are found on a draft that meets the other goals, so that drafts and bakes share them. */
static Status fit_freely(Fit *fit, const SolveOptions *options) {
    fit->options.draft = options->method == METHOD_STEADY ? DRAFT_LEVELS : 0;
    if (fit->goals.col_count && fit->goals.count)
        TRY(run_rounds(fit, DRAFT_ROUNDS));
    TRY(survey(fit));
    fit->options.draft = options->draft ? options->draft : DRAFT_LEVELS;
    if (options->method == METHOD_STEADY)
        TRY(run_rounds(fit, DRAFT_ROUNDS));
    fit->options.draft = 0;
    if (options->draft)
        return OK;
    TRY(run_rounds(fit, FULL_ROUNDS));
    return refuse_misses(fit);
}

/* The other goals keep what the free fit gave them, as they did when the valleys were kept. */
static Status fit_to_valleys(Fit *fit, const Wishes *wishes, Pool *pool) {
    fit->kept = wishes;
    fit->options.draft = 0;
    for (int i = 0; i < fit->goals.col_count; i++)
        TRY(col_restore(&fit->goals.cols[i], &fit->data, wishes->kept_belts, pool));
    TRY(survey(fit));
    return run_rounds(fit, FULL_ROUNDS);
}

static Status fit_goals(Fit *fit, const SolveOptions *options, const Wishes *wishes, Pool *pool) {
    TRY(goals_find(&fit->goals, options, wishes, pool, fit->report));
    fit->data.land = fit->goals.land;
    fit->data.uplift_mm_yr = fit->fitted;
    fit->data.height_m = POOL_ARRAY(pool, float, frame_cells(fit->data.frame));
    fit->data.discharge_m3_yr = fit->goals.scratch;
    fit->marks =
        fit->goals.col_count ? POOL_ARRAY(pool, uint8_t, frame_cells(fit->data.frame)) : NULL;
    fit->data.progress = NULL;
    fit->data.snapshot = NULL;
    TRY(pool_status(pool));
    for (int i = 0; i < fit->goals.count; i++)
        fit->trails[i].power = FIRST_POWER;
    if (fit->goals.count || (fit->goals.col_count && !wishes->revise))
        TRY(fit_freely(fit, options));
    if (fit->goals.col_count && wishes->revise)
        TRY(fit_to_valleys(fit, wishes, pool));
    for (int i = 0; i < fit->goals.col_count; i++)
        col_add_text(&fit->goals.cols[i], fit->data.frame, &fit->report->belts);
    for (const Goal *goal = fit->goals.goals; goal < fit->goals.goals + fit->goals.count; goal++)
        goal->outcome->factor = portable_exp(goal->strength);
    return apply(fit);
}

Status fit_uplift(const SolveOptions *options, const SolveData *data, const Wishes *wishes,
                  float *fitted, FitReport *report) {
    Pool pool = {0};
    Fit *fit = POOL_ARRAY(&pool, Fit, 1);
    TRY(pool_status(&pool));
    fit->goals.data = data;
    fit->options = *options;
    fit->data = *data;
    fit->fitted = fitted;
    fit->report = report;
    report->count = report->solves = 0;
    const Status status = fit_goals(fit, options, wishes, &pool);
    for (int i = 0; i < fit->goals.col_count; i++) {
        list_free(&fit->goals.cols[i].way);
        list_free(&fit->goals.cols[i].belt);
    }
    pool_free(&pool);
    return status;
}
