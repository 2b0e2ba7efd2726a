/* Our deflate, held to zlib's inflate. */
#include "formats/deflate.h"

#include <string.h>
#include <zlib.h>

#include "base/hash.h"
#include "support/check.h"

enum { MOST_BYTES = 300000 };

static uint8_t bytes[MOST_BYTES], back[MOST_BYTES];

static int64_t round_trip(int64_t count) {
    Text packed = {0};
    deflate_stream(bytes, count, &packed);
    uLongf got = sizeof back;
    assert_int_equal(uncompress(back, &got, packed.items, (uLong)packed.count), Z_OK);
    assert_int_equal(got, count);
    assert_true(memcmp(bytes, back, got) == 0);
    const int64_t size = packed.count;
    list_free(&packed);
    return size;
}

static void runs_of_every_length_come_back(void **state) {
    for (int length = 0; length < 800; length++) {
        memset(bytes, 7, 1000);
        round_trip(length);
        memset(bytes + length % 5, 255, (size_t)length);
        round_trip(length + 9);
    }
}

static void any_mixture_of_runs_and_noise_comes_back(void **state) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        const int32_t count = (int32_t)(hash_mix(seed + 1) % MOST_BYTES);
        for (int32_t i = 0; i < count; i++) {
            const uint32_t h = hash_at(seed, i, 0);
            const bool repeats = i && hash_at(seed, i, 1) % (1U << seed % 10);
            /* Counts that halve from symbol to symbol make the deepest trees. */
            bytes[i] =
                repeats ? bytes[i - 1] : (uint8_t)(seed % 20 < 10 ? h : __builtin_clz(h | 1));
        }
        round_trip(count);
    }
}

static void extremes_cost_little(void **state) {
    memset(bytes, 255, sizeof bytes);
    assert_true(round_trip(MOST_BYTES) < MOST_BYTES / 500);
    for (int32_t i = 0; i < MOST_BYTES; i++)
        bytes[i] = (uint8_t)hash_at(1, i, 0);
    assert_true(round_trip(MOST_BYTES) < MOST_BYTES * 1.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length_come_back),
        cmocka_unit_test(any_mixture_of_runs_and_noise_comes_back),
        cmocka_unit_test(extremes_cost_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
