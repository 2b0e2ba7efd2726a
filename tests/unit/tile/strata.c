/* The beds, as other passes see them. */
#include "tile/refine/strata.h"
#include "support/check.h"
#include "tile/refine/core.h"

static void cycles_stack_with_no_gap_and_keep_their_mean_thickness(void **state) {
    const Frame frame = frame_of_world(100, 100, 2, false);
    const Strata strata = strata_make(&frame, 3, 20);
    Bed below = strata_bed(&strata, -2000);
    const int32_t first = below.cycle;
    for (int step = 1; step <= 16000; step++) {
        const Bed bed = strata_bed(&strata, -2000 + 0.25F * (float)step);
        const float risen_m =
            bed.cycle == below.cycle
                ? (bed.within - below.within) * bed.thickness_m
                : (1 - below.within) * below.thickness_m + bed.within * bed.thickness_m;
        assert_between(bed.cycle - below.cycle, 0, 1);
        assert_between(risen_m, 0.249, 0.251);
        below = bed;
    }
    assert_between(below.cycle - first, 199, 201);
}

static void a_place_has_one_fold_at_any_spacing_and_from_either_side_of_the_seam(void **state) {
    for (int wrap = 0; wrap < 2; wrap++) {
        const Frame coarse = frame_of_world(1001, 100, 6, wrap),
                    fine = frame_of_world(3003, 300, 2, wrap);
        const Strata coarse_strata = strata_make(&coarse, 1, 20),
                     fine_strata = strata_make(&fine, 1, 20);
        static float coarse_m[1001], fine_m[3003], window_m[600];
        strata_fold_row(&coarse_strata, &coarse, 0, 50, 1001, coarse_m);
        strata_fold_row(&fine_strata, &fine, 0, 151, 3003, fine_m);
        for (int x = 0; x < 1001; x++)
            assert_between(coarse_m[x] - fine_m[3 * x + 1], -0.5, 0.5);
        const Frame window = core_frame(&fine, (CoreBox){-301, 151, 600, 1});
        strata_fold_row(&fine_strata, &window, 0, 0, 600, window_m);
        assert_memory_equal(window_m + 301, fine_m, 299 * sizeof(float));
        if (wrap)
            assert_memory_equal(window_m, fine_m + 2702, 301 * sizeof(float));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_stack_with_no_gap_and_keep_their_mean_thickness),
        cmocka_unit_test(a_place_has_one_fold_at_any_spacing_and_from_either_side_of_the_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
