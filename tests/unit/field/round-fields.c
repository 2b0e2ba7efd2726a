/* Noise, distance and blur are the same at every place on a sphere, and in every direction. */
#include "base/hash.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/fabric.h"
#include "grid/sphere.h"
#include "support/check.h"

static Frame globe_of(int64_t width) {
    Frame globe;
    assert_succeeds(sphere_fit(2, 1, (double)width, 1, &globe));
    return globe;
}

static float noise_at(const Noise *noise, Vec3 point) {
    float value = 0;
    noise_add_row(noise, point.x + 0.5, point.y + 0.5, 0, 1, 1, &value);
    return value;
}

enum { TRIALS = 3000, WAVE = 24 };

/* The mean product of the noise at two points, over many seeds and places. `north_deg` starts a
 * band of latitude as wide as a row of the lattice. A flat frame takes no notice of it. */
static double covariance(const Frame *frame, double north_deg, double bearing_deg, double lag) {
    double sum = 0, area = 0;
    for (uint32_t seed = 0; seed < TRIALS; seed++) {
        const Noise noise = noise_make(frame, WAVE, hash_mix(seed));
        const Vec3 up = sphere_direction(179, north_deg - 7.0 * seed / TRIALS),
                   east = sphere_direction(269, 0);
        const Vec3 way = vec_along(vec_scale(east, sin_deg(bearing_deg)), vec_cross(up, east),
                                   cos_deg(bearing_deg));
        const Vec3 there = vec_along(vec_scale(up, cos_deg(lag / 2)), way, sin_deg(lag / 2));
        const Vec3 a = frame->sphere ? sphere_point(frame, up) : (Vec3){99, 99, 0};
        const Vec3 b = frame->sphere ? sphere_point(frame, there) : (Vec3){99 + lag, 99, 0};
        const double breadth = frame_row_breadth(frame, a.y);
        sum += breadth * noise_at(&noise, a) * noise_at(&noise, b);
        area += breadth;
    }
    return sum / area;
}

static void noise_has_the_flat_covariance_everywhere(void **state) {
    const Frame globe = globe_of(720), flat = frame_of_world(720, 360, 1, false);
    const double latitudes[] = {0, -60, 83, 90, -83};
    for (int lag = 0; lag <= 15; lag += 5) {
        const double wanted = covariance(&flat, 0, 0, lag);
        for (int i = 0; i < COUNT_OF(latitudes); i++)
            for (int bearing = 0; bearing <= 90; bearing += 45)
                assert_at_most(fabs(covariance(&globe, latitudes[i], bearing, lag) - wanted), 0.12);
    }
}

static void noise_has_no_step_at_the_seam_or_a_pole(void **state) {
    const Frame globe = globe_of(720);
    for (uint32_t seed = 0; seed < 60; seed++) {
        const Noise noise = noise_make(&globe, 10.0 + seed * seed, seed);
        float rows[4][721] = {0};
        const double ys[] = {0, 360, 2, -2};
        for (int i = 0; i < 4; i++)
            noise_add_row(&noise, 0, ys[i], 1, 721, 1, rows[i]);
        for (int x = 0; x <= 720; x++) {
            assert_at_most(fabsf(rows[0][x] - rows[0][0]), 1e-3);
            assert_at_most(fabsf(rows[1][x] - rows[1][0]), 1e-3);
            assert_at_most(fabsf(rows[3][x] - rows[2][(x + 360) % 720]), 1e-3);
        }
        for (int y = 0; y < 360; y += 7)
            assert_at_most(
                fabsf(noise_at(&noise, (Vec3){-0.5, y, 0}) - noise_at(&noise, (Vec3){719.5, y, 0})),
                1e-3);
    }
}

static void a_fabric_follows_its_noise_to_the_poles(void **state) {
    const Frame globe = globe_of(FABRIC_PIECE);
    const Fractal fractal = fractal_make(&globe, 80, 2, 0.5, 3);
    Pool pool = {0};
    Fabric fabric;
    assert_succeeds(fabric_make(&globe, &fractal, &pool, &fabric));
    float row[FABRIC_PIECE];
    for (int64_t y = 0; y < globe.height; y += globe.height - 1) {
        fabric_row(&fabric, 0, y, FABRIC_PIECE, row);
        for (int x = 0; x < FABRIC_PIECE; x++)
            assert_at_most(fabsf(row[x] - row[0]), 0.3);
    }
    pool_free(&pool);
}

static void distance_is_that_of_the_nearest_mark(void **state) {
    enum { WIDTH = 48, CELLS = WIDTH * WIDTH / 2 };
    for (int seed = 0; seed < 36; seed++) {
        Frame frame = globe_of(WIDTH);
        if (seed % 4 == 3)
            frame.column = 30, frame.width = 37, frame.row = 1, frame.height = 15;
        const int64_t cells = frame_cells(&frame), width = frame.width;
        const float reach = seed % 3 ? 100 : 2.5F + (float)seed / 8;
        uint8_t mask[CELLS] = {0};
        float distance[CELLS];
        for (int i = 0; i < seed * seed / 16; i++)
            mask[hash_at((uint32_t)seed, i, 0) % cells] = 1;
        assert_succeeds(distance_to_mask(&frame, mask, reach, distance));
        for (int64_t i = 0; i < cells; i++) {
            const int64_t y = i / width;
            double least = reach;
            for (int64_t j = 0, row = 0; j < cells; row = ++j / width)
                if (mask[j])
                    least = fmin(least,
                                 frame_distance_m(&frame, (Vec3){(double)(i % width), (double)y, 0},
                                                  (Vec3){(double)(j % width), (double)row, 0}));
            assert_at_most(fabs(distance[i] - least), least < 20 ? 1e-5 * least + 1e-12 : 0.01);
        }
    }
}

/* Heat that has spread from a point on the unit ball, by its series of Legendre polynomials. */
static double heat(double cosine, double sigma) {
    double sum = 0, before = 0, now = 1;
    for (int l = 0; l * sigma < 6; l++) {
        sum += (2 * l + 1) * exp(-l * (l + 1) * sigma * sigma / 2) * now;
        const double next = ((2 * l + 1) * cosine * now - l * before) / (l + 1);
        before = now, now = next;
    }
    return sum / (4 * PI);
}

enum { ROUND = 160, ROWS = ROUND / 2 };

/* The share of a blurred point that lies elsewhere than heat would. */
static double misplaced(int row, double sigma_cells) {
    const Frame globe = globe_of(ROUND);
    const double cell = PI / ROWS;
    float values[ROWS][ROUND] = {0};
    values[row][3] = (float)(1 / frame_row_breadth(&globe, row));
    assert_succeeds(blur_frame(&globe, values[0], sigma_cells));
    const Vec3 source = sphere_direction_at(&globe, (Vec3){3, row, 0});
    double sum = 0, astray = 0;
    for (int y = 0; y < ROWS; y++) {
        const double breadth = frame_row_breadth(&globe, y);
        for (int x = 0; x < ROUND; x++) {
            const double cosine = vec_dot(source, sphere_direction_at(&globe, (Vec3){x, y, 0}));
            sum += breadth * values[y][x];
            astray += breadth * fabs(values[y][x] - heat(cosine, sigma_cells * cell) * cell * cell);
        }
    }
    assert_at_most(fabs(sum - 1), 3e-3);
    return astray / 2;
}

static void a_blurred_point_spreads_as_heat_does(void **state) {
    const int rows[] = {0, 2, 4, 7, 12, 20, 40, 76};
    for (int sigma = 3; sigma < 30; sigma *= 3)
        for (int i = 0; i < COUNT_OF(rows); i++)
            assert_at_most(misplaced(rows[i], sigma),
                           0.1); /* 0.03 is what boxes cost on a flat map */
}

static void a_blur_keeps_a_level(void **state) {
    const Frame globe = globe_of(ROUND);
    for (int i = 0; i < 8; i++) {
        float values[ROWS * ROUND];
        for (int cell = 0; cell < ROWS * ROUND; cell++)
            values[cell] = 1;
        assert_succeeds(blur_frame(&globe, values, 0.4 * i * i * i));
        for (int cell = 0; cell < ROWS * ROUND; cell++)
            assert_at_most(fabsf(values[cell] - 1), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_has_the_flat_covariance_everywhere),
        cmocka_unit_test(noise_has_no_step_at_the_seam_or_a_pole),
        cmocka_unit_test(a_fabric_follows_its_noise_to_the_poles),
        cmocka_unit_test(distance_is_that_of_the_nearest_mark),
        cmocka_unit_test(a_blurred_point_spreads_as_heat_does),
        cmocka_unit_test(a_blur_keeps_a_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
