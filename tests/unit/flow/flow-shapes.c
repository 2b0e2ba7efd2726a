/* Routing on surfaces whose answer is known, and on real ones. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash.h"
#include "support/measure.h"
#include "support/routed.h"

/* RichDEM 2.3.0's errors on this cone at an exponent of 1.1, as `make bench ONLY=cone` prints. */
#define PEER_CONE_MEDIAN 0.06114
#define PEER_CONE_WORST 0.10856

enum { CONE_APEX = 100, CONE_SIDE = 2 * CONE_APEX + 1 };

/* From the middle of a square, in cells. */
static double radius(int64_t cell, int64_t side) {
    const int64_t x = cell % side - side / 2, y = cell / side - side / 2;
    return hypot(x, y);
}

/* That quantile of the error in area per unit of contour, which is r / 2. */
static double cone_error(double exponent, double share) {
    Terrain cone = terrain_land(CONE_SIDE, CONE_SIDE, 1, false);
    for (int64_t cell = 0; cell < cone.cells; cell++)
        cone.height_m[cell] = (float)(CONE_SIDE - radius(cell, CONE_SIDE));
    const float *area_m2 = terrain_route(&cone, exponent).area_m2;
    double *error = SCRATCH(double, cone.cells);
    int64_t count = 0;
    for (int64_t cell = 0; cell < cone.cells; cell++) {
        const double r = radius(cell, CONE_SIDE);
        if (r > 20 && r < CONE_APEX - 1)
            error[count++] = fabs(area_m2[cell] / (r / 2) - 1);
    }
    return measure_quantile(error, count, share);
}

static void a_cone_sheds_evenly_as_the_peers_does(void **state) {
    assert_at_most(cone_error(1.1, 0.5), 1.01 * PEER_CONE_MEDIAN);
    assert_at_most(cone_error(1.1, 1), 1.01 * PEER_CONE_WORST);
}

static void d8_fails_on_the_cone(void **state) {
    assert_at_least(cone_error(0, 1), 2 * PEER_CONE_WORST);
}

/* The largest area along a low contour over the median. The ramp falls 1 m a cell, and wraps
 * so as to have no sides. */
static double ramp_unevenness(double exponent, float noise_m) {
    enum { SIDE = 256 };
    Terrain ramp = terrain_land(SIDE, SIDE, 1, true);
    for (int32_t cell = 0; cell < ramp.cells; cell++)
        ramp.height_m[cell] =
            SIDE - floorf((float)cell / SIDE) + noise_m * hash_unit(hash_at(1, cell, 0));
    const Routed routed = terrain_route(&ramp, exponent);
    assert_int_equal(assert_textbook_area(ramp, &routed, exponent), SIDE * (SIDE - 2));
    double contour[SIDE];
    for (int x = 0; x < SIDE; x++)
        contour[x] = routed.area_m2[(SIDE - 8) * SIDE + x];
    return measure_quantile(contour, SIDE, 1) / measure_quantile(contour, SIDE, 0.5);
}

static void a_noisy_ramp_is_even_along_a_contour_except_with_d8(void **state) {
    assert_at_most(ramp_unevenness(1, 0.25F), 1.34);
    assert_at_most(ramp_unevenness(1, 0.5F), 1.7);
    assert_at_least(ramp_unevenness(0, 0.5F), 10);
}

/* One float's step at 4000 m for each cell would raise its far end by 24 m. */
static void a_long_flat_at_4000_m_drains_and_is_not_raised(void **state) {
    enum { LENGTH = 100000, MOUTH = 2 * LENGTH };
    Terrain trough = terrain_land(LENGTH, 5, 1, false);
    const Terrain inland = reference_open_edges(trough);
    for (int64_t cell = 0; cell < trough.cells; cell++)
        trough.height_m[cell] = cell == MOUTH ? 4000 : inland.land[cell] ? 4000 - cell % 2 : 4001;
    const Routed routed = terrain_route(&trough, 1);
    for (int64_t cell = 0; cell < trough.cells; cell++)
        assert_true(routed.filled_m[cell] == fmaxf(trough.height_m[cell], 4000));
    assert_true(routed.area_m2[MOUTH] == 3 * (LENGTH - 2) + 1);
}

/* Recursion along it would overflow the stack. */
static void a_river_of_millions_of_cells_arrives_whole(void **state) {
    enum { LENGTH = 2000000 };
    Terrain gorge = terrain_land(LENGTH, 3, 1, false);
    for (int64_t cell = 0; cell < gorge.cells; cell++)
        gorge.height_m[cell] = cell / LENGTH == 1 ? cell % LENGTH : LENGTH;
    assert_true(terrain_route(&gorge, 0).area_m2[LENGTH] == LENGTH - 1);
}

static void a_hole_drains_a_bowl_that_would_otherwise_fill(void **state) {
    Terrain bowl = terrain_land(41, 41, 1, false);
    for (int64_t cell = 0; cell < bowl.cells; cell++)
        bowl.height_m[cell] = (float)radius(cell, 41);
    assert_true(terrain_route(&bowl, 1).report.deepest_fill_m == 20);
    bowl.height_m[bowl.cells / 2] = NAN;
    const Routed routed = terrain_route(&bowl, 1);
    double rim_m2 = 0;
    for (int k = 0; k < 8; k++)
        rim_m2 += routed.area_m2[reference_neighbour(&bowl.frame, bowl.cells / 2, k)];
    assert_int_equal(routed.report.raised_cells, 0);
    assert_within(rim_m2, 39 * 39 - 1, 1e-6);
}

static void turning_a_planet_turns_its_rivers(void **state) {
    enum { WIDTH = 97, TURN = 40 };
    Terrain planet = terrain_land(WIDTH, 70, 1, true), turned = terrain_land(WIDTH, 70, 1, true);
    int64_t *moved = SCRATCH(int64_t, planet.cells);
    for (int32_t cell = 0; cell < planet.cells; cell++) {
        moved[cell] = cell / WIDTH * WIDTH + (cell + TURN) % WIDTH;
        planet.height_m[cell] = turned.height_m[moved[cell]] = hash_unit(hash_at(1, cell, 0));
    }
    const Routed before = terrain_route(&planet, 1), after = terrain_route(&turned, 1);
    for (int64_t cell = 0; cell < planet.cells; cell++)
        assert_true(before.area_m2[cell] == after.area_m2[moved[cell]]);
}

/* Warping leaves no-data in the corners, and whole metres leave flats. */
static Terrain read_dem(const char *name, const char *crs) {
    const char *data = getenv("GRABEN_DATA");
    setenv("DATA", data ? data : "../shared/data", 1);
    if (access(getenv("DATA"), R_OK) != 0)
        skip();
    char command[512];
    snprintf(command, sizeof command,
             "t=$(mktemp -d) && gdalwarp -q %s -ts 480 320 -ot Float32 -dstnodata nan -of ENVI "
             "\"$DATA/dems/%s\" \"$t/dem\" && cat \"$t/dem\"; rm -rf \"$t\"",
             crs, name);
    Terrain dem = terrain_land(480, 320, 60, false);
    FILE *raw = popen(command, "r"); /* NOLINT(cert-env33-c) */
    assert_non_null(raw);
    assert_int_equal(fread(dem.height_m, sizeof(float), (size_t)dem.cells, raw), dem.cells);
    pclose(raw);
    return dem;
}

static void real_dems_have_the_textbooks_area_outside_flats(void **state) {
    static const char *const dems[][2] = {
        {"bigtujunga.tif", "-t_srs EPSG:32611"},
        {"oetztal_srtm.tif", "-t_srs EPSG:32632"},
        {"front_range_srtm.asc", "-s_srs EPSG:4326 -t_srs EPSG:32613 -r cubic"}};
    for (int i = 0; i < COUNT_OF(dems); i++) {
        const Terrain dem = read_dem(dems[i][0], dems[i][1]);
        const Routed routed = terrain_route(&dem, 1.1);
        assert_area_conserved(&dem, routed.area_m2);
        assert_at_least(assert_textbook_area(dem, &routed, 1.1), 0.7 * dem.cells);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cone_sheds_evenly_as_the_peers_does),
        cmocka_unit_test(d8_fails_on_the_cone),
        cmocka_unit_test(a_noisy_ramp_is_even_along_a_contour_except_with_d8),
        cmocka_unit_test(a_long_flat_at_4000_m_drains_and_is_not_raised),
        cmocka_unit_test(a_river_of_millions_of_cells_arrives_whole),
        cmocka_unit_test(a_hole_drains_a_bowl_that_would_otherwise_fill),
        cmocka_unit_test(turning_a_planet_turns_its_rivers),
        cmocka_unit_test(real_dems_have_the_textbooks_area_outside_flats),
    };
    return cmocka_run_group_tests(tests, NULL, scratch_free);
}
