#include "mosaic/mix.h"

#include "base/numeric.h"

const char *const MIX_LAYERS[2 * MIX_SLOTS] = {"material0", "material1", "material2", "material3",
                                               "weight0",   "weight1",   "weight2",   "weight3"};

enum { BATCH = 64 };

/* A key holds a size above the complement of a material, so it sorts as a Mix does. */
SIMD_INLINE void insert(int32_t top[MIX_SLOTS], int32_t key) {
    UNROLLED
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        const int32_t larger = key > top[slot] ? key : top[slot];
        key = key > top[slot] ? top[slot] : key;
        top[slot] = larger;
    }
}

/* It keeps 16 bits of the share. */
SIMD_INLINE int32_t key_of_share(float share, uint8_t material) {
    return share > 1e-20F ? (int32_t)(float_bits(share) & ~0xffU) | (0xff - material) : 0;
}

/* From the keys of four shares to those of four weights. */
SIMD_INLINE void apportion(const int32_t shares[MIX_SLOTS], int32_t keys[MIX_SLOTS]) {
    float rest[MIX_SLOTS], sum = 0;
    int32_t top[MIX_SLOTS], whole[MIX_SLOTS], left = MIX_TOTAL;
    UNROLLED
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        top[slot] = !slot && !shares[0] ? key_of_share(1, 0) : shares[slot];
        sum += rest[slot] = bits_float((uint32_t)top[slot] & ~0xffU);
        keys[slot] = 0;
    }
    UNROLLED
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        rest[slot] *= MIX_TOTAL / sum;
        left -= whole[slot] = (int32_t)rest[slot];
        rest[slot] -= (float)whole[slot];
    }
    UNROLLED
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        int32_t ahead = 0;
        UNROLLED
        for (int other = 0; other < MIX_SLOTS; other++)
            ahead += other < slot ? rest[other] >= rest[slot] : rest[other] > rest[slot];
        insert(keys, (whole[slot] + (ahead < left)) << 8 | (top[slot] & 0xff));
    }
    UNROLLED
    for (int slot = 1; slot < MIX_SLOTS; slot++)
        keys[slot] = keys[slot] >> 8 ? keys[slot] : keys[0] & 0xff;
}

Mix mix_of_shares(const uint8_t *materials, const float *shares, int count) {
    int32_t top[MIX_SLOTS] = {0}, keys[MIX_SLOTS];
    for (int i = 0; i < count; i++)
        insert(top, key_of_share(shares[i], materials[i]));
    apportion(top, keys);
    Mix mix;
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        mix.material[slot] = (uint8_t)~keys[slot];
        mix.weight[slot] = (uint8_t)(keys[slot] >> 8);
    }
    return mix;
}

SIMD_KERNEL(mix_batch,
            (const uint8_t *materials, const float *shares, int64_t stride, int rows, int64_t count,
             int32_t (*top)[BATCH]),
            (materials, shares, stride, rows, count, top)) {
    for (int row = 0; row < rows; row++) {
        const uint8_t material = materials[row];
        SIMD_LOOP
        for (int64_t x = 0; x < count; x++) {
            int32_t keys[MIX_SLOTS] = {top[0][x], top[1][x], top[2][x], top[3][x]};
            insert(keys, key_of_share(shares[row * stride + x], material));
            UNROLLED
            for (int slot = 0; slot < MIX_SLOTS; slot++)
                top[slot][x] = keys[slot];
        }
    }
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        int32_t keys[MIX_SLOTS];
        apportion((int32_t[]){top[0][x], top[1][x], top[2][x], top[3][x]}, keys);
        UNROLLED
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            top[slot][x] = keys[slot];
    }
}

void mix_of_rows(const uint8_t *materials, const float *shares, int64_t stride, int rows,
                 int64_t count, uint8_t *const layers[2 * MIX_SLOTS]) {
    for (int64_t first = 0; first < count; first += BATCH) {
        const int64_t batch = min_i64(BATCH, count - first);
        int32_t keys[MIX_SLOTS][BATCH] = {{0}};
        mix_batch(materials, shares + first, stride, rows, batch, keys);
        for (int slot = 0; slot < MIX_SLOTS; slot++) {
            uint8_t *material = layers[slot] + first, *weight = layers[MIX_SLOTS + slot] + first;
            SIMD_LOOP
            for (int64_t x = 0; x < batch; x++) {
                material[x] = (uint8_t)~keys[slot][x];
                weight[x] = (uint8_t)(keys[slot][x] >> 8);
            }
        }
    }
}

Mix mix_blend(const Mix mixes[4], const double factors[4]) {
    uint8_t materials[4 * MIX_SLOTS];
    float shares[4 * MIX_SLOTS];
    int count = 0;
    for (int corner = 0; corner < 4; corner++)
        for (int slot = 0; slot < MIX_SLOTS && mixes[corner].weight[slot]; slot++) {
            int at = 0;
            while (at < count && materials[at] != mixes[corner].material[slot])
                at++;
            if (at == count) {
                materials[count] = mixes[corner].material[slot];
                shares[count++] = 0;
            }
            shares[at] += (float)(factors[corner] * mixes[corner].weight[slot]);
        }
    return mix_of_shares(materials, shares, count);
}
