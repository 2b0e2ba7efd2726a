#include "mosaic/mix.h"

#include "base/numeric.h"

const char *const MIX_LAYERS[2 * MIX_SLOTS] = {"material0", "material1", "material2", "material3",
                                               "weight0",   "weight1",   "weight2",   "weight3"};

/* Keeps the largest keys, in falling order. */
static inline void insert(uint64_t top[MIX_SLOTS], uint64_t key) {
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        const uint64_t larger = key > top[slot] ? key : top[slot];
        key ^= top[slot] ^ larger;
        top[slot] = larger;
    }
}

static inline uint64_t key_of(uint32_t size, uint8_t material) {
    return (uint64_t)size << 8 | (uint8_t)~material;
}

Mix mix_of_shares(const uint8_t *materials, const float *shares, int count) {
    uint64_t top[MIX_SLOTS] = {0}, ranked[MIX_SLOTS] = {0};
    for (int i = 0; i < count; i++)
        if (shares[i] > 0)
            insert(top, key_of(float_bits(shares[i]), materials[i]));
    if (!top[1]) {
        const uint8_t only = top[0] ? (uint8_t)~top[0] : 0;
        return (Mix){{only, only, only, only}, {MIX_TOTAL}};
    }
    double sum = 0, rest[MIX_SLOTS];
    for (int slot = 0; slot < MIX_SLOTS; slot++)
        sum += rest[slot] = bits_float((uint32_t)(top[slot] >> 8));
    int whole[MIX_SLOTS], left = MIX_TOTAL;
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        rest[slot] *= MIX_TOTAL / sum;
        left -= whole[slot] = (int)rest[slot];
        rest[slot] -= whole[slot];
    }
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        int ahead = 0;
        for (int other = 0; other < MIX_SLOTS; other++)
            ahead += other < slot ? rest[other] >= rest[slot] : rest[other] > rest[slot];
        insert(ranked, key_of((uint32_t)(whole[slot] + (ahead < left)), (uint8_t)~top[slot]));
    }
    Mix mix;
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        mix.weight[slot] = (uint8_t)(ranked[slot] >> 8);
        mix.material[slot] = (uint8_t)~ranked[mix.weight[slot] ? slot : 0];
    }
    return mix;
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
