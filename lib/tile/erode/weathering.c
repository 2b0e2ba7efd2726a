/* The first step of erosion: the ground in whole units, with ledges where hard beds crop out. */
#include "base/parallel.h"
#include "tile/erode/state.h"
#include "tile/refine/strata.h"

#define LEDGE_DEPTH 0.34F /* the most that a soft bed wears back, as a share of its cycle */
#define SCREE_SHARE                                                                                \
    0.45F /* of what falls from a ledge, the part that is too coarse to wash away                  \
           */
#define DEEPEST_CELLS 256.0F
#define OUTCROP_M 170.0
#define JOINT_M 21.0

enum { STREAM_OUTCROPS = 0xe70d0, STREAM_JOINTS, PADDED = STRIP_WIDTH + 2 };

typedef struct {
    float height_m[3][PADDED];
    float fold_m[STRIP_WIDTH], outcrop[STRIP_WIDTH];
    uint32_t grains[STRIP_WIDTH];
} Rows;

SIMD_KERNEL(wear_beds,
            (const ErodeState *state, Strata strata, Rows *rows, int64_t first, int32_t count),
            (state, strata, rows, first, count)) {
    const float cell_m = (float)state->frame.cell_m, ledges = (float)state->options->ledges;
    const float *north = rows->height_m[0] + 1, *here = rows->height_m[1] + 1;
    const float *south = rows->height_m[2] + 1;
    uint32_t *height = state->height + first, *loose = state->loose + first;
    uint8_t *give = state->give + first, *hardness = state->hardness + first;
    const float *furrow_m = (const float *)state->spare + first;
    float rise_m[STRIP_WIDTH], rock[STRIP_WIDTH], free[STRIP_WIDTH], worn[STRIP_WIDTH];
    float scree[STRIP_WIDTH], within[STRIP_WIDTH], thickness_m[STRIP_WIDTH];
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float around = north[i - 1] + north[i] + north[i + 1] + here[i - 1] + here[i] +
                             here[i + 1] + south[i - 1] + south[i] + south[i + 1];
        /* To each side, since a central difference is 0 on a crest and would leave a fin there. */
        const float w = here[i - 1] - here[i], e = here[i + 1] - here[i];
        const float n = north[i] - here[i], s = south[i] - here[i];
        const float given = (float)give[i] * (1.0F / 255);
        rise_m[i] = tamed(sqrtf(0.5F * (w * w + e * e + n * n + s * s)));
        free[i] = fabsf(around) < 1e30F ? given : 0; /* 0 beside a hole */
        rock[i] = (float)hardness[i] * (1.0F / 255);
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const Bed bed = strata_bed(&strata, here[i] - furrow_m[i] + rows->fold_m[i]);
        within[i] = bed.within;
        thickness_m[i] = bed.thickness_m;
        rows->outcrop[i] += bed.strength;
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        /* A face under two cells wide would be drawn in stairs. */
        const float cap = clamp_f(1.8F * rise_m[i] / thickness_m[i], 0.8F * STRATA_CAP_SHARE, 0.9F);
        const float crop = ease_between(0.5F, 0.95F, rows->outcrop[i]) *
                           ease_between(0.3F, 0.75F, rise_m[i] / cell_m) *
                           ease_between(0.15F, 0.8F, rock[i]) *
                           (1 - ease_between(0.35F, 0.6F, cap));
        const float below = within[i] / (1 - cap), above = (1 - within[i]) / cap;
        const float notch = clamp_f(min_f(below * (0.55F + 0.45F * below), above), 0, 1);
        const float ledge_m = min_f(ledges * crop, 1.4F) * LEDGE_DEPTH * thickness_m[i] * notch;
        const float face = ease_between(0.92F, 1.02F, below);
        const float scale = free[i] * UNITS_PER_CELL / cell_m;
        worn[i] = min_f((ledge_m + furrow_m[i]) * scale, DEEPEST_CELLS * UNITS_PER_CELL);
        scree[i] = min_f(ledge_m * scale * SCREE_SHARE * (1 - face) * min_f(below, 1), worn[i]);
        rock[i] = lerp_f(0.6F * rock[i], lerp_f(0.3F * rock[i], 1, face), crop);
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        loose[i] = (uint32_t)(int32_t)scree[i];
        rows->grains[i] = (uint32_t)(int32_t)(worn[i] - scree[i]) / GRAIN_UNITS;
        height[i] = units_of_height(here[i], cell_m) - rows->grains[i] * GRAIN_UNITS;
        give[i] = (uint8_t)(int32_t)(free[i] * 255 + 0.5F);
        hardness[i] = (uint8_t)(int32_t)(rock[i] * 255 + 0.5F);
    }
}

void erode_wash(const ErodeState *state, int64_t x, int64_t y, int64_t count,
                const uint32_t *grains) {
    Puddle *puddles = state->puddles + erode_plot_row(state, y) * state->plot_columns;
    const int32_t *plots = state->plot_of_column + x;
    for (int64_t i = 0; i < count; i++)
        puddles[plots[i]].grains += grains[i];
}

void erode_weather(ErodeState *state, const ErodeInput *input, CoreBox box) {
    const Frame *frame = &state->frame;
    const uint64_t seed = (uint64_t)state->options->seed;
    const Strata strata = strata_make(frame, state->options->seed, state->options->strata_m);
    const Noise outcrops =
        noise_make(frame, OUTCROP_M / frame->cell_m, hash_stream(seed, STREAM_OUTCROPS));
    const Noise joints =
        noise_make(frame, JOINT_M / frame->cell_m, hash_stream(seed, STREAM_JOINTS));
    const int64_t right = box.left + box.width;
    PARALLEL_FOR(plot_row, 0, state->plot_rows, box.width * box.height) {
        const int64_t top = 2 * plot_row - (frame->row & 1);
        for (int64_t y = max_i64(top, box.top); y < min_i64(top + 2, box.top + box.height); y++)
            for (int64_t x = box.left; x < right;) {
                const Strip strip = strip_until(frame, x, right);
                Rows rows;
                for (int k = 0; k < 3; k++)
                    erode_read_heights(state, input, x - 1, y + k - 1, strip.count + 2,
                                       rows.height_m[k]);

                strata_fold_row(&strata, frame, x, y, strip.count, rows.fold_m);
                memset(rows.outcrop, 0, sizeof rows.outcrop);
                strip_add_broad_noise(&outcrops, strip, frame->row + y, 0.3F, rows.outcrop);
                strip_add_noise(&joints, strip, frame->row + y, 0.035F * strata.cycle_m,
                                rows.fold_m);
                wear_beds(state, strata, &rows, y * frame->width + x, strip.count);
                erode_wash(state, x, y, strip.count, rows.grains);
                x += strip.count;
            }
    }
}
