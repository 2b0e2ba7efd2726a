/* Distances, and the moving shore, on random maps of every small shape. */
#include "world/paint/shore.h"
#include "base/hash.h"
#include "base/numeric.h"
#include "field/distance.h"
#include "support/check.h"

enum { SEEDS = 300, MOST = 48 };

static Frame random_map(uint32_t seed, uint8_t *land) {
    const Frame frame = frame_of_world(1 + hash_at(seed, -1, 0) % MOST,
                                       1 + hash_at(seed, -2, 0) % MOST, 1, seed & 1);
    const int32_t blob = 1 + (int32_t)(seed % 7);
    const float share = hash_unit(hash_at(seed, -3, 0));
    for (int32_t y = 0; y < frame.height; y++)
        for (int32_t x = 0; x < frame.width; x++)
            land[y * frame.width + x] = (hash_unit(hash_at(seed, x / blob, y / blob)) <
                                         share * share) != (hash_at(~seed, x, y) % 97 == 0);
    return frame;
}

static double nearest_by_search(const Frame *frame, const uint8_t *mask, int64_t cell) {
    double least = INFINITY;
    for (int64_t other = 0; other < frame_cells(frame); other++) {
        const int64_t dy = cell / frame->width - other / frame->width;
        double dx = fabs(cell % frame->width - other % frame->width + 0.0);
        dx = frame->wrap ? fmin(dx, frame->width - dx) : dx;
        least = mask[other] ? fmin(least, sqrt(dx * dx + dy * dy)) : least;
    }
    return least;
}

static void distance_is_that_of_a_full_search(void **state) {
    for (uint32_t seed = 0; seed < SEEDS / 5; seed++) {
        uint8_t mask[MOST * MOST];
        float distance[MOST * MOST];
        const Frame frame = random_map(seed, mask);
        const float reach = seed % 3 ? 4.5F : 1e9F;
        assert_succeeds(distance_to_mask(&frame, mask, reach, distance));
        for (int64_t cell = 0; cell < frame_cells(&frame); cell++)
            assert_between(distance[cell] - fmin(reach, nearest_by_search(&frame, mask, cell)),
                           -1e-5, 1e-5);
    }
}

static void flood(const Frame *frame, uint8_t *map, int64_t x, int64_t y, int side, bool corners) {
    x = frame->wrap ? wrap_i64(x, frame->width) : x;
    if (x < 0 || x >= frame->width || y < 0 || y >= frame->height ||
        map[y * frame->width + x] != side)
        return;
    map[y * frame->width + x] = 2;
    for (int k = 0; k < 9; k++)
        if (corners || k % 2)
            flood(frame, map, x + k % 3 - 1, y + k / 3 - 1, side, corners);
}

static int count_pieces(const Frame *frame, const uint8_t *land, int side, bool corners) {
    uint8_t map[MOST * MOST];
    memcpy(map, land, frame_cells(frame));
    int count = 0;
    for (int64_t cell = 0; cell < frame_cells(frame); cell++) {
        count += map[cell] == side;
        flood(frame, map, cell % frame->width, cell / frame->width, side, corners);
    }
    return count;
}

/* The shifts are wild and heed no spine, so only the rule for changing side keeps the pieces. */
static void no_shift_makes_cuts_joins_or_loses_a_piece(void **state) {
    static const bool is_land[256] = {false, true};
    int64_t all_moved = 0, moved;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        uint8_t before[MOST * MOST] = {0}, after[MOST * MOST];
        int16_t shift[MOST * MOST];
        const Frame frame = random_map(seed, before);
        memcpy(after, before, sizeof after);
        for (int32_t i = 0; i < frame_cells(&frame); i++)
            shift[i] =
                i % 11
                    ? (int)(hash_at(seed, i % frame.width / 5, i / frame.width / 5) % 2001) - 1000
                    : 0;
        assert_succeeds(shore_advance(&frame, is_land, shift, 0.01, after, &moved));
        all_moved += moved;
        for (int32_t i = 0; i < frame_cells(&frame); i += 11)
            assert_int_equal(after[i], before[i]);
        for (int way = 0; way < 4; way++)
            assert_int_equal(count_pieces(&frame, after, way & 1, way & 2),
                             count_pieces(&frame, before, way & 1, way & 2));
    }
    assert_at_least(all_moved, 20 * SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_is_that_of_a_full_search),
        cmocka_unit_test(no_shift_makes_cuts_joins_or_loses_a_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
