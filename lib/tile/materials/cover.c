#include "tile/materials/cover.h"

#include "base/numeric.h"
#include "mosaic/mix.h"

SIMD_INLINE void apply_range(const CoverTest *test, const SitePiece *piece, float *cover) {
    const int64_t count = piece->count;
    const float *values = piece->values[test->fields[0]];
    float sum[SITE_PIECE];
    for (int term = 1; term < test->field_count; term++, values = sum) {
        const float *more = piece->values[test->fields[term]], factor = test->factors[term];
        SIMD_LOOP
        for (int64_t x = 0; x < count; x++)
            sum[x] = values[x] + factor * more[x];
    }
    const float low = test->min, high = test->max, per_unit = 1 / max_f(test->falloff, 1e-30F);
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        /* No data fails the last comparison, and so the test. */
        const float outside = max_f(low - values[x], values[x] - high);
        const float t = max_f(1 - max_f(0, outside) * per_unit, 0);
        cover[x] *= SMOOTHSTEP(t);
    }
}

SIMD_INLINE bool admits(const CoverTest *test, float value) {
    return test->admitted[(int32_t)clamp_f(value, 0, 255)];
}

SIMD_KERNEL(apply, (const CoverTest *test, const SitePiece *piece, float *cover, bool *any),
            (test, piece, cover, any)) {
    const int64_t count = piece->count;
    if (test->kind == TEST_RANGE)
        apply_range(test, piece, cover);
    else if (test->kind == TEST_LABELS)
        for (int64_t x = 0; x < count; x++)
            cover[x] *= admits(test, piece->values[test->fields[0]][x]);
    else
        for (int64_t x = 0; x < count; x++) {
            float weight = 0;
            for (int slot = 0; slot < MIX_SLOTS; slot++)
                weight += admits(test, piece->values[test->fields[slot]][x]) *
                          piece->values[test->fields[MIX_SLOTS + slot]][x];
            cover[x] *= weight / MIX_TOTAL;
        }
    uint32_t bits = 0;
    for (int64_t x = 0; x < count; x++)
        bits |= float_bits(cover[x]);
    *any = bits << 1;
}

bool cover_piece(const CoverRule *rule, const SitePiece *piece, float *cover) {
    bool any = rule->strength > 0;
    for (int64_t x = 0; any && x < piece->count; x++)
        cover[x] = rule->strength;
    for (int i = 0; any && i < rule->test_count; i++)
        apply(&rule->tests[i], piece, cover, &any);
    return any;
}
