/* lib/base against libm, zlib and the C library. */
#include <stdlib.h>
#include <zlib.h>

#include "base/checksum.h"
#include "base/hash.h"
#include "base/numeric.h"
#include "base/text.h"
#include "support/check.h"

enum { TRIALS = 50000 };

static double between(int trial, double low, double high) {
    return low + (high - low) * (hash_at(1, trial, 0) + hash_unit(hash_at(2, trial, 0))) * 0x1p-32;
}

static double worst_of(double worst, double error) {
    return isnan(error) || fabs(error) > worst ? fabs(error) : worst;
}

static void portable_functions_match_libm(void **state) {
    double relative = 0, absolute = 0, large = 0;
    for (int i = 0; i < TRIALS; i++) {
        const double x = between(i, -20, 20), wide = between(i, -700, 700), size = exp(wide);
        relative = worst_of(relative, portable_exp(x) / exp(x) - 1);
        relative = worst_of(relative, portable_log(size) / log(size) - 1);
        relative = worst_of(relative, portable_log(1 + x / 21) / log(1 + x / 21) - 1);
        relative = worst_of(relative, portable_atan(x * x * x) / atan(x * x * x) - 1);
        absolute = worst_of(absolute, portable_sin(x) - sin(x));
        absolute = worst_of(absolute, portable_cos(x) - cos(x));
        large = worst_of(large, portable_exp(wide) / size - 1);
        large = worst_of(large, portable_pow(fabs(wide), x) / pow(fabs(wide), x) - 1);
    }
    assert_at_most(relative, 1e-14);
    assert_at_most(absolute, 1e-14);
    assert_at_most(large, 2e-13);
}

static void assert_alike(double ours, double theirs) {
    if (isnan(theirs) ? !isnan(ours) : ours != theirs && !(fabs(ours / theirs - 1) < 1e-13))
        fail_msg("%g should be %g", ours, theirs);
}

static void portable_functions_match_libm_at_the_ends(void **state) {
    static const double ends[] = {0, 1, -1, 1e-310, 1e300, -1e300, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < COUNT_OF(ends); i++) {
        assert_alike(portable_exp(ends[i]), exp(ends[i]));
        assert_alike(portable_log(ends[i]), log(ends[i]));
        assert_alike(portable_atan(ends[i]), atan(ends[i]));
        assert_alike(portable_pow(ends[i], 3), pow(ends[i], 3));
        assert_alike(portable_pow(fabs(ends[i]), 0.5), pow(fabs(ends[i]), 0.5));
        assert_alike(portable_pow(-1, ends[i] * 2), isfinite(ends[i]) && i != 3 ? 1 : NAN);
        assert_true(isfinite(ends[i]) ? fabs(portable_sin(ends[i])) <= 1
                                      : isnan(portable_sin(ends[i])));
    }
}

static void fast_functions_keep_their_stated_errors(void **state) {
    double of_log = 0, of_exp = 0;
    for (int i = 0; i < TRIALS; i++) {
        const float x = (float)between(i, -100, 100), size = exp2f(x);
        of_log = worst_of(of_log, (fast_log2(size) - log2(size)) / fmax(1, fabsf(x)));
        of_exp = worst_of(of_exp, fast_exp2(x) / exp2(x) - 1);
    }
    assert_at_most(of_log, 2e-7);
    assert_at_most(of_exp, 3e-7);
}

static void checksums_match_zlib_at_any_length_and_alignment(void **state) {
    static uint8_t bytes[5000];
    for (int i = 0; i < COUNT_OF(bytes); i++)
        bytes[i] = (uint8_t)hash_at(3, i, 0);
    for (int length = 0; length < 4900; length += 1 + length / 300)
        assert_int_equal(checksum_of(bytes + length % 17, length),
                         crc32(0, bytes + length % 17, length));
}

static void floats_read_back_from_their_shortest_digits(void **state) {
    for (int i = 0; i < TRIALS; i++) {
        const float value = i % 4 ? (float)(between(i, -1, 1) * pow(10, i % 15 - 6))
                                  : bits_float(hash_at(4, i, 0) & 0xff7fffff);
        const Digits digits = digits_of_float(value);
        double read;
        assert_true(parse_real(digits.text, &read));
        assert_true(read == strtod(digits.text, NULL));
        assert_int_equal(float_bits((float)read), float_bits(value));
        assert_int_equal(float_bits(strtof(digits.text, NULL)), float_bits(value));
    }
    assert_string_equal(digits_of_float(0.1F).text, "0.1");
    assert_string_equal(digits_of_float(-0.0F).text, "-0");
    assert_string_equal(digits_of_float(-1200).text, "-1200");
    assert_string_equal(digits_of_float(0.00025F).text, "0.00025");
}

static void only_whole_decimal_numbers_parse(void **state) {
    static const char *const bad[] = {"",   "-",   ".",   "1.2.3", "1 ", " 1",
                                      "1e", "0x1", "inf", "1e999", "--1"};
    double value;
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_real(bad[i], &value));
    assert_true(parse_real("123456789012345.5", &value) && value == 123456789012345.5);
    assert_true(parse_real("-.5", &value) && value == -0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(portable_functions_match_libm),
        cmocka_unit_test(portable_functions_match_libm_at_the_ends),
        cmocka_unit_test(fast_functions_keep_their_stated_errors),
        cmocka_unit_test(checksums_match_zlib_at_any_length_and_alignment),
        cmocka_unit_test(floats_read_back_from_their_shortest_digits),
        cmocka_unit_test(only_whole_decimal_numbers_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
