/* Each fast path agrees with the plain way to the same result. */
#include "base/hash.h"
#include "draw/relief/ramp.h"
#include "draw/relief/tint.h"
#include "field/blur.h"
#include "field/noise.h"
#include "field/outline.h"
#include "field/stretch.h"
#include "support/check.h"

static float chance(uint32_t seed, int64_t i) {
    return hash_unit(hash_at(seed, (int32_t)i, 0));
}

static void a_patch_of_noise_is_part_of_its_rows(void **state) {
    enum { WIDTH = 400, ROWS = 20, LEFT = 130, TOP = 7, COLUMNS = NOISE_PATCH_COLUMNS - 3 };
    for (uint32_t seed = 0; seed < 8; seed++) {
        const Frame frame = frame_of_world(WIDTH, WIDTH, 1, seed % 2);
        const Noise noise = noise_make(&frame, 2 + 9.3 * seed, seed);
        const double step = 1 + 0.11 * seed;
        float patch[ROWS][COLUMNS] = {{0}};
        noise_add_patch(&noise, (NoisePatch){LEFT, TOP, COLUMNS, ROWS, step, COLUMNS}, 0.7F,
                        patch[0]);
        for (int y = 0; y < ROWS; y++) {
            float row[WIDTH] = {0};
            noise_add_row(&noise, 0, (TOP + y) * step, step, WIDTH, 0.7F, row);
            assert_memory_equal(patch[y], row + LEFT, sizeof patch[y]);
        }
    }
}

/* Bands are 32 lines wide, and blur_frame_of_ones goes a value at a time. */
static void a_blur_of_ones_is_the_product_of_its_profiles(void **state) {
    enum { WIDTH = 75, HEIGHT = 70 };
    for (int trial = 0; trial < 6; trial++) {
        const Frame frame = frame_of_world(WIDTH, HEIGHT, 1, trial % 2);
        const double sigma_cells = 0.7 + 5 * trial * trial;
        float values[WIDTH * HEIGHT], across[WIDTH], down[HEIGHT];
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            values[i] = 1;
        assert_succeeds(blur_frame(&frame, values, sigma_cells));
        assert_succeeds(blur_frame_of_ones(&frame, sigma_cells, across, down));
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_at_most(fabsf(values[i] / (across[i % WIDTH] * down[i / WIDTH]) - 1), 1e-5);
    }
}

static void part_of_an_outline_is_that_of_the_whole(void **state) {
    enum { INNER = OUTLINE_SIDE - 2 * OUTLINE_MARGIN, SIDE = 4 };
    static float whole[OUTLINE_CELLS], some[OUTLINE_CELLS], scratch[3 * OUTLINE_CELLS];
    for (uint32_t seed = 0; seed < 40; seed++) {
        uint8_t mask[OUTLINE_CELLS];
        for (int i = 0; i < OUTLINE_CELLS; i++)
            mask[i] = hash_at(seed, i % OUTLINE_SIDE / 11, i / OUTLINE_SIDE / 13) % 2;
        const int x = OUTLINE_MARGIN + (int)(hash_at(seed, 0, -1) % (INNER - SIDE + 1)),
                  y = OUTLINE_MARGIN + (int)(hash_at(seed, 1, -1) % (INNER - SIDE + 1));
        OutlinePart all = {0}, part = {0};
        outline_part_add(&all, OUTLINE_MARGIN, OUTLINE_MARGIN, INNER);
        outline_part_add(&part, x, y, SIDE);
        outline_distance(mask, &all, whole, scratch);
        for (int i = 0; i < 3 * OUTLINE_CELLS; i++) /* so that reading too far shows */
            scratch[i] = some[i % OUTLINE_CELLS] = 1e30F;
        outline_distance(mask, &part, some, scratch);
        for (int row = y; row < y + SIDE; row++)
            assert_memory_equal(&some[row * OUTLINE_SIDE + x], &whole[row * OUTLINE_SIDE + x],
                                SIDE * sizeof(float));
    }
}

static void stretches_end_at_the_first_change_and_skip_no_edge(void **state) {
    enum { WIDTH = 90 };
    for (uint32_t seed = 0; seed < 200; seed++) {
        uint8_t rows[3][WIDTH] = {{0}};
        const uint32_t odd = hash_at(seed, 0, 0) % (WIDTH - 1) + 1;
        rows[seed % 3][odd] = 1;
        assert_int_equal(stretch_of_both(rows[0], rows[1], WIDTH), seed % 3 < 2 ? odd : WIDTH);
        int met = 0, steps = 0;
        for (int64_t x = 0; x < WIDTH; x = stretch_next_edge(rows[0], rows[1], rows[2], x, WIDTH)) {
            met += x == odd || (seed % 3 == 1 && (x == odd - 1 || x == odd + 1));
            steps++;
        }
        assert_int_equal(met, seed % 3 != 1 ? 1 : odd + 1 < WIDTH ? 3 : 2);
        assert_at_most(steps, WIDTH / 2.0);
    }
}

static void a_row_of_a_ramp_has_its_colours(void **state) {
    float places[RAMP_PIECE], channels[3][RAMP_PIECE];
    for (int i = 0; i < RAMP_PIECE; i++)
        places[i] = (float)(i - 10) / 100;
    for (RampName ramp = RAMP_GREY; ramp <= RAMP_DIVERGING; ramp++) {
        ramp_row(ramp, places, RAMP_PIECE, channels);
        for (int i = 0; i < 3 * RAMP_PIECE; i++)
            assert_true(channels[i % 3][i / 3] == ramp_at(ramp, places[i / 3]).channel[i % 3]);
    }
}

static void bare_ground_is_tinted_as_with_no_salt_on_it(void **state) {
    enum { WIDTH = 300, HEIGHT = 6, CELLS = WIDTH * HEIGHT };
    const Frame frame = frame_of_world(WIDTH, HEIGHT, 10, false);
    float height[CELLS];
    uint8_t land[CELLS], shade[CELLS], salt[CELLS] = {0}, rgb[2][3 * CELLS];
    for (int i = 0; i < CELLS; i++) {
        land[i] = i % WIDTH > RAMP_PIECE && chance(1, i) < 0.7F;
        height[i] = i % 97 == 0 ? NAN : i % 3 == 0 ? 0 : 1500 * chance(2, i) - 400;
        shade[i] = (uint8_t)(255 * chance(3, i));
    }
    Relief relief = {
        &frame, height, land, .emphasis = {2, 1, 900}, .shade = shade, .altitude_deg = 40};
    assert_succeeds(tint_relief(&relief, 1000, rgb[0]));
    relief.salt = salt;
    assert_succeeds(tint_relief(&relief, 1000, rgb[1]));
    assert_memory_equal(rgb[0], rgb[1], sizeof rgb[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_of_noise_is_part_of_its_rows),
        cmocka_unit_test(a_blur_of_ones_is_the_product_of_its_profiles),
        cmocka_unit_test(part_of_an_outline_is_that_of_the_whole),
        cmocka_unit_test(stretches_end_at_the_first_change_and_skip_no_edge),
        cmocka_unit_test(a_row_of_a_ramp_has_its_colours),
        cmocka_unit_test(bare_ground_is_tinted_as_with_no_salt_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
