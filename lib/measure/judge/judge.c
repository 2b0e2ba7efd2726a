#include "measure/judge/judge.h"

#include "measure/judge/real.h"
#include "measure/plan/predict.h"

/* A class's heat is the slope that a stream of 1 km2 would need to keep up with it, if slopes had
 * no limit. The landscape "mountains" comes to 0.68 at the most, and "alpine", whose ice cuts what
 * its streams cannot, to 0.96. */
#define STREAM_M 1000.0
#define TOO_HOT 0.8
#define TOO_HOT_FOR_ICE 1.25

/* The heat that is advised: that of "alpine" on fine cells, and twice as much on cells too coarse
 * to hold a steep face. */
#define ADVISED_HEAT 0.35
#define COARSE_CELL_M 400.0

#define EVEREST_M 8849.0
#define USUAL_CRITICAL_SLOPE 1.2
#define SATURATED_SHARE 0.5  /* of the critical slope: a typical slope that can hardly grow */
#define REMARKABLE_RATIO 1.1 /* to the steepest real square */

enum { LEAST_CLASS_CELLS = 100 };

bool class_is_judged(const Evidence *evidence, const Tallies *tallies, int class) {
    return tallies->classes[class].cells >= LEAST_CLASS_CELLS && !evidence->orders[class].is_water;
}

typedef struct {
    const Evidence *evidence;
    int class;
    double typical_deg, top_m;
    RealGround mountains; /* on cells of this size */
    Stuck stuck;
} Suspect;

static bool is_own_land(const Suspect *s, int64_t cell) {
    const MeasuredGround *terrain = s->evidence->terrain;
    return terrain_class_at(terrain, cell) == s->class && (!terrain->land || terrain->land[cell]) &&
           !isnan(terrain->height[cell]);
}

static int64_t summit_of(const Suspect *s) {
    const MeasuredGround *terrain = s->evidence->terrain;
    int64_t top = -1;
    for (int64_t cell = 0; cell < frame_cells(terrain->frame); cell++)
        if (is_own_land(s, cell) && (top < 0 || terrain->height[cell] > terrain->height[top]))
            top = cell;
    return top;
}

static double mean_of(const Suspect *s, const float *layer, double otherwise) {
    double sum = 0, count = 0;
    for (int64_t cell = 0; layer && cell < frame_cells(s->evidence->terrain->frame); cell++)
        if (is_own_land(s, cell)) {
            sum += layer[cell];
            count++;
        }
    return layer ? sum / count : otherwise;
}

/* The uplift is NaN if it is not known. */
static Rates rates_of(const Suspect *s) {
    const Evidence *e = s->evidence;
    const ClassOrders *orders = &e->orders[s->class];
    const double cell_m = e->terrain->frame->cell_m;
    return isnan(orders->uplift_mm_yr)
               ? (Rates){mean_of(s, e->uplift_mm_yr, NAN), mean_of(s, e->erodibility, 1), cell_m}
               : (Rates){orders->uplift_mm_yr, orders->k_mult, cell_m};
}

static double heat_of(const SolveOptions *model, Rates rates) {
    return rates.uplift_mm_yr > 0 ? predict_river_rise_m(model, rates, STREAM_M) / STREAM_M : NAN;
}

static double advised_mm_yr(const SolveOptions *model, Rates rates) {
    const double heat = ADVISED_HEAT * (1 + fmin(rates.cell_m / COARSE_CELL_M, 1)) *
                        fmin(model->critical_slope / USUAL_CRITICAL_SLOPE, 1);
    return rates.uplift_mm_yr * portable_pow(heat / heat_of(model, rates), model->n);
}

/* Young ground and narrow strokes may have any rate, so the ground must show it too. */
static bool is_too_hot(const Suspect *s) {
    const SolveOptions *model = s->evidence->model;
    const ClassOrders *orders = &s->evidence->orders[s->class];
    if (!model || orders->has_summit)
        return false;
    const bool shows =
        s->stuck.km2 > 0 || s->top_m > EVEREST_M ||
        s->typical_deg > atan_deg(SATURATED_SHARE * model->critical_slope) ||
        (s->mountains.finer && s->typical_deg > s->mountains.ranges[SQUARE_TYPICAL_DEG].high);
    return shows &&
           heat_of(model, rates_of(s)) > (orders->has_glaciers ? TOO_HOT_FOR_ICE : TOO_HOT);
}

/* Starts a warning with the class's name. */
static Text *accuse(const Suspect *s, int64_t cell, Results *results) {
    const MeasuredGround *terrain = s->evidence->terrain;
    Text *text = results_warning_at(results, terrain->frame, cell);
    if (terrain->classes)
        text_add(text, "class \"%s\"", terrain->classes->labels[s->class].name);
    else
        text_add(text, "the land");
    return text;
}

static void add_advice(Text *text, const Suspect *s) {
    const Rates rates = rates_of(s);
    Digits now, advised;
    text_add(text, "lower its %s from %s to about %s",
             isnan(s->evidence->orders[s->class].uplift_mm_yr) ? "mean uplift, in mm a year,"
                                                               : "uplift_mm_yr",
             number_rounded(rates.uplift_mm_yr, 3, &now),
             number_rounded(advised_mm_yr(s->evidence->model, rates), 2, &advised));
}

static void warn_of_heat(const Suspect *s, Results *results) {
    Digits digits;
    Text *text = accuse(s, summit_of(s), results);
    text_add(text, " is too hot: it rises faster than rivers can carve it, to %s m",
             number_rounded(s->top_m, 3, &digits));
    text_add(text, " with a typical slope of %s degrees",
             number_rounded(s->typical_deg, 2, &digits));
    if (s->stuck.km2 > 0)
        text_add(text, ", and %s square kilometres of it are stuck at the slope limit",
                 number_rounded(s->stuck.km2, 2, &digits));
    text_add(text, "; ");
    add_advice(text, s);
    text_add(text, "\n");
}

static void warn_of_limit(const Suspect *s, Results *results) {
    const SolveOptions *model = s->evidence->model;
    const Rates rates = rates_of(s);
    Digits digits;
    Text *text = accuse(s, s->stuck.cell, results);
    text_add(text,
             " has %s square kilometres stuck at the slope limit, in even faces with no valleys; ",
             number_rounded(s->stuck.km2, 2, &digits));
    if (model->critical_slope < USUAL_CRITICAL_SLOPE)
        text_add(text, "raise pipeline.fluvial.critical_slope from %g towards %g, or ",
                 model->critical_slope, USUAL_CRITICAL_SLOPE);
    if (s->evidence->orders[s->class].has_summit)
        text_add(text, "lower its summit_m, or paint it wider");
    else if (rates.uplift_mm_yr > 0 && advised_mm_yr(model, rates) < rates.uplift_mm_yr)
        add_advice(text, s);
    else
        text_add(text, "ask less of the peaks, faults, plates or rates that lift it there");
    text_add(text, "\n");
}

static void remark_on_slope(const Suspect *s, Results *remarks) {
    const double most_deg = s->mountains.ranges[SQUARE_TYPICAL_DEG].most;
    if (!s->mountains.finer || s->typical_deg <= REMARKABLE_RATIO * most_deg)
        return;
    Digits ours, real;
    text_add(accuse(s, summit_of(s), remarks),
             " is steeper than any real ground that was measured: its typical slope is %s degrees, "
             "and on cells of this size theirs reach about %s; if that is not meant, %s\n",
             number_rounded(s->typical_deg, 2, &ours), number_rounded(most_deg, 2, &real),
             s->evidence->model ? "lower its uplift_mm_yr or its summit_m"
                                : "check the unit of the heights and the width of the map");
}

static void remark_on_height(const Suspect *s, Results *remarks) {
    Digits digits;
    if (s->top_m > REMARKABLE_RATIO * EVEREST_M)
        text_add(accuse(s, summit_of(s), remarks),
                 " reaches %s m, which is higher than Everest; if that is not meant, lower it\n",
                 number_rounded(s->top_m, 3, &digits));
}

static void judge_class(const Suspect *s, Results *results, Results *remarks) {
    const bool is_hot = is_too_hot(s), is_stuck = s->stuck.km2 > 0;
    results->faults |= (is_hot ? FAULT_HOT : 0) | (is_stuck ? FAULT_STUCK : 0);
    if (is_hot) {
        warn_of_heat(s, results);
    } else if (is_stuck) {
        warn_of_limit(s, results);
    } else if (remarks) {
        remark_on_slope(s, remarks);
        remark_on_height(s, remarks);
    }
}

static void warn_of_walls(const Evidence *evidence, const List *walls, Results *results) {
    for (int64_t i = 0; i < min_i64(walls->count, MOST_WALLS_TOLD); i++) {
        const Wall *wall = (const Wall *)walls->items + i;
        Digits height, length;
        Text *text = results_warning_at(results, evidence->terrain->frame, wall->cell);
        text_add(text, "a wall %s m high and %s long stands on the ground",
                 number_rounded(wall->height_m, 2, &height),
                 length_rounded(wall->length_m, 2, &length));
        if (i + 1 == MOST_WALLS_TOLD && walls->count > MOST_WALLS_TOLD)
            text_add(text, ", and there are lower ones elsewhere");
        text_add(text, "; %s\n",
                 evidence->model ? "soften the sculpting there, or widen what is painted or locked"
                                 : "smooth the heights or the sculpting there");
        results->faults |= FAULT_WALLS;
    }
}

Status judge_ground(const Evidence *evidence, Findings *findings, Results *remarks) {
    const Tallies *tallies = &findings->tallies;
    Results *results = &findings->results;
    results->is_judged = true;
    results->faults = tallies->unsolved_cells ? FAULT_HOLES
                      : tallies->all->cells   ? 0
                                              : FAULT_NO_LAND;
    Stuck stuck[GRID_MAX_CLASSES] = {{0}};
    TRY(find_stuck_ground(evidence, stuck));
    const RealGround mountains = real_ground(REAL_MOUNTAINS, evidence->terrain->frame->cell_m);
    for (int class = 0; class < tallies->class_count; class ++) {
        const Tally *tally = &tallies->classes[class];
        if (class_is_judged(evidence, tallies, class))
            judge_class(&(Suspect){evidence, class, bins_quantile(&tally->slope_deg, 0.5),
                                   bins_quantile(&tally->height_m, 1), mountains, stuck[class]},
                        results, remarks);
    }
    List walls = {0};
    const Status status = find_walls(evidence, &walls);
    if (!status.failed)
        warn_of_walls(evidence, &walls, results);
    list_free(&walls);
    TRY(status);
    TRY(results_status(results));
    return remarks ? results_status(remarks) : OK;
}
