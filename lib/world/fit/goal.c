#include "world/fit/goal.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "world/geology/blend.h"

/* A class's factor fades over about the distance that its rate does. */
#define BLEND_SHARE_OF_WIDTH 0.003
#define LEAST_BLEND_CELLS 3

/* Ground this far into the blur of a higher class is that class's foothills. */
#define FOOTHILL_BLENDS 2.5
#define FOOTHILL_SHARE 0.02F
#define SUMMIT_PER_STEEPNESS 5.5F /* of a class with no summit, in units of U / K */

static double blend_m(const Frame *frame) {
    return frame->cell_m *
           fmax(BLEND_SHARE_OF_WIDTH * (double)frame->world_width, LEAST_BLEND_CELLS);
}

static Status add_goal(Goals *goals, FitReport *report) {
    if (goals->count == FIT_MAX_GOALS)
        return FAIL("at most %d summits and peaks can be fitted", FIT_MAX_GOALS);
    goals->goals[goals->count++] = (Goal){.outcome = &report->goals[report->count++]};
    return OK;
}

static void name_class(const Layer *classes, int index, float summit_m, Outcome *outcome) {
    outcome->wanted_m = summit_m;
    if (classes && index < classes->label_count)
        snprintf(outcome->name, sizeof outcome->name, "class \"%s\"", classes->labels[index].name);
    else
        snprintf(outcome->name, sizeof outcome->name, "the land whose summit is %g m", summit_m);
}

static Status group_classes(Goals *goals, const Wishes *wishes, FitReport *report) {
    const uint8_t *classes = wishes->classes ? wishes->classes->data : NULL;
    int class_of[FIT_MAX_GOALS], goal = 0;
    for (int64_t i = 0; wishes->summit_m && i < frame_cells(goals->data->frame); i++) {
        const float summit_m = wishes->summit_m[i];
        const int index = classes ? classes[i] : 0;
        if (!goals->data->land[i] || !(summit_m > 0))
            continue;
        if (goal == goals->count || class_of[goal] != index ||
            report->goals[goal].wanted_m != summit_m)
            for (goal = 0; goal < goals->count &&
                           (class_of[goal] != index || report->goals[goal].wanted_m != summit_m);)
                goal++;
        if (goal == goals->count) {
            TRY(add_goal(goals, report));
            class_of[goal] = index;
            name_class(wishes->classes, index, summit_m, &report->goals[goal]);
        }
        goals->group[i] = goals->counts[i] = (uint8_t)(goal + 1);
    }
    return OK;
}

static bool holds_goal(const Goals *goals, const Landmass *mass) {
    for (int i = 0; i < goals->count; i++)
        if (goals->goals[i].mass == mass)
            return true;
    for (int i = 0; i < goals->col_count; i++)
        if (goals->cols[i].mass == mass)
            return true;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (int64_t x = 0; x < run->length; x++)
            if (goals->group[run_start(goals->data->frame, run) + x])
                return true;
    return false;
}

static void choose_land(const Goals *goals) {
    const Landmasses *all = &goals->landmasses;
    for (const Landmass *mass = all->items; mass < all->items + all->count; mass++)
        for (int64_t i = holds_goal(goals, mass) ? 0 : mass->run_count; i < mass->run_count; i++)
            memset(goals->land + mass->runs[i].row * goals->data->frame->width +
                       mass->runs[i].column,
                   1, (size_t)mass->runs[i].length);
}

/* The spurs of a range run out over its border, and are not the summits of the lower class. */
static Status set_foothills_apart(const Goals *goals, const SolveOptions *options, int goal) {
    const SolveData *data = goals->data;
    const int64_t cells = frame_cells(data->frame);
    const float wanted_m = (float)goals->goals[goal].outcome->wanted_m;
    const float per_rate = SUMMIT_PER_STEEPNESS * 1e-3F / (float)fmax(options->k, 1e-20);
    for (int64_t i = 0; i < cells; i++) {
        const float summit_m =
            goals->group[i] ? (float)goals->goals[goals->group[i] - 1].outcome->wanted_m
                            : per_rate * data->uplift_mm_yr[i] /
                                  (data->erodibility ? max_f(data->erodibility[i], 1e-9F) : 1);
        goals->scratch[i] = goals->land[i] && summit_m > wanted_m;
    }
    TRY(blend_on_land(data->frame, goals->land, FOOTHILL_BLENDS * blend_m(data->frame), 1,
                      &goals->scratch));
    float clearest = 1;
    for (int64_t i = 0; i < cells; i++)
        clearest = goals->counts[i] == goal + 1 ? min_f(clearest, goals->scratch[i]) : clearest;
    for (int64_t i = 0; i < cells; i++)
        if (goals->counts[i] == goal + 1 && goals->scratch[i] > clearest + FOOTHILL_SHARE)
            goals->counts[i] = 0;
    if (!memchr(goals->counts, goal + 1, (size_t)cells))
        return FAIL("all of %s lies on the slopes of a peak; drop its summit_m, or the peak",
                    goals->goals[goal].outcome->name);
    return OK;
}

static Status place_cols(Goals *goals, const Wishes *wishes, Pool *pool, FitReport *report) {
    if (report->count + wishes->pass_count > FIT_MAX_GOALS)
        return FAIL("at most %d summits, peaks and passes can be fitted; paint each pass as one "
                    "solid dab",
                    FIT_MAX_GOALS);
    goals->cols = POOL_ARRAY(pool, Col, wishes->pass_count + 1);
    TRY(pool_status(pool));
    for (int i = 0; i < wishes->pass_count; i++) {
        Col *col = &goals->cols[goals->col_count++];
        col->outcome = &report->goals[report->count++];
        TRY(col_place(col, goals->data, &goals->landmasses, &wishes->passes[i]));
    }
    return OK;
}

Status goals_find(Goals *goals, const SolveOptions *options, const Wishes *wishes, Pool *pool,
                  FitReport *report) {
    const int64_t cells = frame_cells(goals->data->frame);
    goals->group = POOL_ARRAY(pool, uint8_t, cells);
    goals->counts = POOL_ARRAY(pool, uint8_t, cells);
    goals->land = POOL_ARRAY(pool, uint8_t, cells);
    goals->scratch = POOL_ARRAY(pool, float, cells);
    TRY(landmasses_find(goals->data->frame, goals->data->land, pool, &goals->landmasses));
    TRY(group_classes(goals, wishes, report));
    const int classes = goals->count;
    for (int i = 0; i < wishes->peak_count; i++) {
        TRY(add_goal(goals, report));
        TRY(peak_place(goals, &wishes->peaks[i], &goals->goals[classes + i]));
        peak_set_apart(goals, &goals->goals[classes + i]);
    }
    TRY(place_cols(goals, wishes, pool, report));
    choose_land(goals);
    for (int goal = 0; goal < classes; goal++)
        TRY(set_foothills_apart(goals, options, goal));
    return OK;
}

Status goals_apply(const Goals *goals, float *uplift_mm_yr) {
    const Frame *frame = goals->data->frame;
    float log2_factors[FIT_MAX_GOALS + 1] = {0};
    for (int i = 0; i < goals->count; i++)
        log2_factors[i + 1] = (float)(goals->goals[i].strength / portable_log(2));
    for (int64_t i = 0; i < frame_cells(frame); i++)
        goals->scratch[i] = log2_factors[goals->group[i]];
    TRY(blend_on_land(frame, goals->land, blend_m(frame), 1, &goals->scratch));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++)
            uplift_mm_yr[i] = goals->data->uplift_mm_yr[i] * fast_exp2(goals->scratch[i]);
    for (const Goal *goal = goals->goals; goal < goals->goals + goals->count; goal++)
        if (goal->is_peak)
            peak_apply(goals, goal, uplift_mm_yr);
    return OK;
}

void goals_measure(Goals *goals, const float *height_m) {
    float tops[FIT_MAX_GOALS + 1] = {0};
    for (int64_t i = 0; i < frame_cells(goals->data->frame); i++)
        if (goals->counts[i])
            tops[goals->counts[i]] = max_f(tops[goals->counts[i]], height_m[i]);
    for (int i = 0; i < goals->count; i++)
        if (goals->goals[i].is_peak)
            peak_measure(goals, &goals->goals[i], height_m);
        else
            goals->goals[i].outcome->reached_m = tops[i + 1];
}
