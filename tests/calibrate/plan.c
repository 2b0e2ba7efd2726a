/* Fits the constants of graben plan's formulas to solves of round islands. Half the islands are
 * held out, and the errors are theirs. Run make calibrate after any change to the erosion law, and
 * copy in each group whose error falls by more than a tenth. */
#include <stdio.h>

#define FITTED static
#include "measure/plan/predict.c" // NOLINT(bugprone-suspicious-include)
#include "measure/plan/sketch.c"  // NOLINT(bugprone-suspicious-include)

#include "base/hash.h"
#include "support/check.h"
#include "support/measure.h"

enum { ISLANDS = 400, SIDE = 256, MOST_CONSTANTS = 8 };

typedef struct {
    SolveOptions model;
    Rates rates;
    double slope_deg, relief_m, top_m, median_m;
    double coarse_m, sketched_m; /* the cell of a sketch, and its median height */
} Island;

static Island islands[ISLANDS];

static double drawn(int island, int which, double low, double high) {
    return low + (high - low) * hash_unit(hash_at(20, island, which));
}

static double drawn_by_ratio(int island, int which, double low, double high) {
    return exp(drawn(island, which, log(low), log(high)));
}

static void sketch_island(Island *island, const Terrain *terrain, double factor, Pool *pool) {
    const Proposal proposal = {&terrain->frame, &island->model, terrain->land,
                               terrain->uplift_mm_yr, .erodibility = terrain->erodibility};
    Sketch sketch;
    assert_succeeds(sketch_make(&proposal, &terrain->frame, factor, pool, &sketch));
    assert_succeeds(sketch_solve(&proposal, (double[]){1}, &sketch));
    double *heights = SCRATCH(double, terrain->cells);
    int64_t count = 0;
    for (int64_t cell = 0; cell < terrain->cells; cell++)
        if (terrain->land[cell])
            heights[count++] = sketch.height_m[sketch_at(&proposal, &sketch, cell)];
    island->coarse_m = sketch.frame.cell_m;
    island->sketched_m = measure_quantile(heights, count, 0.5);
}

/* Half of them have the usual model, and cells of 6 to 300 m. */
static Island solve_island(int i) {
    const bool is_usual = i % 4 < 2;
    Island island = {SOLVE_DEFAULTS,
                     .rates = {drawn_by_ratio(i, 0, 0.005, 5), drawn_by_ratio(i, 1, 0.05, 5),
                               drawn_by_ratio(i, 2, 6, is_usual ? 300 : 16000)}};
    island.model.seed = i;
    if (!is_usual) {
        island.model.m = drawn(i, 3, 0.35, 0.6);
        island.model.diffusion_m2_yr = drawn(i, 4, 0, 0.1);
        island.model.critical_slope = drawn(i, 5, 0.6, 2);
        island.model.roughness = drawn(i, 6, 0, 0.4);
        island.model.smoothing = drawn(i, 7, 0, 1);
    }
    const double cell_m = island.rates.cell_m;
    Terrain terrain = terrain_island(SIDE, cell_m, (float)island.rates.uplift_mm_yr);
    terrain.erodibility = SCRATCH(float, terrain.cells);
    for (int64_t cell = 0; cell < terrain.cells; cell++)
        terrain.erodibility[cell] = (float)island.rates.k_mult;
    terrain = terrain_solve(terrain, island.model);
    const MeasuredGround ground = {&terrain.frame, terrain.height_m, terrain.land,
                                   .window_m = usual_window_m(cell_m),
                                   .channel_area_m2 = usual_channel_area_m2(cell_m)};
    Pool pool = {0};
    Tallies tallies;
    assert_succeeds(tally_terrain(&ground, &pool, &tallies));
    island.slope_deg = bins_quantile(&tallies.all->slope_deg, 0.5);
    island.relief_m = bins_quantile(&tallies.all->relief_m, 0.5);
    island.top_m = bins_quantile(&tallies.all->height_m, 1);
    island.median_m = bins_quantile(&tallies.all->height_m, 0.5);
    sketch_island(&island, &terrain, drawn_by_ratio(i, 8, 2, 11), &pool);
    pool_free(&pool);
    scratch_free(NULL);
    return island;
}

/* Each is the prediction over what was measured. */
static double slope_ratio(const Island *island) {
    return predict_ground(&island->model, island->rates).typical_deg / island->slope_deg;
}

static double relief_ratio(const Island *island) {
    return predict_ground(&island->model, island->rates).relief_m / island->relief_m;
}

static double summit_ratio(const Island *island) {
    return predict_summit_m(&island->model, island->rates, 0.45 * SIDE * island->rates.cell_m) /
           island->top_m;
}

static double sketch_ratio(const Island *island) {
    return island->median_m *
           height_share(&island->model, island->rates, island->coarse_m, island->median_m) /
           island->sketched_m;
}

typedef struct {
    const char *name;
    double (*ratio)(const Island *island);
    struct {
        const char *name;
        double *value;
    } constants[MOST_CONSTANTS + 1];
} Group;

// clang-format off
#define NAMED(constant) {#constant, &(constant)}
#define MEMBER(profile, member) {#profile "." #member, &(profile).member}
#define CONSTANTS_OF(p) {MEMBER(p, reach), MEMBER(p, start), MEMBER(p, hillslope), MEMBER(p, growth), \
                    MEMBER(p, power), MEMBER(p, margin)}
// clang-format on

/* The later ones depend on the earlier. */
static const Group GROUPS[] = {
    {"typical slope",
     slope_ratio,
     {NAMED(MEDIAN_FLOW), NAMED(FLOW_PER_SMOOTHING), NAMED(FLOW_PER_HILLSLOPE),
      NAMED(HILLSLOPE_POWER), NAMED(MEDIAN_MARGIN), NAMED(MARGIN_OF_SHORT_SLOPES),
      NAMED(MARGIN_PER_ROUGHNESS), NAMED(SHORT_SLOPE_CELLS)}},
    {"local relief", relief_ratio, CONSTANTS_OF(WINDOW)},
    {"summit", summit_ratio, CONSTANTS_OF(SUMMIT)},
    {"a sketch's height",
     sketch_ratio,
     {NAMED(MIDDLE_SHARE), NAMED(WINDING_SHARE), NAMED(WINDING_FROM_DOUBLINGS)}},
};

/* The RMS of the logarithm, over every other island. */
static double error_of(const Group *group, bool held_out) {
    double sum = 0;
    for (int i = held_out; i < ISLANDS; i += 2)
        sum += pow(log(group->ratio(&islands[i])), 2);
    return sqrt(2 * sum / ISLANDS);
}

/* Coordinate descent, in steps that are a share of each constant. A step must gain a thousandth, so
 * that constants which stand in for one another do not drift. */
static void fit_group(const Group *group) {
    double least = error_of(group, false);
    for (double share = 0.2; share > 0.002;) {
        const double before = least;
        for (int i = 0; group->constants[i / 2].value; i++) {
            double *value = group->constants[i / 2].value;
            const double kept = *value;
            *value *= i % 2 ? 1 + share : 1 / (1 + share);
            const double error = error_of(group, false);
            if (error < 0.999 * least)
                least = error;
            else
                *value = kept;
        }
        share /= least == before ? 2 : 1;
    }
}

int main(void) {
    double errors[COUNT_OF(GROUPS)];
    for (int i = 0; i < ISLANDS; i++)
        islands[i] = solve_island(i);
    for (int g = 0; g < COUNT_OF(GROUPS); g++)
        errors[g] = error_of(&GROUPS[g], true);
    for (int g = 0; g < COUNT_OF(GROUPS); g++) {
        fit_group(&GROUPS[g]);
        printf("%s: %.1f %% as it is, and %.1f %% with\n", GROUPS[g].name, 100 * errors[g],
               100 * error_of(&GROUPS[g], true));
        for (int i = 0; GROUPS[g].constants[i].value; i++)
            printf("  %s = %.3g\n", GROUPS[g].constants[i].name, *GROUPS[g].constants[i].value);
    }
    return 0;
}
