#include "tile/refine/strip.h"

#include "base/parallel.h"

enum { STRIDE = 8, NODES = STRIP_WIDTH / STRIDE + 2 };

/* Noise is for positions east of 0, and a margin may lie west of that. The lead is in lattice
 * cells, so that a place has the same noise at any spacing. */
static double noise_x(const Noise *noise, int64_t column) {
    return (double)column + 0.5 +
           (noise->period == INT32_MAX ? floor(0x1p16 / noise->per_cell) : 0);
}

void strip_add_noise(const Noise *noise, Strip strip, int64_t row, float amplitude, float *values) {
    noise_add_row(noise, noise_x(noise, strip.column), (double)row + 0.5, 1, strip.count, amplitude,
                  values);
}

SIMD_KERNEL(add_between, (const float *nodes, int32_t skip, int32_t count, float *values),
            (nodes, skip, count, values)) {
    static const float along[STRIDE] = {0, 0.125F, 0.25F, 0.375F, 0.5F, 0.625F, 0.75F, 0.875F};
    float line[NODES * STRIDE];
    for (int32_t node = 0; node * STRIDE < skip + count; node++) {
        PRAGMA(omp simd)
        for (int k = 0; k < STRIDE; k++)
            line[node * STRIDE + k] = lerp_f(nodes[node], nodes[node + 1], along[k]);
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        values[i] += line[skip + i];
}

void strip_add_broad_noise(const Noise *noise, Strip strip, int64_t row, float amplitude,
                           float *values) {
    if (noise->per_cell * STRIDE > 0.2) {
        strip_add_noise(noise, strip, row, amplitude, values);
        return;
    }
    const int32_t skip = (int32_t)wrap_i64(strip.column, STRIDE);
    float nodes[NODES] = {0};
    noise_add_row(noise, noise_x(noise, strip.column - skip), (double)row + 0.5, STRIDE,
                  (skip + strip.count - 1) / STRIDE + 2, amplitude, nodes);
    add_between(nodes, skip, strip.count, values);
}

SIMD_KERNEL(store_shares, (const float *shares, int32_t count, uint8_t *bytes),
            (shares, count, bytes)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        bytes[i] = byte_of_share(shares[i]);
}

void strip_store_shares(const float *shares, int32_t count, uint8_t *bytes) {
    store_shares(shares, count, bytes);
}
