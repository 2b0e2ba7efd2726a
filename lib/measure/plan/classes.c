/* What each class will look like, from a sample of its cells: rates vary inside a class. */
#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/plan/sample.h"
#include "world/geology/basins.h"

enum { FIT_ROUNDS = 5 };

#define FIT_TOLERANCE 0.03
/* Of a top to its rate, as a power: the slope limit lowers it from 1. */
#define LEAST_RESPONSE 0.15
#define GAIN_LIMIT 1e4

/* The constants from here on are set by hand, not fitted; the tests of plateaus and of mixed
 * classes hold them to the bake. */

/* Slopes scatter round the typical one, which moves the median of a class that has two kinds of
 * ground. They do so as if the rate were multiplied by the odds of a random share, to this power.
 */
#define SCATTER_POWER 0.28F
#define GOLDEN_SHARE 0.6180339887498949

/* The sketch shows only the floors of large rivers. Its flattening is raised to this power for each
 * doubling of its cells, to stand for the rest. */
#define FLATTENING_PER_DOUBLING 0.75

/* The median of young ground lies between tableland and gorge, so how its slopes vary matters more.
 * They have a tail of gentle ones, as twice a random share to this power. And they are steeper on
 * high ground than on low where divides are sharp, but gentler where creep rounds them. */
#define GENTLE_TAIL_POWER 0.2F
#define HIGH_GROUND_STEEPENING 0.8
#define NEUTRAL_SHARPNESS 0.7 /* of the divide angle to the typical one */
#define SLOPE_REACH_CELLS 1.3 /* each way, of a slope that is measured on smoothed ground */
#define UNCUT_BELOW 0.3       /* of the steady slope */

/* A class whose uncut share is this near a half is sketched again by itself, finer. */
#define DOUBTFUL_SHARE 0.4
#define LEAST_CLOSE_FACTOR 2
#define WORTH_A_LOOK 0.8 /* of the first sketch's cell */

typedef struct {
    const Proposal *proposal;
    const Sketch *sketch;
    Outlook *outlooks;
    Sample *samples;
    float (*values)[SAMPLES]; /* scratch, for each of FIGURES */
    double gains[GRID_MAX_CLASSES];
    double flattening[GRID_MAX_CLASSES]; /* what valley floors and fans leave of the median slope */
} Survey;

/* A transient run starts with no relief, so it stands no higher than it has risen. */
static void raise_top(const Survey *s, int64_t cell, double *tops) {
    const Proposal *p = s->proposal;
    const int class = proposal_class_at(p, cell);
    const double risen_m = proposal_risen_m(p, cell, s->gains[class]);
    const double top_m = sketch_top_m(p, s->sketch, cell, s->gains[class]);
    tops[class] =
        fmax(tops[class], p->model->method == METHOD_TRANSIENT ? fmin(top_m, risen_m) : top_m);
}

/* The samples stand in for classes that are too thin to show in the sketch. */
static void find_tops(const Survey *s) {
    const Proposal *p = s->proposal;
    const Frame *coarse = &s->sketch->frame;
    double tops[GRID_MAX_CLASSES] = {0};
    PARALLEL_FOR_WITH(y, 0, coarse->height, frame_cells(coarse), reduction(max : tops))
        for (int64_t at = y * coarse->width; at < (y + 1) * coarse->width; at++)
            if (s->sketch->land[at])
                raise_top(s, sketch_cell(p, s->sketch, at), tops);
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

static double median(float *values, int64_t count) {
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return ((double)values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Young ground counts as if it were steady, since its own median is too easily moved. */
static double median_sketch_slope(const Proposal *p, const Sketch *sketch, const Sample *sample) {
    float slopes[SAMPLES];
    for (int64_t i = 0; i < sample->count; i++)
        slopes[i] = (float)sketch_slope(p, sketch, sketch_at(p, sketch, sample->cells[i]));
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
    const double power = FLATTENING_PER_DOUBLING *
                         portable_log(bare.frame.cell_m / proposal.frame->cell_m) / portable_log(2);
    for (int class = 0; class < proposal_class_count(&proposal); class ++) {
        const double with = median_sketch_slope(&proposal, s->sketch, &s->samples[class]),
                     without = median_sketch_slope(&proposal, &bare, &s->samples[class]);
        s->flattening[class] = with < without ? portable_pow(fmax(with / without, 1e-6), power) : 1;
    }
    return OK;
}

static float random_share(int64_t i) {
    return clamp_f((float)fmod(0.5 + GOLDEN_SHARE * (double)i, 1), 0.01F, 0.99F);
}

/* What is predicted for each of a class's samples. The last two figures are slopes. */
enum { RATE, ROCK, RELIEF, KEPT, SHARPNESS, DIVIDE, TYPICAL, FIGURES };

static void predict_sample(const Survey *s, int class, int64_t i, float (*values)[SAMPLES]) {
    const Proposal *p = s->proposal;
    const int64_t cell = s->samples[class].cells[i];
    const double gain = s->gains[class];
    Rates ground = proposal_ground(p, cell, gain);
    const Prediction own = predict_ground(p->model, ground);
    const double reach_m = SLOPE_REACH_CELLS * ground.cell_m * tan_deg(own.typical_deg);
    const double kept = sketch_kept_share(p, s->sketch, cell, gain, reach_m),
                 relief_m =
                     own.relief_m * sketch_kept_share(p, s->sketch, cell, gain, own.relief_m / 2);
    values[RATE][i] = (float)ground.uplift_mm_yr;
    values[ROCK][i] = proposal_k_mult(p, cell);
    values[RELIEF][i] = (float)fmin(relief_m, s->outlooks[class].top_m);
    values[KEPT][i] = (float)kept;
    values[SHARPNESS][i] = (float)fmin(own.divide_deg / fmax(own.typical_deg, 1e-30), 1);
    values[DIVIDE][i] = (float)(kept * tan_deg(own.divide_deg));
    const float share = random_share(i);
    ground.uplift_mm_yr = fmax(ground.uplift_mm_yr, p->model->min_uplift_mm_yr) *
                          fast_pow(share / (1 - share), SCATTER_POWER);
    values[TYPICAL][i] = (float)(kept * tan_deg(predict_ground(p->model, ground).typical_deg));
}

static double mean(const float *values, int64_t count) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static void predict_class(const Survey *s, int class) {
    const int64_t count = s->samples[class].count;
    float(*values)[SAMPLES] = s->values;
    PARALLEL_CELLS(s->outlooks[class].cells)
    for (int64_t i = 0; i < count; i++)
        predict_sample(s, class, i, values);
    const double mean_kept = mean(values[KEPT], count),
                 steepening =
                     HIGH_GROUND_STEEPENING * (mean(values[SHARPNESS], count) - NEUTRAL_SHARPNESS);
    int64_t uncut = 0;
    for (int64_t i = 0; mean_kept < 1 && i < count; i++) {
        values[TYPICAL][i] *= fast_pow(2 * random_share(i), GENTLE_TAIL_POWER) *
                              (float)(1 + steepening * (mean_kept - values[KEPT][i]));
        uncut += values[KEPT][i] < UNCUT_BELOW;
    }
    const double relief_m = median(values[RELIEF], count);
    Outlook *outlook = &s->outlooks[class];
    outlook->uncut_share = (double)uncut / (double)count;
    outlook->uplift_mm_yr = median(values[RATE], count);
    outlook->k_mult = median(values[ROCK], count);
    outlook->prediction =
        (Prediction){atan_deg(median(values[DIVIDE], count)),
                     atan_deg(median(values[TYPICAL], count)) * s->flattening[class], relief_m,
                     2 * uncut > count ? "plateau" : relief_word(relief_m)};
}

static bool is_doubtful(const Outlook *outlook) {
    return outlook->cells && fabs(outlook->uncut_share - 0.5) < DOUBTFUL_SHARE;
}

static Status look_closer(Survey survey, int class, double most_cells, Pool *pool) {
    const Proposal *p = survey.proposal;
    const Frame window = sample_window(p->frame, &survey.samples[class]);
    const double factor = fmax(sqrt((double)frame_cells(&window) / most_cells), LEAST_CLOSE_FACTOR);
    if (factor * p->frame->cell_m > WORTH_A_LOOK * survey.sketch->frame.cell_m)
        return OK;
    Sketch close;
    TRY(sketch_make(p, &window, factor, pool, &close));
    TRY(sketch_pin_rim(p, survey.sketch, pool, &close));
    TRY(sketch_solve(p, survey.gains, &close));
    survey.sketch = &close;
    predict_class(&survey, class);
    return OK;
}

/* A class that is mostly under lakes has no ground to predict. */
static bool is_lake(const Proposal *p, const Sample *sample) {
    int64_t wet = 0;
    for (int64_t i = 0; p->lake && i < sample->count; i++)
        wet += p->lake[sample->cells[i]] == LAKE_SPILLS || p->lake[sample->cells[i]] == LAKE_CLOSED;
    return 2 * wet > sample->count;
}

/* Nor has a sea, though specks of it may have become land. Only a legend's seas have a depth. */
static void leave_out_seas(const Proposal *p, const Sketch *sketch, Outlook *outlooks) {
    for (int64_t at = 0; p->classes && p->depth_m && at < frame_cells(&sketch->frame); at++) {
        const int64_t cell = sketch_cell(p, sketch, at);
        if (!p->land[cell] && p->depth_m[cell] > 0)
            outlooks[proposal_class_at(p, cell)].cells = 0;
    }
}

Status plan_classes(const Proposal *proposal, const Landmasses *masses, const Sketch *sketch,
                    Pool *pool, Outlook *outlooks) {
    const int count = proposal_class_count(proposal);
    Survey survey = {proposal,
                     sketch,
                     outlooks,
                     POOL_ARRAY(pool, Sample, count),
                     pool_take(pool, FIGURES, sizeof *survey.values),
                     {0},
                     {0}};
    TRY(pool_status(pool));
    samples_take(proposal, masses, survey.samples);
    for (int class = 0; class < count; class ++) {
        survey.gains[class] = 1;
        if (!is_lake(proposal, &survey.samples[class]))
            outlooks[class].cells = survey.samples[class].class_cells;
        for (int64_t i = 0; proposal->summit_m && i < survey.samples[class].count; i++)
            outlooks[class].summit_m =
                fmax(outlooks[class].summit_m, proposal->summit_m[survey.samples[class].cells[i]]);
    }
    leave_out_seas(proposal, sketch, outlooks);
    TRY(fit_summits(&survey));
    TRY(find_flattening(&survey, pool));
    for (int class = 0; class < count; class ++)
        if (outlooks[class].cells)
            predict_class(&survey, class);
    int doubtful = 0;
    for (int class = 0; class < count; class ++)
        doubtful += is_doubtful(&outlooks[class]);
    for (int class = 0; class < count; class ++)
        if (is_doubtful(&outlooks[class]) && !proposal->frame->sphere) /* a window has no chart */
            TRY(look_closer(survey, class, (double)SKETCH_MOST_CELLS / doubtful, pool));
    return OK;
}
