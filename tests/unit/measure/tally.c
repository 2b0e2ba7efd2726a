/* The kernels of stats and plan, against plain loops. */
#include <stdlib.h>

#include "base/hash.h"
#include "measure/plan/plan.h"
#include "measure/stats/tally.h"
#include "support/check.h"

/* Several bands high, and more than one tile wide. */
enum { WIDTH = 270, HEIGHT = 300, CELLS = WIDTH * HEIGHT };

static float height[CELLS];

static float random_at(uint32_t seed, int cell) {
    return hash_unit(hash_at(seed, cell, 0));
}

static void percentiles_are_those_of_the_sorted_values(void **state) {
    static Bins bins;
    for (int i = 0; i < CELLS; i++)
        height[i] = (i % 3 ? 1 : -1) * exp2f(30 * random_at(1, i) - 8);
    bins_count(&bins, height, CELLS, 1);
    qsort(height, CELLS, sizeof *height, compare_floats);
    for (int percent = 1; percent < 100; percent++) {
        const float value = height[CELLS * percent / 100];
        assert_within(bins_quantile(&bins, percent / 100.0), value, 0.004);
        assert_within(bins_share_below(&bins, value), percent / 100.0, 0.01);
        assert_between(value, bin_start(bin_of(value)), bin_start(bin_of(value) + 1));
    }
    assert_true(bins_quantile(&bins, 0) == height[0] &&
                bins_quantile(&bins, 1) == height[CELLS - 1]);
}

/* A rough ramp round a planet. Every cell is higher than the one south of it. */
static Tallies tally_ramp(const Frame *frame, Pool *pool) {
    for (int i = 0; i < CELLS; i++)
        height[i] =
            i < CELLS - WIDTH ? (float)(int)(HEIGHT - i / WIDTH) + 0.49F * random_at(2, i) : 0;
    const MeasuredGround terrain = {frame, height, .window_m = 5, .channel_area_m2 = 20};
    Tallies tallies;
    assert_succeeds(tally_terrain(&terrain, pool, &tallies));
    return tallies;
}

static int beside(int cell, int east, int south) {
    return (int)(clamp_i64(cell / WIDTH + south, 0, HEIGHT - 1) * WIDTH +
                 wrap_i64(cell % WIDTH + east, WIDTH));
}

static void rivers_are_those_of_a_sweep_down_the_rows(void **state) {
    static double area[CELLS], length[CELLS];
    const Frame frame = frame_of_world(WIDTH, HEIGHT, 1, true);
    Pool pool = {0};
    const Tally *all = tally_ramp(&frame, &pool).all;
    double diagonals = 0, cells = 0, log_area = 0, log_length = 0;
    for (int cell = 0; cell < CELLS - WIDTH; cell++) {
        int receiver = beside(cell, 0, 1);
        float step = 1, steepest = height[cell] - height[receiver];
        for (int east = -1; east <= 1; east += 2)
            if ((height[cell] - height[beside(cell, east, 1)]) * SQRT_HALF_F > steepest) {
                receiver = beside(cell, east, 1);
                steepest = (height[cell] - height[receiver]) * SQRT_HALF_F;
                step = SQRT2_F;
            }
        for (int east = -1; east <= 1; east += 2)
            assert_true(height[cell] - height[beside(cell, east, 0)] <= steepest);
        area[receiver] += area[cell] + 1;
        length[receiver] = fmax(length[receiver], length[cell] + step);
        if (area[cell] + 1 < 20)
            continue;
        cells++;
        diagonals += step > 1;
        log_area += log2(area[cell] + 1);
        log_length += log2(length[cell] + 1);
    }
    AreaBin sum = {0};
    for (int i = 0; i < REACH_COUNT; i++) {
        sum.cells += all->reaches[i].cells;
        sum.log_area += all->reaches[i].log_area;
        sum.log_length += all->reaches[i].log_length;
    }
    assert_at_least(diagonals, 100);
    assert_int_equal(sum.cells, cells);
    assert_within(LENGTH_UNIT * all->channel_length, cells + (sqrt(2) - 1) * diagonals, 1e-7);
    assert_within(LOG_UNIT * sum.log_area, log_area, 1e-5);
    assert_within(LOG_UNIT * sum.log_length, log_length, 1e-5);
    pool_free(&pool);
}

static void relief_is_the_range_in_a_moving_window(void **state) {
    static Bins expected;
    const Frame frame = frame_of_world(WIDTH, HEIGHT, 1, true);
    Pool pool = {0};
    const Tally *all = tally_ramp(&frame, &pool).all;
    for (int cell = 0; cell < CELLS; cell++) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 25; i++) {
            low = min_f(low, height[beside(cell, i % 5 - 2, i / 5 - 2)]);
            high = max_f(high, height[beside(cell, i % 5 - 2, i / 5 - 2)]);
        }
        bins_count(&expected, &(float){high - low}, 1, 1);
    }
    assert_memory_equal(&all->relief_m, &expected, sizeof expected);
    pool_free(&pool);
}

static void thin_cells_are_far_from_any_square_of_their_kind(void **state) {
    static uint8_t land[CELLS], wide[CELLS];
    for (int i = 0; i < CELLS; i++)
        land[i] = i < 4 * WIDTH || i >= CELLS - 4 * WIDTH || random_at(3, i) < 0.75F;
    for (int cell = 0; cell < CELLS; cell++) {
        bool is_core = true;
        for (int i = 0; i < 9; i++)
            is_core &= land[beside(cell, i % 3 - 1, i / 3 - 1)] == land[cell];
        for (int i = 0; is_core && i < 9; i++)
            wide[beside(cell, i % 3 - 1, i / 3 - 1)] = 1;
    }
    int64_t expected[2] = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        bool is_thin = true;
        for (int i = 0; i < 9; i++) {
            const int other = beside(cell, i % 3 - 1, i / 3 - 1);
            is_thin &= !(wide[other] && land[other] == land[cell]);
        }
        expected[land[cell]] += is_thin;
    }
    const Frame frame = frame_of_world(WIDTH, HEIGHT, 1, true);
    Thin thin;
    find_thin_features(&(Proposal){.frame = &frame, .land = land}, &thin);
    assert_at_least(expected[1], 1000);
    assert_int_equal(thin.cells[0], expected[1]);
    assert_int_equal(thin.cells[THIN_SEA], expected[0]);
}

/* A panel that shows these as its user types must never jump back, or show no number. */
static void predictions_rise_with_the_rate_and_stay_under_the_limit(void **state) {
    const SolveOptions model = SOLVE_DEFAULTS;
    const double limit_deg = atan(model.critical_slope) * 180 / PI;
    for (int trial = 0; trial < 50; trial++) {
        Rates ground = {-1, trial ? exp2(20 * random_at(4, trial) - 10) : 0,
                        exp2(18 * random_at(5, trial))};
        Prediction last = predict_ground(&model, ground);
        for (int octave = -14; octave < 20; octave++) {
            ground.uplift_mm_yr = ldexp(1, octave);
            const Prediction next = predict_ground(&model, ground);
            assert_between(next.typical_deg, last.typical_deg - 1e-9, limit_deg);
            assert_between(next.divide_deg, last.divide_deg - 1e-9, limit_deg + 1e-9);
            assert_at_least(next.relief_m, last.relief_m * (1 - 1e-9));
            last = next;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_those_of_the_sorted_values),
        cmocka_unit_test(rivers_are_those_of_a_sweep_down_the_rows),
        cmocka_unit_test(relief_is_the_range_in_a_moving_window),
        cmocka_unit_test(thin_cells_are_far_from_any_square_of_their_kind),
        cmocka_unit_test(predictions_rise_with_the_rate_and_stay_under_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
