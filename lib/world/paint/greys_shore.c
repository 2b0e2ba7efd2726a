/* Finding the shore of a grey map, from the marks that a sea leaves in its histogram. */
#include "world/paint/greys.h"

#include "field/landmass.h"

enum { MOST_BINS = 256, NONE = -1, NOISE_STEPS = 16 };

/* Shares of the map. */
#define LEAST_SEA 0.01
#define LEAST_SIDE 0.04 /* on either side of a gap or a kink */
#define MOST_SEA 0.97

#define FLAT_RATIO 2.5 /* of a level's pixels to those of the levels beside it */
#define KINK_RATIO 2.8
#define LEAST_LAND_KEPT 0.92

/* The histogram, with bins no finer than the steps between the codes that are used. */
typedef struct {
    double shares[MOST_BINS];
    int tops[MOST_BINS]; /* the lightest code in each */
    int count;
} Levels;

static int commonest_step(const Greys *greys) {
    int64_t steps[MOST_BINS + 2] = {0};
    for (int code = greys->low + 1, last = greys->low; code <= greys->high; code++)
        if (greys->counts[code]) {
            steps[min_i64(code - last, MOST_BINS + 1)]++;
            last = code;
        }
    int64_t total = 0, below = 0;
    for (int step = 1; step <= MOST_BINS + 1; step++)
        total += steps[step];
    int step = 1;
    while (step <= MOST_BINS && 10 * (below += steps[step]) < 9 * total)
        step++;
    return step;
}

static Levels levels_of(const Greys *greys) {
    const int top = greys_quantile(greys, 0.999);
    const int step = commonest_step(greys);
    const int width = step * (int)ceil_div(top - greys->low + 1, (int64_t)step * MOST_BINS);
    Levels levels = {.count = (top - greys->low) / width + 1};
    for (int code = greys->low; code <= top; code++) {
        const int bin = (code - greys->low) / width;
        levels.shares[bin] += (double)greys->counts[code] / (double)greys->opaque;
        levels.tops[bin] = code;
    }
    return levels;
}

static double share_between(const Levels *levels, int first, int last) {
    double sum = 0;
    for (int64_t bin = max_i64(first, 0); bin <= min_i64(last, levels->count - 1); bin++)
        sum += levels->shares[bin];
    return sum;
}

static double mean_between(const Levels *levels, int first, int last) {
    const int64_t count = min_i64(last, levels->count - 1) - max_i64(first, 0) + 1;
    return count > 0 ? share_between(levels, first, last) / (double)count : 0;
}

/* The flat's own code if it has one, or else the lightest in its bin. */
static int top_of_flat(const Greys *greys, const Levels *levels, int bin) {
    for (int code = bin ? levels->tops[bin - 1] + 1 : greys->low; code < levels->tops[bin]; code++)
        if (2 * (double)greys->counts[code] > levels->shares[bin] * (double)greys->opaque)
            return code;
    return levels->tops[bin];
}

/* A sea drawn as its surface, or the plains beside one: a level far commoner than those by it. */
static int find_flat(const Greys *greys, const Levels *levels) {
    int best = NONE;
    for (int bin = 0; bin < levels->count && share_between(levels, 0, bin) <= MOST_SEA; bin++) {
        const double share = levels->shares[bin], below = share_between(levels, 0, bin - 1);
        const double beside =
            fmax(mean_between(levels, bin - 6, bin - 3), mean_between(levels, bin + 3, bin + 6));
        /* A lake is flat too, but small, and has much ground below it. */
        if (share >= (below < LEAST_SEA ? LEAST_SEA : 4 * LEAST_SEA) &&
            share >= FLAT_RATIO * beside && (best == NONE || share > levels->shares[best]))
            best = bin;
    }
    return best == NONE ? NONE : top_of_flat(greys, levels, best);
}

static bool parts_the_map(const Levels *levels, int bin) {
    const double below = share_between(levels, 0, bin);
    return below >= LEAST_SIDE && below <= 1 - LEAST_SIDE;
}

/* A step at the coast: the widest run of levels that next to no pixel has. */
static int find_gap(const Greys *greys, const Levels *levels) {
    const int window = 2 + levels->count / 16;
    int best = NONE, widest = 1 + levels->count / 100;
    for (int bin = 0; bin < levels->count; bin++) {
        const double sparse = 0.08 * mean_between(levels, bin - window + 1, bin);
        int end = bin + 1;
        while (end < levels->count && levels->shares[end] <= sparse)
            end++;
        const int width = end - bin - 1;
        if (parts_the_map(levels, bin) && width > widest &&
            share_between(levels, bin + 1, end - 1) < LEAST_SIDE &&
            mean_between(levels, end, end + window - 1) >
                4 * mean_between(levels, bin + 1, end - 1)) {
            widest = width;
            best = end - 1;
        }
    }
    if (best == NONE)
        return NONE;
    /* A gap that fringes or noise have filled is cut in its middle. */
    if (share_between(levels, best - widest + 1, best) > 0.001)
        return levels->tops[best - widest / 2];
    int code = levels->tops[best];
    while (!greys->counts[code + 1])
        code++;
    return code;
}

/* Land and sea floor are scaled apart, so the histogram jumps where they meet. */
static int find_kink(const Levels *levels) {
    const int window = 2 + levels->count / 64;
    int best = NONE;
    double most = KINK_RATIO;
    for (int bin = window; bin + window < levels->count; bin++) {
        const double below = share_between(levels, bin - window + 1, bin),
                     above = share_between(levels, bin + 1, bin + window);
        const double ratio = fmax(below, above) / (fmin(below, above) + 1e-4);
        const double sea = share_between(levels, 0, bin);
        if (sea >= 3 * LEAST_SIDE && sea <= 1 - 2 * LEAST_SIDE && ratio > most) {
            most = ratio;
            best = bin;
        }
    }
    if (best == NONE)
        return NONE;
    /* Where it jumps up, a shelf may lead to the coastal plains, which are the commonest level. */
    int plain = best + 1;
    for (int bin = best + 2; bin <= best + window; bin++)
        plain = levels->shares[bin] > 1.15 * levels->shares[plain] ? bin : plain;
    const bool is_up = levels->shares[plain] > mean_between(levels, best - window + 1, best);
    return levels->tops[is_up ? plain - 1 : best];
}

/* An island with no such marks: the level that puts the whole border under water. */
static int find_rim(const Greys *greys) {
    int rim = greys->low;
    for (int64_t y = 0; y < greys->height; y++)
        for (int64_t x = 0; x < greys->width;
             x += y && y + 1 < greys->height ? max_i64(greys->width - 1, 1) : 1)
            rim = (int)max_i64(rim, greys->codes[y * greys->width + x]);
    return greys_share_above(greys, rim) >= 3 * LEAST_SIDE ? rim : NONE;
}

static GreyShore first_mark(const Greys *greys) {
    const double clear = 1 - (double)greys->opaque / (double)(greys->width * greys->height);
    const Levels levels = levels_of(greys);
    const int flat = find_flat(greys, &levels), gap = find_gap(greys, &levels);
    const int kink = find_kink(&levels), rim = find_rim(greys);
    if (clear >= LEAST_SEA)
        return (GreyShore){greys->low - 1, "what is transparent"};
    /* A flat below a gap is the deepest of a sea floor. */
    if (gap != NONE && (flat == NONE || flat < gap))
        return (GreyShore){gap, "a step in the greys"};
    if (flat != NONE)
        return (GreyShore){flat, "a level that is flat"};
    if (kink != NONE)
        return (GreyShore){kink, "a break in the slope"};
    if (rim != NONE)
        return (GreyShore){rim, "the level that floods the border"};
    return (GreyShore){greys->low ? greys->low - 1 : 0, NULL};
}

/* Counts the islands above a code, and the pixels that have land all round them. */
static Status count_land(const Greys *greys, int code, uint8_t *land, int64_t *islands,
                         int64_t *inland) {
    const int64_t width = greys->width, area = width * greys->height;
    for (int64_t i = 0; i < area; i++)
        land[i] = greys->codes[i] > code;
    *inland = 0;
    for (int64_t i = 2 * width + 2; i < area - 2 * width - 2; i++)
        *inland += land[i] & land[i - 1] & land[i + 1] & land[i - width] & land[i + width] &
                   land[i - 2 * width - 2] & land[i - 2 * width + 2] & land[i + 2 * width - 2] &
                   land[i + 2 * width + 2];
    const Frame frame = frame_of_world(width, greys->height, 1, false);
    Pool pool = {0};
    Landmasses found = {0};
    const Status status = landmasses_find(&frame, land, &pool, &found);
    *islands = found.count;
    pool_free(&pool);
    return status;
}

/* Noise on a sea is a swarm of islets, which a few more greys drown at little cost to the land. */
static Status drown_noise(const Greys *greys, uint8_t *land, int *code) {
    const int step = (int)max_i64((greys->high - greys->low) / 255, 1);
    int64_t islands[NOISE_STEPS] = {0}, inland[NOISE_STEPS] = {0};
    int fewest = 0;
    for (int n = 0; n < NOISE_STEPS; n++) {
        TRY(count_land(greys, *code + n * step, land, &islands[n], &inland[n]));
        if (islands[0] < NOISE_STEPS || (double)inland[n] <= LEAST_LAND_KEPT * (double)inland[0])
            break;
        fewest = 5 * islands[n] < 4 * islands[fewest] ? n : fewest;
    }
    *code += islands[0] >= 6 * islands[fewest] ? fewest * step : 0;
    return OK;
}

Status greys_find_shore(const Greys *greys, GreyShore *shore) {
    *shore = first_mark(greys);
    if (shore->code < greys->low || !shore->reason)
        return OK;
    Pool pool = {0};
    uint8_t *land = POOL_ARRAY(&pool, uint8_t, greys->width * greys->height);
    TRY(pool_status(&pool));
    const Status status = drown_noise(greys, land, &shore->code);
    pool_free(&pool);
    return status;
}
