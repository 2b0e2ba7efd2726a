/* The seam, cells, points, extents, polylines and bilinear sampling, against search and closed
 * forms. */
#include "base/hash.h"
#include "field/polyline.h"
#include "grid/bilinear.h"
#include "grid/cells.h"
#include "grid/extent.h"
#include "support/check.h"

enum { TRIALS = 2000 };

/* In 64ths, so that sums are exact. */
static double drawn(int trial, int which, double most) {
    return floor(64 * most * (2 * hash_unit(hash_at(5, trial, which)) - 1)) / 64;
}

/* 10 x 6 cells of 2 m that wrap, or a window of 4 x 3 of them that lies over the seam. */
static Frame world(bool is_window) {
    Frame frame = frame_of_world(10, 6, 2, true);
    if (is_window)
        frame = (Frame){4, 3, 2, 8, 1, 10, 6, true};
    return frame;
}

static void the_seam_moves_a_place_by_whole_turns_to_the_nearest_copy(void **state) {
    for (int i = 0; i < TRIALS; i++) {
        const double east = drawn(i, 0, 100), near = drawn(i, 1, 100), turn = 20;
        double best = INFINITY;
        for (int turns = -11; turns <= 11; turns++)
            best =
                fabs(east + turns * turn - near) < fabs(best - near) ? east + turns * turn : best;
        assert_true(seam_nearest(east, near, turn) == best);
        assert_true(seam_offset(near, east, turn) == best - near);
        const double wrapped = seam_wrap(east, turn);
        assert_true(wrapped >= 0 && wrapped < turn && fmod(east - wrapped, turn) == 0);
        assert_true(seam_nearest(east, near, 0) == east && seam_wrap(east, 0) == east);
    }
}

static void a_window_knows_its_place_but_only_a_whole_world_joins_its_edges(void **state) {
    const Frame whole = world(false), window = world(true);
    assert_true(frame_east_m(&window, 3) == 23 && frame_wrapped_east_m(&window, 3) == 3);
    assert_true(frame_north_m(&window, 0) == 9 && frame_wrap_column(&window, -1) == 9);
    assert_int_equal(frame_cell(&whole, -1, 2), 29);
    assert_int_equal(frame_cell(&whole, 3, 6), -1);
    assert_int_equal(frame_cell(&window, -1, 2), -1);
    assert_int_equal(frame_nearest_cell(&window, -1, 5), 8);
    assert_int_equal(frame_nearest_cell(&whole, 10, -1), 0);
    const Vec3 point = point_from_world(&window, (Vec3){23, 9, 0});
    assert_true(point.x == 3 && point.y == 0 && point_to_world(&window, point).x == 23);
}

static void each_neighbour_leads_back_by_the_opposite_step(void **state) {
    for (int is_window = 0; is_window < 2; is_window++) {
        const Frame frame = world(is_window);
        int pairs = 0;
        for (int64_t cell = 0, around[NEIGHBOURS]; cell < frame_cells(&frame); cell++) {
            cells_around(&frame, cell, around);
            for (int k = 0; k < NEIGHBOURS; k++) {
                assert_int_equal(around[k], frame_neighbour(&frame, cell, k));
                assert_true(around[k] < 0 || frame_neighbour(&frame, around[k], k ^ 4) == cell);
                pairs += around[k] >= 0;
            }
        }
        assert_int_equal(pairs, is_window ? 2 * (3 * 3 + 4 * 2 + 2 * 3 * 2) : 60 * 8 - 20 * 3);
    }
}

static void no_point_of_a_segment_is_nearer_than_its_projection(void **state) {
    for (int i = 0; i < TRIALS; i++) {
        const Vec3 a = {drawn(i, 0, 9), drawn(i, 1, 9), 5}, p = {drawn(i, 2, 9), drawn(i, 3, 9), 0};
        const Vec3 b = i % 50 ? (Vec3){drawn(i, 4, 9), drawn(i, 5, 9), -5} : a;
        const double share = point_project(p, a, b);
        assert_between(share, 0, 1);
        for (int step = 0; step <= 32; step++)
            assert_at_most(point_distance(p, point_between(a, b, share)),
                           point_distance(p, point_between(a, b, step / 32.0)) + 1e-12);
    }
}

static void a_segment_is_clipped_to_a_band(void **state) {
    double inside[2] = {0, 1}, outside[2] = {0, 1};
    clip_segment(10, -10, 0, 5, inside);
    clip_segment(7, 7, 0, 5, outside);
    assert_true(inside[0] == 0.25 && inside[1] == 0.5 && outside[0] > outside[1]);
}

static void extents_touch_over_the_seam(void **state) {
    const Frame window = world(true), flat = frame_of_world(10, 6, 2, false);
    const Extent own = extent_of_frame(&window), disc = extent_with(EXTENT_EMPTY, 5.5, 7, 1);
    assert_true(own.west == 16 && own.south == 4 && own.east == 24 && own.north == 10);
    assert_false(extents_touch(&window, own, disc));
    assert_true(extents_touch(&window, own, extent_grown(disc, 0.5)));
    assert_false(extents_touch(&flat, own, extent_grown(disc, 0.5)));
}

static void a_polyline_runs_on_past_the_seam_and_resamples_evenly(void **state) {
    const MapSize map = {20, 12, true, false};
    Line line = {0};
    line_continue(&line, &map, (Vec3){18, 1, 0});
    line_continue(&line, &map, (Vec3){4, 9, 30});
    assert_true(line_last(&line)->x == 24 && line_length(&line) == 10);
    line_resample(&line, 2.6);
    line_smooth(&line, 3);
    line_reverse(&line);
    assert_int_equal(line.count, 5);
    for (int i = 0; i < line.count; i++)
        assert_true(line_at(&line, i)->x == 24 - 1.5 * i && line_at(&line, i)->z == 30 - 7.5 * i);
    list_free(&line);
}

static void bilinear_sampling_is_exact_on_a_saddle_and_crosses_the_seam(void **state) {
    const Frame frame = world(false);
    float values[60];
    for (int y = 0; y < 6; y++)
        for (int x = 0; x < 10; x++)
            values[10 * y + x] = (float)(3 * x - y + x * y);
    for (int i = 0; i < TRIALS; i++) {
        const double x = 4.5 + drawn(i, 0, 4.4), y = 2.5 + drawn(i, 1, 2.4), z = 3 * x - y + x * y;
        assert_true(bilinear_sample(&frame, values, 2 * x + 1 - 20 * (i % 3), 11 - 2 * y) == z);
        assert_true(bilerp_at(values + 10 * (int)y + (int)x, 10, (float)(x - floor(x)),
                              (float)(y - floor(y))) == z);
    }
    assert_true(bilinear_sample(&frame, values, 0, 11) == 13.5);
    values[1] = NAN;
    assert_true(bilinear_sample(&frame, values, 1.5, 11) == 0);
    assert_true(isnan(bilinear_sample(&frame, values, 2.5, 11)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seam_moves_a_place_by_whole_turns_to_the_nearest_copy),
        cmocka_unit_test(a_window_knows_its_place_but_only_a_whole_world_joins_its_edges),
        cmocka_unit_test(each_neighbour_leads_back_by_the_opposite_step),
        cmocka_unit_test(no_point_of_a_segment_is_nearer_than_its_projection),
        cmocka_unit_test(a_segment_is_clipped_to_a_band),
        cmocka_unit_test(extents_touch_over_the_seam),
        cmocka_unit_test(a_polyline_runs_on_past_the_seam_and_resamples_evenly),
        cmocka_unit_test(bilinear_sampling_is_exact_on_a_saddle_and_crosses_the_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
