#include "formats/raw.h"

#include "base/numeric.h"
#include "base/parallel.h"

enum { ROWS_JUDGED = 64 };

SIMD_INLINE uint64_t word_of(RawType type, int bytes, const void *samples, int64_t i) {
    uint64_t word = 0;
    memcpy(&word, (const char *)samples + i * bytes, (size_t)bytes);
    return type.is_big_endian ? __builtin_bswap64(word) >> (64 - 8 * bytes) : word;
}

/* A half's exponent and fraction, set in a float's places, are 2^112 too small. */
static float half_value(uint32_t half) {
    const uint32_t sign = half >> 15 << 31, rest = (half & 0x7fff) << 13;
    return rest >= 0x0f800000 ? bits_float(sign | 0x7f800000 | rest)
                              : bits_float(sign | rest) * 0x1p112F;
}

SIMD_INLINE float value_of(RawType type, int bytes, uint64_t word) {
    if (type.kind == 'u')
        return (float)word;
    if (type.kind == 'i')
        return (float)((int64_t)(word << (64 - 8 * bytes)) >> (64 - 8 * bytes));
    double wide;
    memcpy(&wide, &word, sizeof wide);
    return bytes == 8   ? (float)wide
           : bytes == 4 ? bits_float((uint32_t)word)
                        : half_value((uint32_t)word);
}

void raw_decode(RawType type, const void *samples, int64_t count, float *values) {
    if (samples == values && type.kind == 'f' && !type.is_big_endian)
        return;
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        values[i] = type.bytes == 2   ? value_of(type, 2, word_of(type, 2, samples, i))
                    : type.bytes == 4 ? value_of(type, 4, word_of(type, 4, samples, i))
                    : type.bytes == 8 ? value_of(type, 8, word_of(type, 8, samples, i))
                                      : value_of(type, 1, word_of(type, 1, samples, i));
}

/* Floats go by their rank, so that no wild one outweighs the rest. */
static double level_of(RawType type, const void *samples, int64_t i) {
    const float value = value_of(type, type.bytes, word_of(type, type.bytes, samples, i));
    return type.kind == 'f' ? (double)float_rank(value) : value;
}

double raw_roughness(RawType type, const void *samples, int64_t width, int64_t height) {
    const int64_t stride = ceil_div(height, ROWS_JUDGED);
    double sum = 0, spread = 0, steps = 0;
    for (int64_t y = 0; y < height; y += stride)
        for (int64_t i = y * width; i < (y + 1) * width; i++)
            sum += level_of(type, samples, i);
    const double mean = sum / (double)(ceil_div(height, stride) * width);
    for (int64_t y = 0; y < height; y += stride)
        for (int64_t i = y * width + 1; i < (y + 1) * width; i++) {
            spread += fabs(level_of(type, samples, i) - mean);
            steps += fabs(level_of(type, samples, i) - level_of(type, samples, i - 1));
        }
    return spread > 0 ? steps / spread : NAN;
}
