/* The solver against the laws that it claims to solve. */
#include "support/measure.h"

/* Fortran FastScape 2.8.4 on terrain_island(256, 30, 1) with the default K and m, as
 * `make bench ONLY=plain SHRINK=4` prints it. */
#define PEER_MEAN_HEIGHT_M 179.7

/* Well below the hillslopes, whose law is another. */
#define CHANNEL_M2 1e5

static const SolveOptions defaults = SOLVE_DEFAULTS;

static void assert_stream_power(Terrain terrain, SolveOptions options) {
    terrain = terrain_solve(terrain, options);
    const double *area = reference_area(&terrain, 0);
    double *error = SCRATCH(double, terrain.cells);
    int64_t count = 0;
    for (int64_t cell = 0; cell < terrain.cells; cell++) {
        if (!terrain.land[cell])
            continue;
        const double k = options.k * (terrain.erodibility ? terrain.erodibility[cell] : 1);
        const double wear_mm_yr =
            1e3 * k * pow(area[cell], options.m) * reference_slope(&terrain, cell);
        error[count++] = fabs(wear_mm_yr / terrain.uplift_mm_yr[cell] - 1);
    }
    assert_at_most(measure_quantile(error, count, 0.5), 0.001);
    assert_at_most(measure_quantile(error, count, 0.95), 0.05);
}

static void plain_meets_stream_power_on_a_round_island(void **state) {
    assert_stream_power(terrain_island(256, 30, 1), options_plain());
}

static void plain_meets_stream_power_with_varied_rates_across_the_seam(void **state) {
    Terrain terrain = terrain_sea(211, 150, 100, true);
    terrain_add_disc(&terrain, 0, 75, 70, 0.2F);
    terrain_add_disc(&terrain, 30, 60, 35, 2);
    terrain_add_disc(&terrain, 105, 40, 20, 1);
    terrain.erodibility = SCRATCH(float, terrain.cells);
    for (int64_t cell = 0; cell < terrain.cells; cell++)
        terrain.erodibility[cell] = cell < terrain.cells / 2 ? 0.5F : 3;
    SolveOptions options = options_plain();
    options.m = 0.4;
    assert_stream_power(terrain, options);
}

static void plain_run_long_meets_stream_power(void **state) {
    assert_stream_power(terrain_island(96, 30, 1), options_in_time(options_plain(), 1e5, 2e7));
}

static void plain_has_the_peers_mean_height(void **state) {
    const Terrain island = terrain_solve(terrain_island(256, 30, 1), options_plain());
    assert_within(measure_mean_height(&island), PEER_MEAN_HEIGHT_M, 0.1);
}

static void assert_twice_as_high(const Terrain *high, const Terrain *low) {
    double worst = 0;
    for (int64_t cell = 0; cell < low->cells; cell++)
        if (low->land[cell])
            worst = fmax(worst, fabs(high->height_m[cell] / low->height_m[cell] - 2));
    assert_at_least(measure_mean_height(low), 1);
    assert_at_most(worst, 1e-4);
}

static void plain_heights_double_with_uplift_or_half_the_erodibility(void **state) {
    SolveOptions hard = options_plain();
    hard.k /= 2;
    const Terrain usual = terrain_solve(terrain_island(150, 30, 1), options_plain());
    const Terrain faster = terrain_solve(terrain_island(150, 30, 2), options_plain());
    const Terrain harder = terrain_solve(usual, hard);
    assert_twice_as_high(&faster, &usual);
    assert_twice_as_high(&harder, &usual);
}

static void plain_heights_halve_with_four_times_the_rain(void **state) {
    Terrain island = terrain_solve(terrain_island(150, 30, 1), options_plain());
    island.rain_m_yr = SCRATCH(float, island.cells);
    for (int64_t cell = 0; cell < island.cells; cell++)
        island.rain_m_yr[cell] = 4;
    const Terrain wet = terrain_solve(island, options_plain());
    assert_within(2 * measure_mean_height(&wet), measure_mean_height(&island), 0.02);
}

static void assert_methods_agree(SolveOptions options, double time_step_yr) {
    const Terrain steady = terrain_solve(terrain_island(256, 30, 1), options);
    const Terrain stepped = terrain_solve(steady, options_in_time(options, time_step_yr, 3e6));
    const SlopeArea line = measure_slope_area(&steady, CHANNEL_M2);
    const SlopeArea stepped_line = measure_slope_area(&stepped, CHANNEL_M2);
    assert_within(measure_mean_height(&stepped), measure_mean_height(&steady), 0.1);
    assert_within(stepped_line.exponent, line.exponent, 0.1);
    assert_within(stepped_line.slope, line.slope, 0.1);
}

static void transient_run_long_agrees_with_steady(void **state) {
    assert_methods_agree(defaults, 2e4);
}

static void plain_transient_run_long_agrees_with_steady(void **state) {
    assert_methods_agree(options_plain(), 2e4);
}

enum { RIDGE_ROWS = 41, RIDGE_CELL_M = 5, RIDGE_HALF_M = (RIDGE_ROWS + 1) / 2 * RIDGE_CELL_M };

/* Both profiles carry the flux U x at x from the crest. */
typedef double Profile(double x_m, double u_over_d, double critical_slope);

static double parabola(double x_m, double u_over_d, double critical_slope) {
    return -u_over_d * x_m * x_m / 2;
}

/* Roering, Perron and Kirchner (2007). */
static double roering(double x_m, double u_over_d, double critical_slope) {
    const double root = hypot(1, 2 * u_over_d * x_m / critical_slope);
    return critical_slope * critical_slope / (2 * u_over_d) * (log((root + 1) / 2) - root + 1);
}

/* The ridge rings a planet, so it has no ends. */
static void assert_ridge(SolveOptions options, float uplift_mm_yr, Profile *profile) {
    options.k = 0;
    Terrain ridge = terrain_sea(32, RIDGE_ROWS + 2, RIDGE_CELL_M, true);
    terrain_add_box(&ridge, 0, 1, 32, RIDGE_ROWS, uplift_mm_yr);
    ridge = terrain_solve(ridge, options);
    const double u_over_d = 1e-3 * uplift_mm_yr / options.diffusion_m2_yr;
    const double crest_m = -profile(RIDGE_HALF_M, u_over_d, options.critical_slope);
    double worst_m = 0;
    for (int64_t cell = 0; cell < ridge.cells; cell++) {
        const int64_t row = cell / ridge.frame.width;
        const double x_m = row * RIDGE_CELL_M - RIDGE_HALF_M;
        const double wanted_m = crest_m + profile(x_m, u_over_d, options.critical_slope);
        worst_m = fmax(worst_m, fabs(ridge.height_m[cell] - wanted_m));
    }
    assert_at_most(worst_m / crest_m, 0.02);
}

static void a_gentle_ridge_is_a_parabola(void **state) {
    assert_ridge(defaults, 0.01F, parabola);
    assert_ridge(options_in_time(defaults, 2e4, 4e6), 0.01F, parabola);
}

/* At their feet these reach 0.63 and 0.97 of the critical slope. */
static void a_steep_ridge_has_roerings_profile(void **state) {
    assert_ridge(defaults, 0.23F, roering);
    assert_ridge(defaults, 4, roering);
    assert_ridge(options_in_time(defaults, 2e4, 4e6), 0.23F, roering);
    assert_ridge(options_in_time(defaults, 2e3, 4e5), 4, roering);
}

static void assert_natural(double cell_m, SolveOptions options) {
    const Terrain island = terrain_solve(terrain_island(512, cell_m, 1), options);
    assert_int_equal(measure_pits(&island), 0);
    assert_at_most(measure_steepest_slope(&island), 1.05 * options.critical_slope);
    assert_at_most(measure_direction_bias(&island, 4), 0.02);
    assert_at_most(measure_direction_bias(&island, 8), 0.02);
    assert_between(measure_slope_area(&island, CHANNEL_M2).exponent + options.m, -0.05, 0.05);
}

static void a_default_island_is_natural_at_30_m(void **state) {
    assert_natural(30, defaults);
}

static void a_default_island_is_natural_at_8_m(void **state) {
    assert_natural(8, defaults);
}

static void the_slope_area_exponent_follows_m(void **state) {
    SolveOptions options = defaults;
    options.m = 0.35;
    options.k = 2e-4;
    const Terrain island = terrain_solve(terrain_island(384, 30, 1), options);
    assert_between(measure_slope_area(&island, CHANNEL_M2).exponent + options.m, -0.05, 0.05);
}

static void fast_uplift_stays_under_the_critical_slope(void **state) {
    SolveOptions options = defaults;
    options.critical_slope = 0.6;
    const Terrain steady = terrain_solve(terrain_island(128, 30, 5), options);
    const Terrain stepped = terrain_solve(steady, options_in_time(options, 5e3, 5e5));
    assert_between(measure_steepest_slope(&steady) / options.critical_slope, 0.8, 1.05);
    assert_between(measure_steepest_slope(&stepped) / options.critical_slope, 0.8, 1.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_meets_stream_power_on_a_round_island),
        cmocka_unit_test(plain_meets_stream_power_with_varied_rates_across_the_seam),
        cmocka_unit_test(plain_run_long_meets_stream_power),
        cmocka_unit_test(plain_has_the_peers_mean_height),
        cmocka_unit_test(plain_heights_double_with_uplift_or_half_the_erodibility),
        cmocka_unit_test(plain_heights_halve_with_four_times_the_rain),
        cmocka_unit_test(transient_run_long_agrees_with_steady),
        cmocka_unit_test(plain_transient_run_long_agrees_with_steady),
        cmocka_unit_test(a_gentle_ridge_is_a_parabola),
        cmocka_unit_test(a_steep_ridge_has_roerings_profile),
        cmocka_unit_test(a_default_island_is_natural_at_30_m),
        cmocka_unit_test(a_default_island_is_natural_at_8_m),
        cmocka_unit_test(the_slope_area_exponent_follows_m),
        cmocka_unit_test(fast_uplift_stays_under_the_critical_slope),
    };
    return cmocka_run_group_tests(tests, NULL, scratch_free);
}
