/* What each class will look like, from a sample of its cells: rates vary inside a class. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "geology/basins.h"
#include "plan/plan.h"

enum { SAMPLES = 2047, FIT_ROUNDS = 5 };

#define FIT_TOLERANCE 0.03
/* Of a top to its rate, as a power: the slope limit lowers it from 1. */
#define LEAST_RESPONSE 0.15
#define GAIN_LIMIT 1e4

/* Slopes scatter round the typical one, which moves the median of a class that has two kinds of
 * ground. They do so as if the rate were multiplied by the odds of a random share, to this power.
 */
#define SCATTER_POWER 0.28F
/* The sketch shows only the floors of large rivers. Those of the rest add about half as much. */
#define FLATTENING_POWER 1.5
#define UNCUT_SHARE 0.086 /* of the angle that a plateau would have once it was dissected */
/* A plateau's rim is a band, whose slopes lie between those of tableland and gorge. These are its
 * height and the depth of its middle, in rises of one cell of the gorge. Gorges that end at a rim
 * are short, and have this share of the slope that older ones have, once so much is uncut. */
#define RIM_RISES 1.75
#define RIM_DEPTH_RISES 0.69
#define GORGE_SHARE 0.89
#define GORGES_SHORT_FROM 0.2
/* With an uncut share this near a half, the median lies on the rim, and needs a closer look. */
#define DOUBTFUL_SHARE 0.2
#define GOLDEN_SHARE 0.6180339887498949

typedef struct {
    int64_t cells[SAMPLES], count;
    int64_t seen, next;
} Sample;

typedef struct {
    const Proposal *proposal;
    const Sketch *sketch;
    Outlook *outlooks;
    Sample *samples;
    double gains[GRID_MAX_CLASSES];
    double flattening[GRID_MAX_CLASSES]; /* what valley floors and fans leave of the median slope */
} Survey;

/* One cell at random from each of SAMPLES even stretches of the class. */
static void choose_next(Sample *sample, int64_t cells) {
    const int64_t wanted = min_i64(cells, SAMPLES), from = sample->count * cells / wanted;
    const int64_t to = (sample->count + 1) * cells / wanted;
    sample->next = from + hash_mix((uint32_t)sample->count) % (to - from);
}

static void take_samples(const Survey *s, const Landmasses *masses, bool is_census) {
    for (const Landmass *mass = masses->items; mass < masses->items + masses->count; mass++)
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
            const int64_t first = run->row * s->proposal->frame->width + run->column;
            for (int64_t cell = first, end = cell; cell < first + run->length; cell = end) {
                const int class = proposal_class_at(s->proposal, cell);
                while (end < first + run->length && proposal_class_at(s->proposal, end) == class)
                    end++;
                Sample *sample = &s->samples[class];
                s->outlooks[class].cells += is_census ? end - cell : 0;
                while (!is_census && sample->next < sample->seen + end - cell) {
                    sample->cells[sample->count++] = cell + sample->next - sample->seen;
                    choose_next(sample, s->outlooks[class].cells);
                }
                sample->seen += is_census ? 0 : end - cell;
            }
        }
}

/* Young ground stands no higher than it has had time to rise. */
static double ceiling_m(const Proposal *p, int64_t cell, double gain) {
    double years = p->age_myr && p->age_myr[cell] > 0 ? 1e6 * p->age_myr[cell] : INFINITY;
    if (p->model->method == METHOD_TRANSIENT)
        years = p->model->duration_yr;
    return isinf(years) ? years : 1e-3 * gain * fmax(p->uplift_mm_yr[cell], 0) * years;
}

static void raise_top(const Survey *s, int64_t cell, double *tops) {
    const int class = proposal_class_at(s->proposal, cell);
    const double top_m = sketch_standing(s->proposal, s->sketch, cell, s->gains[class]).top_m;
    tops[class] = fmax(tops[class], fmin(top_m, ceiling_m(s->proposal, cell, s->gains[class])));
}

/* The samples stand in for classes that are too thin to show in the sketch. */
static void find_tops(const Survey *s) {
    const Proposal *p = s->proposal;
    const Frame *coarse = &s->sketch->frame;
    double tops[GRID_MAX_CLASSES] = {0};
    PARALLEL_ROWS_WITH(frame_cells(coarse), reduction(max : tops))
    for (int64_t y = 0; y < coarse->height; y++)
        for (int64_t at = y * coarse->width; at < (y + 1) * coarse->width; at++)
            if (s->sketch->land[at])
                raise_top(s, cell_under(coarse, at, p->frame), tops);
    for (int class = 0; class < proposal_class_count(p); class ++) {
        const bool is_missed = tops[class] == 0;
        for (int64_t i = 0; is_missed && i < s->samples[class].count; i++)
            raise_top(s, s->samples[class].cells[i], tops);
        s->outlooks[class].top_m = tops[class];
    }
}

typedef struct {
    double gain, top_m;
} Trial;

/* A secant step, in logarithms. */
static double next_gain(Trial last, Trial now, double summit_m) {
    double response = 1;
    if (last.gain > 0 && last.gain != now.gain)
        response = portable_log(now.top_m / last.top_m) / portable_log(now.gain / last.gain);
    response = fmin(fmax(response, LEAST_RESPONSE), 1);
    return fmin(fmax(now.gain * portable_pow(summit_m / now.top_m, 1 / response), 1 / GAIN_LIMIT),
                GAIN_LIMIT);
}

static Status fit_summits(Survey *s) {
    Trial trials[GRID_MAX_CLASSES] = {{0}};
    for (int round = 1, unsettled = 1; unsettled; round++) {
        TRY(sketch_solve(s->proposal, s->gains, s->sketch));
        find_tops(s);
        unsettled = 0;
        for (int class = 0; round < FIT_ROUNDS && class < proposal_class_count(s->proposal);
             class ++) {
            const Trial now = {s->gains[class], s->outlooks[class].top_m};
            const double summit_m = s->outlooks[class].summit_m;
            if (!(summit_m > 0 && now.top_m > 0) || fabs(now.top_m / summit_m - 1) < FIT_TOLERANCE)
                continue;
            s->gains[class] = next_gain(trials[class], now, summit_m);
            trials[class] = now;
            unsettled++;
        }
    }
    return OK;
}

static int compare_doubles(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double median(double *values, int64_t count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double median_sketch_slope(const Proposal *p, const Sketch *sketch, const Sample *sample) {
    double slopes[SAMPLES];
    for (int64_t i = 0; i < sample->count; i++)
        slopes[i] = sketch_slope(sketch, cell_under(p->frame, sample->cells[i], &sketch->frame));
    return sample->count ? median(slopes, sample->count) : 0;
}

/* How much of a class lies under alluvium depends on the rivers that cross it, which no formula
 * knows. So the sketch is solved again without any, and compared. */
static Status find_flattening(Survey *s, Pool *pool) {
    SolveOptions model = *s->proposal->model;
    Proposal proposal = *s->proposal;
    Sketch bare = *s->sketch;
    if (model.method == METHOD_STEADY && model.floor_share + model.fan_share > 0) {
        model.floor_share = model.fan_share = 0;
        proposal.model = &model;
        bare.height_m = POOL_ARRAY(pool, float, frame_cells(&bare.frame));
        TRY(pool_status(pool));
        TRY(sketch_solve(&proposal, s->gains, &bare));
    }
    for (int class = 0; class < proposal_class_count(&proposal); class ++) {
        const double with = median_sketch_slope(&proposal, s->sketch, &s->samples[class]),
                     without = median_sketch_slope(&proposal, &bare, &s->samples[class]);
        s->flattening[class] =
            with < without ? portable_pow(fmax(with / without, 1e-6), FLATTENING_POWER) : 1;
    }
    return OK;
}

/* From 0 on the tableland to 1 in a gorge. */
static double cut_share(double depth_m, double typical_deg, double cell_m) {
    const double angle = typical_deg * PI / 180;
    const double rise_m = fmax(cell_m * portable_sin(angle) / portable_cos(angle), 1e-9);
    return fmax(0, fmin(0.5 + (depth_m / rise_m - RIM_DEPTH_RISES) / RIM_RISES, 1));
}

static void predict_class(const Survey *s, int class) {
    enum { RATE, ROCK, DIVIDE, TYPICAL, RELIEF, FIGURES };
    const Proposal *p = s->proposal;
    const Sample *sample = &s->samples[class];
    Outlook *outlook = &s->outlooks[class];
    const double gain = s->gains[class];
    double values[FIGURES][SAMPLES], cuts[SAMPLES], uncut = 0;
    for (int64_t i = 0; i < sample->count; i++) {
        const int64_t cell = sample->cells[i];
        Ground ground = {gain * p->uplift_mm_yr[cell], p->erodibility ? p->erodibility[cell] : 1,
                         p->frame->cell_m};
        const Prediction own = predict_ground(p->model, ground);
        const double highest_m = ceiling_m(p, cell, gain);
        cuts[i] = cut_share(highest_m - sketch_standing(p, s->sketch, cell, gain).middle_m,
                            own.typical_deg, ground.cell_m);
        const bool is_uncut = cuts[i] < 0.5;
        const float share = clamp_f((float)fmod(0.5 + GOLDEN_SHARE * (double)i, 1), 0.01F, 0.99F);
        values[RATE][i] = ground.uplift_mm_yr;
        values[ROCK][i] = ground.k_mult;
        values[DIVIDE][i] = is_uncut ? 0 : own.divide_deg;
        values[RELIEF][i] = fmin(own.relief_m, fmin(highest_m, outlook->top_m));
        ground.uplift_mm_yr = fmax(ground.uplift_mm_yr, p->model->min_uplift_mm_yr) *
                              fast_pow(share / (1 - share), SCATTER_POWER);
        values[TYPICAL][i] = predict_ground(p->model, ground).typical_deg;
        uncut += is_uncut;
    }
    outlook->plateau_share = uncut / (double)sample->count;
    const double gorge =
        1 - (1 - GORGE_SHARE) * fmin(outlook->plateau_share / GORGES_SHORT_FROM, 1);
    for (int64_t i = 0; i < sample->count; i++)
        values[TYPICAL][i] *= cuts[i] * gorge + (1 - cuts[i]) * UNCUT_SHARE;
    double medians[FIGURES];
    for (int i = 0; i < FIGURES; i++)
        medians[i] = median(values[i], sample->count);
    outlook->uplift_mm_yr = medians[RATE];
    outlook->k_mult = medians[ROCK];
    outlook->prediction =
        (Prediction){medians[DIVIDE], medians[TYPICAL] * s->flattening[class], medians[RELIEF],
                     outlook->plateau_share > 0.5 ? "plateau" : relief_word(medians[RELIEF])};
}

static Status look_closer(Survey survey, Pool *pool) {
    const Proposal *p = survey.proposal;
    Sketch young = {0};
    survey.sketch = &young;
    for (int class = 0; p->age_myr && class < proposal_class_count(p); class ++) {
        if (fabs(survey.outlooks[class].plateau_share - 0.5) > DOUBTFUL_SHARE)
            continue;
        if (!young.land) {
            TRY(sketch_make(p, true, pool, &young));
            TRY(sketch_solve(p, survey.gains, &young));
        }
        predict_class(&survey, class);
    }
    return OK;
}

/* A class that is mostly under lakes has no ground to foretell. */
static bool is_lake(const Proposal *p, const Sample *sample) {
    int64_t wet = 0;
    for (int64_t i = 0; p->lake && i < sample->count; i++)
        wet += p->lake[sample->cells[i]] == LAKE_SPILLS || p->lake[sample->cells[i]] == LAKE_CLOSED;
    return 2 * wet > sample->count;
}

/* Nor has a sea, though specks of it may have become land. Only a legend's seas have a depth. */
static void leave_out_seas(const Proposal *p, const Sketch *sketch, Outlook *outlooks) {
    for (int64_t at = 0; p->classes && p->depth_m && at < frame_cells(&sketch->frame); at++) {
        const int64_t cell = cell_under(&sketch->frame, at, p->frame);
        if (!p->land[cell] && p->depth_m[cell] > 0)
            outlooks[proposal_class_at(p, cell)].cells = 0;
    }
}

Status plan_classes(const Proposal *proposal, const Landmasses *masses, const Sketch *sketch,
                    Pool *pool, Outlook *outlooks) {
    const int count = proposal_class_count(proposal);
    Survey survey = {proposal, sketch, outlooks, POOL_ARRAY(pool, Sample, count), {0}, {0}};
    TRY(pool_status(pool));
    take_samples(&survey, masses, true);
    take_samples(&survey, masses, false);
    for (int class = 0; class < count; class ++) {
        survey.gains[class] = 1;
        if (is_lake(proposal, &survey.samples[class]))
            outlooks[class].cells = 0;
        for (int64_t i = 0; proposal->summit_m && i < survey.samples[class].count; i++)
            outlooks[class].summit_m =
                fmax(outlooks[class].summit_m, proposal->summit_m[survey.samples[class].cells[i]]);
    }
    leave_out_seas(proposal, sketch, outlooks);
    TRY(fit_summits(&survey));
    TRY(find_flattening(&survey, pool));
    PARALLEL_JOBS(masses->cells)
    for (int class = 0; class < count; class ++)
        if (outlooks[class].cells)
            predict_class(&survey, class);
    return look_closer(survey, pool);
}
