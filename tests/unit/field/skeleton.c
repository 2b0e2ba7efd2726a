/* Thinning keeps the topology of any blots, and finds the middle of a stroke. */
#include "field/skeleton.h"
#include "base/hash.h"
#include "field/landmass.h"
#include "support/check.h"

enum { WIDTH = 40, HEIGHT = 24, CELLS = WIDTH * HEIGHT };

static int64_t count_pieces(const Skeleton *skeleton) {
    uint8_t mask[CELLS];
    for (int i = 0; i < CELLS; i++)
        mask[i] = skeleton->marks[i] > 0;
    Pool pool = {0};
    Landmasses pieces;
    assert_succeeds(landmasses_find(&skeleton->frame, mask, &pool, &pieces));
    pool_free(&pool);
    return pieces.count;
}

/* Pieces less holes, times four, from each square of four cells (Gray 1971). */
static int euler_number(const Skeleton *skeleton) {
    int sum = 0;
    for (int y = -1; y < HEIGHT; y++)
        for (int x = skeleton->frame.wrap ? 0 : -1; x < WIDTH; x++) {
            unsigned bits = 0;
            for (int i = 0; i < 4; i++) {
                const int64_t cell = frame_cell(&skeleton->frame, x + i % 2, y + i / 2);
                bits |= (cell >= 0 && skeleton->marks[cell]) << i;
            }
            sum += (__builtin_popcount(bits) == 1) - (__builtin_popcount(bits) == 3) -
                   2 * (bits == 6 || bits == 9);
        }
    return sum;
}

static void thinning_keeps_every_piece_and_hole(void **state) {
    for (int seed = 0; seed < 100; seed++) {
        uint8_t marks[CELLS] = {0};
        Skeleton skeleton = {frame_of_world(WIDTH, HEIGHT, 1, seed % 2), marks};
        for (int cell = 0; cell < CELLS; cell++)
            if (hash_at(seed, cell % WIDTH / 4, cell / WIDTH / 3) % 2)
                skeleton_add(&skeleton, cell);
        const int64_t cells = skeleton.cells.count, pieces = count_pieces(&skeleton),
                      euler = euler_number(&skeleton);
        assert_succeeds(skeleton_thin(&skeleton));
        assert_succeeds(skeleton_prune(&skeleton));
        assert_at_most(skeleton.cells.count, cells / 2.0);
        assert_int_equal(count_pieces(&skeleton), pieces);
        assert_int_equal(euler_number(&skeleton), euler);
        list_free(&skeleton.cells);
    }
}

static void a_band_round_the_world_thins_to_its_middle_row(void **state) {
    uint8_t marks[CELLS] = {0};
    Skeleton skeleton = {frame_of_world(WIDTH, HEIGHT, 1, true), marks};
    for (int cell = 5 * WIDTH; cell < 12 * WIDTH; cell++)
        skeleton_add(&skeleton, cell);
    assert_succeeds(skeleton_thin(&skeleton));
    assert_int_equal(skeleton.cells.count, WIDTH);
    for (int cell = 8 * WIDTH; cell < 9 * WIDTH; cell++)
        assert_true(skeleton_links(&skeleton, cell) == 0x11 &&
                    skeleton_half_width(&skeleton, cell) == 3);
    list_free(&skeleton.cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_every_piece_and_hole),
        cmocka_unit_test(a_band_round_the_world_thins_to_its_middle_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
