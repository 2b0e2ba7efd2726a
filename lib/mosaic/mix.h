/* The materials at one place: at most four, whose weights sum to exactly 255. */
#ifndef GRABEN_MOSAIC_MIX_H
#define GRABEN_MOSAIC_MIX_H

#include <stdint.h>

enum { MIX_SLOTS = 4, MIX_TOTAL = 255 };

/* The heaviest comes first, and the lower index wins a tie. A slot that is not used has weight 0
 * and repeats the first material. A grid holds it as material0..3 and weight0..3, all u8. */
typedef struct {
    uint8_t material[MIX_SLOTS], weight[MIX_SLOTS];
} Mix;

extern const char *const MIX_LAYERS[2 * MIX_SLOTS]; /* in the order of a Mix's bytes */

/* Keeps the four largest of `count` shares, each of a different material, and scales them to 255
 * by largest remainders. With no share above 0 it gives material 0 alone. */
Mix mix_of_shares(const uint8_t *materials, const float *shares, int count);

/* The same for `count` places at once, into the layers that MIX_LAYERS names. Each material has a
 * row of shares, and the rows lie `stride` apart. */
void mix_of_rows(const uint8_t *materials, const float *shares, int64_t stride, int rows,
                 int64_t count, uint8_t *const layers[2 * MIX_SLOTS]);

/* The sum of four mixes, each times its factor. */
Mix mix_blend(const Mix mixes[4], const double factors[4]);

/* One material's weight. */
static inline uint8_t mix_weight(const Mix *mix, int material) {
    for (int slot = 0; slot < MIX_SLOTS; slot++)
        if (mix->material[slot] == material)
            return mix->weight[slot];
    return 0;
}

#endif
