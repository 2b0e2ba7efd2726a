/* What must hold of the rivers and lakes of any ground, and the table that carries them. */
#include <omp.h>

#include "base/hash.h"
#include "grid/sphere.h"
#include "measure/audit/audit.h"
#include "mosaic/water/table.h"
#include "support/terrain.h"
#include "world/rivers/rivers.h"
#include "world/rivers/salt.h"

enum { SEEDS = 256, CELL_M = 10, DRY = SEEDS, ROUND = 2 * SEEDS };

typedef struct {
    Frame frame;
    WaterGround ground;
    WaterOptions options;
    Waters waters;
    uint8_t *lake;
    float *level_m, *basin, *water_m;
} Found;

static float random_at(uint32_t seed, int64_t x, int64_t y) {
    return hash_unit(hash_at(seed, (int32_t)x, (int32_t)y));
}

/* Nested pits. The seed's bits add a seam, terraces, a sea, holes, closed lakes, rain, stray arms
 * and low relief; and then evaporation, and a sphere. */
static void make_ground(uint32_t seed, Found *f) {
    const double most = seed % 7 ? 30 : 130;
    int64_t width = 1 + (int64_t)(most * random_at(seed, -1, 0));
    f->frame =
        frame_of_world(width, 1 + (int64_t)(most * random_at(seed, -2, 0)), CELL_M, seed & 1);
    if (seed & ROUND) {
        width = 8 + width / 2 * 2;
        assert_succeeds(sphere_fit(2, 1, (double)width * CELL_M, CELL_M, &f->frame));
    }
    const int64_t cells = frame_cells(&f->frame);
    float *height = SCRATCH(float, cells), *level = SCRATCH(float, cells);
    float *rain = SCRATCH(float, cells), *evaporation = SCRATCH(float, cells);
    uint8_t *land = SCRATCH(uint8_t, cells), *lake = SCRATCH(uint8_t, cells);
    uint8_t *arms = SCRATCH(uint8_t, cells);
    for (int64_t cell = 0; cell < cells; cell++) {
        const int64_t x = cell % width, y = cell / width;
        float z = 3 * random_at(seed, x, y) + 6 * random_at(seed + 1, x / 5, y / 5) +
                  9 * random_at(seed + 2, x / 23, y / 23) - 4;
        z = (seed & 2 ? floorf(z / 3) : z) * (seed & 128 ? 0.1F : 1);
        land[cell] = !(seed & 4) || z > 0;
        lake[cell] = land[cell] && random_at(seed + 4, x / 4, y / 4) < 0.05F ? LAKE_CLOSED : 0;
        level[cell] = lake[cell] ? -5 : NAN;
        z = seed & 16 && lake[cell] ? -7 : z;
        height[cell] = seed & 8 && random_at(seed + 3, x / 2, y / 2) < 0.01F ? NAN : z;
        rain[cell] = fmaxf(3 * random_at(seed + 5, x / 9, y / 9) - 1, 0);
        evaporation[cell] = (float)(1 + seed % 5) * (0.5F + random_at(seed + 7, x / 13, y / 13));
        arms[cell] = random_at(seed + 6, x, y) < 0.2F ? (uint8_t)hash_at(seed, x, y) : 0;
    }
    f->lake = seed & 16 ? lake : SCRATCH(uint8_t, cells);
    f->level_m = level;
    f->ground = (WaterGround){.frame = &f->frame,
                              .height = height,
                              .land = land,
                              .lake = f->lake,
                              .lake_level = level,
                              .rain_m_yr = seed & (32 | DRY) ? rain : NULL,
                              .evaporation_m_yr = seed & DRY ? evaporation : NULL,
                              .distributary = seed & 64 ? arms : NULL};
    f->options = (WaterOptions){.channel_area_m2 = CELL_M * CELL_M * (1 + seed % 23),
                                .lake_area_m2 = CELL_M * CELL_M * (1 + seed % 11),
                                .tolerance_m = 2,
                                .rain_m_yr = 1,
                                .width_m = 100,
                                .depth_m = 1,
                                .meander = 1};
}

static void drain(Found *f, Drainage *d) {
    Drying drying = {0};
    do {
        drainage_free(d);
        assert_succeeds(drainage_load(d, &f->ground, &f->options));
        assert_succeeds(drainage_link(d));
        assert_succeeds(drainage_find_ponds(d));
        assert_succeeds(drainage_take_rain(d));
        assert_succeeds(drainage_gather(d));
        assert_succeeds(salt_dry_lakes(d, &drying));
        salt_change_lakes(&drying, f->lake, f->level_m);
    } while (drying.changes.count);
    list_free(&drying.changes);
}

static Found *find(uint32_t seed) {
    Found *f = SCRATCH(Found, 1);
    make_ground(seed, f);
    const int64_t cells = frame_cells(&f->frame);
    Drainage d = {0};
    Channels channels;
    drain(f, &d);
    assert_succeeds(channels_find(&d, &channels));
    assert_succeeds(channels_smooth(&d, &channels));
    assert_succeeds(reaches_trace(&d, &channels, &f->waters));
    assert_succeeds(lakes_trace(&d, &channels, &f->waters));
    drainage_finish(&d, f->basin = SCRATCH(float, cells));
    water_paint(&d, &f->waters, f->water_m = SCRATCH(float, cells), SCRATCH(uint8_t, cells));
    drainage_free(&d);
    return f;
}

static void any_ground_passes_the_audit(void **state) {
    int64_t ends[INTO_KINDS] = {0}, kinds[LAKE_KINDS] = {0}, forks = 0, dry = 0, faults = 0;
    for (uint32_t seed = 0; seed < 4 * SEEDS; seed += seed < SEEDS ? 1 : 3) {
        Found *f = find(seed);
        WaterAudit audit = {.ground = &f->ground,
                            .water_m = f->water_m,
                            .waters = &f->waters,
                            .tolerance_m = f->options.tolerance_m};
        assert_succeeds(water_audit(&audit));
        for (int rule = 0; rule < WATER_RULES; rule++) {
            if (audit.faults[rule].count)
                print_error("seed %u: %s\n", seed, audit.faults[rule].first);
            faults += audit.faults[rule].count;
        }
        for (int64_t i = 0; i < f->waters.reaches.count; i++) {
            ends[waters_reach(&f->waters, i)->into]++;
            forks += waters_reach(&f->waters, i)->arms > 1;
            dry += seed & DRY && reach_is_dry(waters_reach(&f->waters, i));
        }
        for (int64_t i = 0; i < f->waters.lakes.count; i++) {
            ends[waters_lake(&f->waters, i)->into]++;
            kinds[waters_lake(&f->waters, i)->kind]++;
        }
        waters_free(&f->waters);
    }
    assert_int_equal(faults, 0);
    assert_at_least(forks, 50);
    assert_at_least(dry, 50);
    for (int kind = 0; kind < LAKE_KINDS; kind++)
        assert_at_least(kinds[kind], 50);
    for (int into = 0; into < INTO_KINDS; into++)
        assert_at_least(ends[into], 50);
}

static void basins_share_out_the_land_from_the_largest_down(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed += 3) {
        Found *f = find(seed);
        const int64_t cells = frame_cells(&f->frame);
        int64_t *sizes = SCRATCH(int64_t, cells + 2);
        for (int64_t cell = 0; cell < cells; cell++) {
            assert_int_equal(!isnan(f->basin[cell]), !isnan(f->ground.height[cell]));
            if (isnan(f->basin[cell]))
                continue;
            assert_int_equal(f->basin[cell] > 0, f->ground.land[cell]);
            sizes[(int64_t)f->basin[cell]]++;
        }
        for (int64_t basin = 1; basin <= cells; basin++)
            assert_true(sizes[basin + 1] <= sizes[basin]);
        for (int64_t i = 0; i < f->waters.reaches.count; i++) {
            const Reach *reach = waters_reach(&f->waters, i);
            assert_true(reach->area_m2 <= CELL_M * CELL_M * sizes[reach->basin]);
        }
        waters_free(&f->waters);
    }
}

static List table_of(uint32_t seed) {
    List bytes = {0};
    Found *f = find(seed);
    assert_succeeds(water_table_encode(&f->waters, &bytes));
    waters_free(&f->waters);
    return bytes;
}

static void threads_change_no_byte(void **state) {
    const int threads = omp_get_max_threads();
    for (uint32_t seed = 0; seed < SEEDS; seed += 7) {
        omp_set_num_threads(1);
        List one = table_of(seed);
        omp_set_num_threads(5);
        List five = table_of(seed);
        assert_int_equal(one.count, five.count);
        assert_memory_equal(one.items, five.items, one.count);
        list_free(&one);
        list_free(&five);
    }
    omp_set_num_threads(threads);
}

static int64_t vertices_in(const Waters *waters, Extent box, double east_m) {
    int64_t count = 0;
    for (int64_t i = 0; i < waters->vertices.count; i++) {
        const WaterVertex *v = waters_vertex(waters, i);
        count += v->x + east_m > box.west && v->x + east_m < box.east && v->y > box.south &&
                 v->y < box.north;
    }
    return count;
}

static void a_window_holds_all_that_lies_in_it_across_the_seam_too(void **state) {
    const Extent box = {-83.21, 51.23, 97.89, 243.21};
    int64_t found = 0, left_out = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed += 7) {
        List bytes = table_of(seed);
        Waters all = {0}, window = {0};
        assert_succeeds(water_table_decode(bytes.items, bytes.count, WATER_EVERYWHERE, &all));
        assert_succeeds(water_table_decode(bytes.items, bytes.count, box, &window));
        int64_t expected = 0;
        for (int turn = all.wrap_m ? -20 : 0; turn <= (all.wrap_m ? 20 : 0); turn++)
            expected += vertices_in(&all, box, turn * all.wrap_m);
        assert_int_equal(vertices_in(&window, box, 0), expected);
        found += expected;
        left_out += all.reaches.count - window.reaches.count;
        waters_free(&all);
        waters_free(&window);
        list_free(&bytes);
    }
    assert_at_least(found, 1000);
    assert_at_least(left_out, 1000);
}

static bool is_refused(const List *bytes, int64_t size) {
    Waters waters = {0};
    const Status status = water_table_decode(bytes->items, size, WATER_EVERYWHERE, &waters);
    waters_free(&waters);
    return status.failed;
}

static void a_cut_or_damaged_table_is_refused(void **state) {
    List bytes = table_of(17);
    assert_at_least(bytes.count, 1000);
    assert_false(is_refused(&bytes, bytes.count));
    for (int64_t at = 0; at < bytes.count; at += 1 + at / 100) {
        assert_true(is_refused(&bytes, at));
        ((char *)bytes.items)[at] ^= 4;
        assert_true(is_refused(&bytes, bytes.count));
        ((char *)bytes.items)[at] ^= 4;
    }
    list_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_ground_passes_the_audit),
        cmocka_unit_test(basins_share_out_the_land_from_the_largest_down),
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(a_window_holds_all_that_lies_in_it_across_the_seam_too),
        cmocka_unit_test(a_cut_or_damaged_table_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, scratch_free);
}
