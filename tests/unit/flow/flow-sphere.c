/* Drainage on a globe, against the areas of caps and lunes. */
#include "flow/area.h"
#include "grid/sphere.h"
#include "support/check.h"

enum { WIDTH = 240, CELLS = WIDTH * WIDTH / 2 };
#define ROUND_M 4e7
#define BALL_M2 (ROUND_M * ROUND_M / PI)

static Frame frame;
static float height[CELLS], area[CELLS], slope[CELLS];
static uint8_t land[CELLS];

static double distance_m(Vec3 from, int64_t cell) {
    return frame_distance_m(&frame, from, frame_centre(&frame, cell));
}

/* A cone with a slope of 0.001, in a sea or covering all. Returns its top. */
static Vec3 raise_cone(double latitude_deg, double radius_m) {
    assert_succeeds(sphere_fit(2, 1, ROUND_M, ROUND_M / WIDTH, &frame));
    const Vec3 top = sphere_point(&frame, sphere_direction(170, latitude_deg));
    for (int64_t i = 0; i < CELLS; i++) {
        height[i] = (float)((radius_m - distance_m(top, i)) / 1000);
        land[i] = height[i] > 0;
    }
    return top;
}

static void route(AreaOptions options) {
    AreaReport report;
    assert_succeeds(flow_area(&frame, height, land, options, area, NULL, &report));
}

static void a_cone_sheds_its_true_area_evenly_at_any_latitude(void **state) {
    static const double latitudes[] = {0, 40, 60, 90};
    for (int i = 0; i < COUNT_OF(latitudes); i++) {
        const Vec3 top = raise_cone(latitudes[i], ROUND_M / 16);
        route((AreaOptions){.exponent = 1, .open_edges = true});
        const Vec3 up = sphere_direction_at(&frame, top), east = sphere_direction(260, 0);
        double shed[2] = {0};
        for (int64_t cell = 0; cell < CELLS; cell++) {
            const Vec3 way = sphere_direction_at(&frame, frame_centre(&frame, cell));
            shed[fabs(vec_dot(way, east)) > fabs(vec_dot(way, vec_cross(up, east)))] +=
                land[cell] ? 0 : area[cell];
        }
        const double cap_m2 = BALL_M2 * (1 - cos_deg(22.5)) / 2;
        assert_true(fabs((shed[0] + shed[1]) / cap_m2 - 1) < 0.02);
        assert_true(fabs(shed[0] / shed[1] - 1) < 0.1);
    }
}

static void slopes_are_true_at_a_high_latitude(void **state) {
    const Vec3 top = raise_cone(65, ROUND_M / 20);
    route((AreaOptions){.steepness = &(Steepness){.slope = slope}});
    const int64_t beside = frame_cell_at(&frame, (Vec3){top.x + 8, top.y, 0});
    assert_true(fabs(slope[beside] * 1000 - 1) < 0.05);
}

static void a_globe_with_no_sea_drains_to_its_lowest_cell(void **state) {
    raise_cone(30, ROUND_M);
    route((AreaOptions){.exponent = 1});
    float most = 0;
    for (int64_t i = 0; i < CELLS; i++)
        most = max_f(most, area[i]);
    assert_true(fabs(most / BALL_M2 - 1) < 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cone_sheds_its_true_area_evenly_at_any_latitude),
        cmocka_unit_test(slopes_are_true_at_a_high_latitude),
        cmocka_unit_test(a_globe_with_no_sea_drains_to_its_lowest_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
