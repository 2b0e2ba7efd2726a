/* What coast must keep true of any world: its water, its islands, its pins and its budget. */
#include <omp.h>

#include "base/hash.h"
#include "base/numeric.h"
#include "field/fractal.h"
#include "grid/sphere.h"
#include "support/reference.h"
#include "world/coast/coast.h"
#include "world/geology/basins.h"

enum { FLAT_SEEDS = 64, SEEDS = FLAT_SEEDS + 24 };

typedef struct {
    Frame frame;
    int64_t cells;
    CoastOptions options;
    CoastData data;
    CoastReport report;
} World;

static World *worlds;

static float random_at(uint32_t seed, int64_t x, int64_t y) {
    return hash_unit(hash_at(seed, (int32_t)x, (int32_t)y));
}

static float *noise_field(const Frame *frame, double wavelength_cells, uint32_t seed) {
    float *values = SCRATCH(float, frame_cells(frame));
    const Fractal fractal = fractal_make(frame, wavelength_cells, 5, 0.6, seed);
    for (int64_t y = 0; y < frame->height; y++)
        fractal_add_row(&fractal, 0, (double)y, 1, frame->width, 1, values + y * frame->width);
    return values;
}

static void shape(World *world, int threads) {
    CoastData *data = &world->data;
    data->frame = &world->frame;
    data->height_m = SCRATCH(float, world->cells);
    data->land = SCRATCH(uint8_t, world->cells);
    data->sediment_cm = SCRATCH(uint16_t, world->cells);
    data->exposure = SCRATCH(uint8_t, world->cells);
    data->distributary = SCRATCH(uint8_t, world->cells);
    omp_set_num_threads(threads);
    assert_succeeds(coast_shape(&world->options, data, &world->report));
}

/* Ragged land, steep or flat. The seed's bits add a seam, lakes, pins and holes, and the last are
 * spheres. */
static void make_world(uint32_t seed, World *world) {
    const int64_t least = seed % 5 ? 60 : 1, more = seed % 5 ? 90 : 9;
    world->frame =
        frame_of_world(least + (int64_t)((float)more * random_at(seed, -1, 0)),
                       least + (int64_t)((float)more * random_at(seed, -2, 0)), 20, seed & 1);
    if (seed >= FLAT_SEEDS) {
        const int64_t rows = world->frame.height * 2 / 3 + 1;
        assert_succeeds(sphere_fit(2, 1, 40 * (double)rows, 20, &world->frame));
    }
    const int64_t cells = world->cells = frame_cells(&world->frame);
    float *height_m = noise_field(&world->frame, seed % 7 ? 70 : 12, seed);
    float *discharge = SCRATCH(float, cells);
    const float *patches = noise_field(&world->frame, 25, ~seed);
    uint8_t *land = SCRATCH(uint8_t, cells), *lake = SCRATCH(uint8_t, cells),
            *jitter = SCRATCH(uint8_t, cells);
    for (int64_t i = 0; i < cells; i++) {
        land[i] = height_m[i] > 0;
        height_m[i] = land[i] ? height_m[i] * (seed % 3 ? 90.0F : 2.0F) : 0;
        discharge[i] = random_at(seed, i, 1) < 0.01F ? 2e7F : 400;
        jitter[i] = seed & 2 && patches[i] < -1 ? 0 : 255;
        if (seed & 4 && land[i] && patches[i] > 1.5F) {
            lake[i] = seed & 16 ? LAKE_CLOSED : LAKE_SPILLS;
            height_m[i] -= seed & 16 ? 50 : 0;
        }
        if (seed & 8 && random_at(seed, i, 2) < 0.002F)
            height_m[i] = discharge[i] = NAN;
    }
    world->options = (CoastOptions){.break_m = 30,
                                    .depth_m = 200,
                                    .margin_m = 900,
                                    .fetch_m = 1000,
                                    .swell_deg = 360 * random_at(seed, -3, 0),
                                    .retreat_m = 120 * random_at(seed, -4, 0),
                                    .beach_m = 120 * random_at(seed, -5, 0),
                                    .drift_m = 200,
                                    .delta_m = 700,
                                    .river_yield_m = seed % 11 ? 1 : 0.001,
                                    .noise = seed % 13 != 0,
                                    .seed = seed};
    world->data = (CoastData){.old_height_m = height_m,
                              .old_land = land,
                              .discharge_m3_yr = discharge,
                              .lake = lake,
                              .jitter = jitter};
    shape(world, 1);
}

static int make_worlds(void **state) {
    worlds = SCRATCH(World, SEEDS);
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        make_world(seed, &worlds[seed]);
    return 0;
}

#define EACH_WORLD(world) for (const World *world = worlds; world < worlds + SEEDS; world++)
#define EACH_CELL(world, cell) for (int64_t cell = 0; cell < (world)->cells; cell++)

/* Marks all that can be reached from the marked cells, by every `stride`th neighbour. It stays on
 * one side of the shore, or if there are heights it climbs the land. */
static void spread(const World *world, const uint8_t *land, const float *height_m, int stride,
                   int64_t start, bool *marked, int64_t *stack) {
    int64_t count = 0;
    stack[count++] = start;
    marked[start] = true;
    while (count) {
        const int64_t cell = stack[--count];
        for (int k = 0; k < 8; k += stride) {
            const int64_t next = reference_neighbour(&world->frame, cell, k);
            if (next < 0 || marked[next])
                continue;
            if (height_m ? land[next] && height_m[next] > (land[cell] ? height_m[cell] : 0)
                         : land[next] == land[cell]) {
                marked[next] = true;
                stack[count++] = next;
            }
        }
    }
}

static const bool *runs_to_sea(const World *world, const uint8_t *land, const float *height_m) {
    bool *marked = SCRATCH(bool, world->cells);
    int64_t *stack = SCRATCH(int64_t, world->cells);
    EACH_CELL(world, cell)
    if (!land[cell])
        spread(world, land, height_m, 1, cell, marked, stack);
    return marked;
}

/* Land joins across corners, and water does not. */
static int64_t bodies(const World *world, const uint8_t *land, uint8_t side) {
    bool *marked = SCRATCH(bool, world->cells);
    int64_t *stack = SCRATCH(int64_t, world->cells), count = 0;
    EACH_CELL(world, cell)
    if (land[cell] == side && !marked[cell]) {
        spread(world, land, NULL, side ? 1 : 2, cell, marked, stack);
        count++;
    }
    return count;
}

static void water_that_ran_to_the_sea_still_does(void **state) {
    EACH_WORLD(world) {
        const CoastData *data = &world->data;
        const bool *before = runs_to_sea(world, data->old_land, data->old_height_m);
        const bool *after = runs_to_sea(world, data->land, data->height_m);
        EACH_CELL(world, cell)
        if (before[cell] && !after[cell])
            fail_msg("world %td, cell %lld", world - worlds, (long long)cell);
    }
}

static void no_strait_closes_and_no_land_splits_or_goes(void **state) {
    int64_t tied = 0;
    EACH_WORLD(world) {
        const CoastData *data = &world->data;
        assert_int_equal(bodies(world, data->land, 0), bodies(world, data->old_land, 0));
        const int64_t fewer = bodies(world, data->old_land, 1) - bodies(world, data->land, 1);
        assert_at_least((double)fewer, 0);
        tied += fewer;

        World bare = *world;
        bare.options.beach_m = bare.options.delta_m = 0;
        shape(&bare, 1);
        assert_int_equal(bodies(world, bare.data.land, 1), bodies(world, data->old_land, 1));
    }
    assert_at_least((double)tied, 1);
}

static void pins_lakes_and_their_rims_stay(void **state) {
    EACH_WORLD(world) EACH_CELL(world, cell) {
        const CoastData *data = &world->data;
        bool stays = !data->jitter[cell] || data->lake[cell];
        for (int k = 0; k < 8; k++) {
            const int64_t next = reference_neighbour(&world->frame, cell, k);
            stays |= next >= 0 && data->lake[next];
        }
        if (stays)
            assert_int_equal(data->land[cell], data->old_land[cell]);
        if (stays && data->land[cell])
            assert_int_equal(float_bits(data->height_m[cell]),
                             float_bits(data->old_height_m[cell]));
    }
}

static void the_sea_is_below_zero_and_changed_land_above(void **state) {
    EACH_WORLD(world) EACH_CELL(world, cell) {
        const CoastData *data = &world->data;
        assert_in_range(data->land[cell], 0, 1);
        if (!data->land[cell])
            assert_between(data->height_m[cell], -world->options.depth_m - 0.01, -0.01);
        else if (!data->old_land[cell])
            assert_true(data->height_m[cell] > 0 && data->sediment_cm[cell] > 0);
        else if (data->old_height_m[cell] > 0)
            assert_true(data->height_m[cell] > 0);
    }
}

/* The oracle is the ground itself, against a run in which nothing moves. */
static void the_ground_gains_just_what_the_rivers_bring(void **state) {
    EACH_WORLD(world) {
        World still = *world;
        still.options.retreat_m = 0;
        still.options.river_yield_m *= 0x1p-60; /* a sphere's slots are chosen by their loads */
        shape(&still, 1);
        double gain_m3 = 0;
        EACH_CELL(world, cell)
        if (!isnan(still.data.height_m[cell]))
            gain_m3 += 400 * frame_row_breadth(&world->frame, frame_centre(&world->frame, cell).y) *
                       ((double)world->data.height_m[cell] - still.data.height_m[cell]);
        const CoastReport *report = &world->report;
        const double supply_m3 = report->cliffs_m3 + report->rivers_m3;
        const double slack_m3 = 1e-4 * supply_m3 + 1e-3 * (double)world->cells; /* floats round */
        assert_at_most(fabs(gain_m3 + report->surplus_m3 - report->rivers_m3), slack_m3);
        assert_at_most(fabs(report->beaches_m3 + report->deltas_m3 + report->mud_m3 +
                            report->surplus_m3 - supply_m3),
                       slack_m3);
    }
}

static void arms_are_trees_that_descend_to_the_sea(void **state) {
    int64_t forks = 0;
    EACH_WORLD(world) {
        const CoastData *data = &world->data;
        uint8_t *inflows = SCRATCH(uint8_t, world->cells);
        EACH_CELL(world, cell)
        for (int k = 0; k < 8; k++) {
            if (!(data->distributary[cell] >> k & 1))
                continue;
            const int64_t next = reference_neighbour(&world->frame, cell, k);
            assert_true(data->land[cell] && next >= 0);
            assert_true(data->height_m[next] < data->height_m[cell]);
            assert_true(!data->land[next] || (data->distributary[next] && !inflows[next]++));
            forks += data->distributary[cell] >> k > 1;
        }
        EACH_CELL(world, cell)
        assert_true(!data->distributary[cell] || inflows[cell] || data->old_land[cell]);
    }
    assert_at_least((double)forks, 10);
}

static void threads_change_no_byte(void **state) {
    for (const World *world = worlds; world < worlds + SEEDS; world += 3) {
        World again = *world;
        shape(&again, 3);
        assert_memory_equal(again.data.height_m, world->data.height_m,
                            sizeof(float) * (size_t)world->cells);
        assert_memory_equal(&again.report, &world->report, sizeof again.report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_that_ran_to_the_sea_still_does),
        cmocka_unit_test(no_strait_closes_and_no_land_splits_or_goes),
        cmocka_unit_test(pins_lakes_and_their_rims_stay),
        cmocka_unit_test(the_sea_is_below_zero_and_changed_land_above),
        cmocka_unit_test(the_ground_gains_just_what_the_rivers_bring),
        cmocka_unit_test(arms_are_trees_that_descend_to_the_sea),
        cmocka_unit_test(threads_change_no_byte),
    };
    return cmocka_run_group_tests(tests, make_worlds, scratch_free);
}
