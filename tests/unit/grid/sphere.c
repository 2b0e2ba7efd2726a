/* The globe's geometry, against closed forms. */
#include "grid/sphere.h"
#include "base/hash.h"
#include "support/check.h"

static Frame globe(void) {
    Frame frame;
    assert_false(sphere_fit(1000, 501, 4e7, 1.1e5, &frame).failed);
    return frame;
}

static void the_cells_cover_the_area_of_a_ball(void **state) {
    const Frame frame = globe();
    assert_int_equal(frame.width, 2 * frame.height);
    double area = 0;
    for (int64_t y = 0; y < frame.height; y++)
        area += frame_row_breadth(&frame, (double)y) * frame.cell_m * 4e7;
    assert_true(fabs(area / (4e7 * 4e7 / PI) - 1) < 1e-4);
}

static void a_map_of_another_shape_is_refused(void **state) {
    Frame frame;
    assert_true(sphere_fit(1024, 529, 4e7, 1e5, &frame).failed);
}

static void a_point_comes_back_from_its_direction(void **state) {
    const Frame frame = globe();
    for (int i = 0; i < 1000; i++) {
        const Vec3 point = {hash_unit(hash_at(1, i, 0)) * (double)(frame.width - 1),
                            hash_unit(hash_at(1, i, 1)) * (double)(frame.height - 1), 0};
        assert_true(
            point_distance(point, sphere_point(&frame, sphere_direction_at(&frame, point))) < 1e-8);
    }
}

static void the_way_over_the_pole_is_short(void **state) {
    const Frame frame = globe();
    const double across_m =
        frame_distance_m(&frame, (Vec3){3, 0, 0}, (Vec3){3 + (double)frame.height, 0, 0});
    assert_true(fabs(across_m / frame.cell_m - 1) < 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cells_cover_the_area_of_a_ball),
        cmocka_unit_test(a_map_of_another_shape_is_refused),
        cmocka_unit_test(a_point_comes_back_from_its_direction),
        cmocka_unit_test(the_way_over_the_pole_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
