/* Where rock is bare, hard beds stand out as bands of cliffs, and steep faces shatter. */
#include "base/parallel.h"
#include "tile/erode/state.h"
#include "tile/refine/strata.h"

#define LEDGE_DEPTH 0.5F /* the most that a soft bed wears back, as a share of its cycle */
#define SCREE_SHARE 0.4F /* of that, the part that is too coarse to wash away */
#define SHATTER_M 0.7F
#define OUTCROP_M 420.0
#define BUTTRESS_M 70.0
#define JOINT_M 13.0

enum { STREAM_OUTCROPS = 0xe70d0, OUTCROPS = 0, BUTTRESSES, JOINTS, NOISES };

typedef struct {
    uint8_t bare[STRIP_WIDTH];
    float strata_m[STRIP_WIDTH], tilt_m[3][STRIP_WIDTH + 2], fold_m[STRIP_WIDTH];
    float noise[NOISES][STRIP_WIDTH];
} Rock;

SIMD_KERNEL(wear_beds,
            (const ErodeState *state, Strata strata, const Rock *rock, int64_t first,
             int32_t count),
            (state, strata, rock, first, count)) {
    const float cell_m = (float)state->frame.cell_m, ledges = (float)state->options->ledges;
    const float *here = state->bed_m + first;
    const float *north = here - state->frame.width, *south = here + state->frame.width;
    float *next_m = (float *)state->spare[0] + first, *loose_m = state->loose_m + first;
    const uint8_t *give = state->give + first;
    uint8_t *hardness = state->hardness + first;
    float rise_m[STRIP_WIDTH], within[STRIP_WIDTH], thickness_m[STRIP_WIDTH], strength[STRIP_WIDTH],
        facing[STRIP_WIDTH];
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        /* To each side, since a central difference is 0 on a crest and would leave a fin there. */
        const float w = here[i - 1] - here[i], e = here[i + 1] - here[i];
        const float n = north[i] - here[i], s = south[i] - here[i];
        rise_m[i] = tamed(sqrtf(0.5F * (w * w + e * e + n * n + s * s)));
        /* Where beds dip more steeply than the slope, a ledge would face uphill over a pit. */
        const float east = 0.5F * (e - w), down = 0.5F * (s - n);
        const float tilt_east = 0.5F * (rock->tilt_m[1][i + 2] - rock->tilt_m[1][i]);
        const float tilt_down = 0.5F * (rock->tilt_m[2][i + 1] - rock->tilt_m[0][i + 1]);
        const float crossing =
            tamed(1 + (east * tilt_east + down * tilt_down) / (east * east + down * down + 1e-6F));
        facing[i] = ease_between(0.1F, 0.6F, crossing) / max_f(crossing, 1);
        Strata own = strata;
        own.cycle_m = rock->strata_m[i] > 0 ? max_f(rock->strata_m[i], 0.1F) : strata.cycle_m;
        /* Folding the noise at 0 gives the brink sharp corners between its bays. */
        const float joints =
            0.07F * fabsf(rock->noise[BUTTRESSES][i]) + 0.015F * fabsf(rock->noise[JOINTS][i]);
        const Bed bed = strata_bed(&own, here[i] + rock->fold_m[i] + rock->tilt_m[1][i + 1] -
                                             joints * min_f(own.cycle_m, 30));
        within[i] = bed.within;
        thickness_m[i] = bed.thickness_m;
        strength[i] = bed.strength;
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float free = (float)give[i] * (1.0F / 255), hard = (float)hardness[i] * (1.0F / 255);
        const float bare = (float)rock->bare[i] * (1.0F / 255), slope = rise_m[i] / cell_m;
        /* A face under two cells wide would be drawn in stairs. */
        const float cap = clamp_f(1.6F * rise_m[i] / thickness_m[i], 0.4F * STRATA_CAP_SHARE, 0.9F);
        /* The strongest beds show first, and nearly all of a bedding that the author chose. */
        const bool bedded = rock->strata_m[i] > 0;
        const float crop = ease_between(0.85F, 1.1F,
                                        strength[i] + 0.12F * rock->noise[OUTCROPS][i] +
                                            0.3F * bare + (bedded ? 0.7F : 0)) *
                           ease_between(0.08F, 0.4F, bedded ? 3.5F * bare : bare) *
                           ease_between(0.15F, 0.7F, hard) * (1 - ease_between(0.15F, 0.4F, cap));
        const float below = within[i] / (1 - cap), above = (1 - within[i]) / cap;
        const float notch = clamp_f(min_f(below * (0.4F + 0.6F * below), above), 0, 1);
        const float ledge_m =
            free * min_f(ledges * crop, 1.3F) * LEDGE_DEPTH * thickness_m[i] * notch * facing[i];
        const float shattered_m =
            free * SHATTER_M * bare * ease_between(0.8F, 1.8F, slope) * min_f(cell_m, 1);
        const float face = ease_between(0.92F, 1.02F, below);
        next_m[i] = here[i] - ledge_m - shattered_m;
        loose_m[i] += SCREE_SHARE * ledge_m + shattered_m;
        hardness[i] = byte_of_share(lerp_f(0.6F * hard, lerp_f(0.3F * hard, 1, face), crop));
    }
}

static bool any_bare(const Rock *rock, int32_t count) {
    int any = 0;
    for (int32_t i = 0; i < count; i++)
        any |= rock->bare[i];
    return any;
}

void erode_weather(ErodeState *state, CoreBox box, const uint8_t *bare) {
    const Frame *frame = &state->frame;
    const ErodeInput *input = state->input;
    const Strata strata = strata_make(frame, state->options->seed, state->options->strata_m);
    const double wavelengths_m[NOISES] = {OUTCROP_M, BUTTRESS_M, JOINT_M};
    Noise noises[NOISES];
    for (uint32_t k = 0; k < NOISES; k++)
        noises[k] = noise_make(frame, fmax(wavelengths_m[k] / frame->cell_m, 5),
                               hash_stream((uint64_t)state->options->seed, STREAM_OUTCROPS + k));
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t x = box.left; x < box.left + box.width;) {
            const Strip strip = strip_until(frame, x, box.left + box.width);
            Rock rock = {.bare = {0}};
            if (bare)
                memcpy(rock.bare, bare + y * frame->width + x, (size_t)strip.count);
            else
                erode_read_layer(state, input->bare, 1, x, y, strip.count, rock.bare);
            if (any_bare(&rock, strip.count)) { /* elsewhere these make no difference */
                erode_read_layer(state, input->strata_m, sizeof(float), x, y, strip.count,
                                 rock.strata_m);
                for (int k = 0; k < 3 && input->tilt_m; k++)
                    erode_read_layer(state, input->tilt_m, sizeof(float), x - 1, y + k - 1,
                                     strip.count + 2, rock.tilt_m[k]);
                strata_fold_row(&strata, frame, x, y, strip.count, rock.fold_m);
                for (int k = 0; k < NOISES; k++)
                    (k == OUTCROPS ? strip_add_broad_noise : strip_add_noise)(
                        &noises[k], strip, frame->row + y, 1, rock.noise[k]);
            }
            wear_beds(state, strata, &rock, y * frame->width + x, strip.count);
            x += strip.count;
        }
    float *const old = state->bed_m;
    state->bed_m = state->spare[0];
    state->spare[0] = old;
}
