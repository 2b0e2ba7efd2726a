/* Filling and routing, against the textbook and against what must hold on any terrain. */
#include <omp.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "flow/network.h"
#include "support/routed.h"

enum { SEEDS = 120 };

static float random_at(uint32_t seed, int64_t x, int64_t y) {
    return hash_unit(hash_at(seed, (int32_t)x, (int32_t)y));
}

/* Nested pits. The seed's bits add a seam, terraces, a sea and holes. The larger ones span several
 * bands of rows, and so several threads. */
static Terrain random_terrain(uint32_t seed) {
    const double most = seed % 3 ? 12 : 200;
    const int64_t width = 1 + (int64_t)(most * random_at(seed, -1, 0));
    Terrain terrain =
        terrain_land(width, 1 + (int64_t)(most * random_at(seed, -2, 0)), 10, seed & 1);
    for (int64_t cell = 0; cell < terrain.cells; cell++) {
        const int64_t x = cell % width, y = cell / width;
        float z = 3 * random_at(seed, x, y) + 6 * random_at(seed + 1, x / 5, y / 5) +
                  9 * random_at(seed + 2, x / 23, y / 23) - 4;
        z = seed & 2 ? floorf(z / 3) : z;
        terrain.land[cell] = !(seed & 4) || z > 0;
        z = terrain.land[cell] ? z : 0;
        const bool is_hole = seed & 8 && random_at(seed + 3, x / 2, y / 2) < 0.01F;
        terrain.height_m[cell] = is_hole ? NAN : z;
    }
    omp_set_num_threads(1 + (int)(seed % 5));
    return terrain;
}

static double exponent_for(uint32_t seed) {
    static const double exponents[] = {1, 0, 1.1, 0.3, 2, 6, 16};
    return exponents[seed % COUNT_OF(exponents)];
}

static void the_fill_is_the_lowest_that_drains(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const Terrain terrain = random_terrain(seed), inland = reference_open_edges(terrain);
        const Routed routed = terrain_route(&terrain, 1);
        const float *wanted_m = reference_fill(&inland);
        AreaReport wanted = {0, 0};
        for (int64_t cell = 0; cell < terrain.cells; cell++) {
            assert_true(routed.filled_m[cell] == wanted_m[cell] ||
                        (isnan(routed.filled_m[cell]) && isnan(wanted_m[cell])));
            const float depth_m = wanted_m[cell] - terrain.height_m[cell];
            wanted.raised_cells += depth_m > 0;
            wanted.deepest_fill_m = fmaxf(wanted.deepest_fill_m, depth_m);
        }
        assert_int_equal(routed.report.raised_cells, wanted.raised_cells);
        assert_true(routed.report.deepest_fill_m == wanted.deepest_fill_m);
    }
}

static void filling_twice_changes_nothing(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Terrain terrain = random_terrain(seed);
        terrain.height_m = terrain_route(&terrain, 1).filled_m;
        assert_memory_equal(terrain_route(&terrain, 1).filled_m, terrain.height_m,
                            4 * terrain.cells);
    }
}

static void all_the_land_reaches_the_outlets(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const Terrain terrain = random_terrain(seed);
        assert_area_conserved(&terrain, terrain_route(&terrain, exponent_for(seed)).area_m2);
    }
}

static void area_is_the_textbooks_outside_flats(void **state) {
    int64_t compared = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const Terrain terrain = random_terrain(seed);
        const Routed routed = terrain_route(&terrain, exponent_for(seed));
        compared += assert_textbook_area(terrain, &routed, exponent_for(seed));
    }
    assert_at_least(compared, 5e4);
}

static int fickle_cores(void) {
    static uint32_t asked;
    return 1 + (int)(hash_at(asked++, 0, 0) % 5);
}

static void threads_change_no_byte(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed += 3) {
        const Terrain terrain = random_terrain(seed);
        parallel_set_governor(seed % 2 ? fickle_cores : NULL);
        const Routed shared = terrain_route(&terrain, exponent_for(seed));
        parallel_set_governor(NULL);
        omp_set_num_threads(1);
        assert_memory_equal(terrain_route(&terrain, exponent_for(seed)).area_m2, shared.area_m2,
                            4 * terrain.cells);
    }
}

typedef struct {
    const Network *network;
    const float *filled;
    uint8_t *visits;
    _Atomic int64_t faults;
} Climb;

static void visit_after_receivers(void *context, const int64_t *cells, int count) {
    Climb *climb = context;
    const Lattice *lattice = climb->network->lattice;
    for (const int64_t *cell = cells; cell < cells + count; cell++) {
        const unsigned receivers = climb->network->receivers[*cell];
        bool sound = receivers != 0;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = *cell + lattice->step[lattice->kind[*cell]][k];
            if (receivers >> k & 1)
                sound &= climb->filled[other] <= climb->filled[*cell] &&
                         climb->visits[other] == (lattice->kind[other] & CELL_FREE);
        }
        climb->faults += !sound;
    }
    for (int i = 0; i < count; i++)
        climb->visits[cells[i]]++;
}

/* A cycle has no order that puts every cell after its receivers. */
static void a_climb_visits_each_cell_once_after_its_receivers(void **state) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const Terrain terrain = reference_open_edges(random_terrain(seed));
        const Frame *frame = &terrain.frame;
        Pool pool = {0};
        Lattice lattice;
        Network network;
        assert_succeeds(lattice_create(&lattice, frame->width, frame->height, frame->wrap, &pool));
        float *bed = SCRATCH(float, lattice.size), *filled = SCRATCH(float, lattice.size);
        for (int64_t cell = 0; cell < terrain.cells; cell++) {
            const int64_t at = lattice_at(&lattice, cell % frame->width, cell / frame->width);
            lattice.kind[at] = terrain.land[cell];
            bed[at] = fminf(terrain.height_m[cell], WALL_HEIGHT);
        }
        lattice_finish(&lattice);
        const Split split = {(float)exponent_for(seed), 10};
        assert_succeeds(network_create(&network, &lattice, &pool));
        assert_succeeds(network_fill_and_link(&network, bed, filled, split.exponent == 0));
        assert_succeeds(network_accumulate(&network, filled, split, NULL));
        Climb climb = {&network, filled, SCRATCH(uint8_t, lattice.size), 0};
        network_climb(&network, (Reads){filled, sizeof *filled, bed}, visit_after_receivers,
                      &climb);
        assert_int_equal(climb.faults, 0);
        for (int64_t at = 0; at < lattice.size; at++)
            assert_int_equal(climb.visits[at], lattice.kind[at] & CELL_FREE);
        network_free(&network);
        pool_free(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fill_is_the_lowest_that_drains),
        cmocka_unit_test(filling_twice_changes_nothing),
        cmocka_unit_test(all_the_land_reaches_the_outlets),
        cmocka_unit_test(area_is_the_textbooks_outside_flats),
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(a_climb_visits_each_cell_once_after_its_receivers),
    };
    return cmocka_run_group_tests(tests, NULL, scratch_free);
}
