/* Loose ground slides. What one cell of a pair loses the other gains. The pairs are far apart at
 * first, so that debris travels a long way in few sweeps, and they turn, so that cones are round.
 */
#include "base/hash.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "tile/erode/state.h"

/* Shares of a height difference that move in a sweep: in all, which is under a quarter to be
 * stable; and of that, on any slope. */
#define SLIDING 0.24F
#define CREEP 0.08F
#define TURN_DEG 34.38 /* the golden section of a right angle */

#define LOBE_CELLS 60

enum { STREAM_LOBES = 0x7a105, FINEST_SWEEPS = 4, CREEP_STEP = 3, LONGEST_STEP = 10 };

typedef struct {
    int64_t east, south; /* to one neighbour; the other three are at right angles */
} Stride;

SIMD_INLINE float slid_m(float drop_m, float loose_m, float repose_m, float creep) {
    return min_f((SLIDING - creep) * max_f(drop_m - repose_m, 0) + creep * drop_m, 0.25F * loose_m);
}

/* Debris that reaches a stream, standing water or protected ground is gone. */
SIMD_KERNEL(slide_row,
            (const ErodeState *state, int64_t first, int64_t count, Stride stride, float repose_m,
             float creep),
            (state, first, count, stride, repose_m, creep)) {
    const int64_t w = state->frame.width;
    const int64_t a = stride.south * w + stride.east, b = stride.east * w - stride.south;
    const int64_t others[4] = {a, -a, b, -b};
    const float *bed_m = state->bed_m + first, *loose_m = state->loose_m + first;
    const uint8_t *holds = (const uint8_t *)state->spare[1] + first;
    float *next_m = (float *)state->spare[0] + first;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        float sum_m = loose_m[i];
        UNROLLED
        for (int k = 0; k < 4; k++) {
            const int64_t j = i + others[k];
            const float own_m = loose_m[i], other_m = loose_m[j];
            const float rise_m = tamed((bed_m[j] - bed_m[i]) + (other_m - own_m));
            sum_m +=
                copysignf(slid_m(fabsf(rise_m), rise_m > 0 ? other_m : own_m,
                                 repose_m * (float)(holds[i] + holds[j]) * (1.0F / 510), creep),
                          rise_m);
        }
        next_m[i] = ((holds[i] != 0) & (sum_m > 1e-6F)) ? sum_m : 0;
    }
}

/* Marks each sample with the share of the angle of repose at which debris lies there, or 0 for a
 * sink. Where it is finer or wetter it runs further, so an apron has lobes. */
static void mark_holding(const ErodeState *state) {
    const Frame *frame = &state->frame;
    const Noise lobes =
        noise_make(frame, LOBE_CELLS, hash_stream((uint64_t)state->options->seed, STREAM_LOBES));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width;) {
            const Strip strip = strip_until(frame, x, frame->width);
            uint8_t *holds = (uint8_t *)state->spare[1] + y * frame->width + x, inflow[STRIP_WIDTH];
            const uint8_t *give = state->give + y * frame->width + x;
            float share[STRIP_WIDTH] = {0};
            erode_read_layer(state, state->input->inflow, 1, x, y, strip.count, inflow);
            strip_add_noise(&lobes, strip, frame->row + y, 0.3F, share);
            for (int32_t i = 0; i < strip.count; i++)
                share[i] = ((inflow[i] == 0) & (give[i] != 0)) ? max_f(share[i] + 0.8F, 0.35F) : 0;
            strip_store_shares(share, strip.count, holds);
            x += strip.count;
        }
}

SIMD_KERNEL(feather_row, (float *loose_m, const uint8_t *give, int64_t count),
            (loose_m, give, count)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        loose_m[i] *= (float)give[i] / 255;
}

void erode_slide(ErodeState *state, CoreBox box, int64_t reach) {
    const int64_t width = state->frame.width;
    const double repose_m = tan_deg(state->options->repose_deg) * state->frame.cell_m;
    mark_holding(state);
    for (int sweep = 0; reach > 0; sweep++) {
        const double step = clamp_d((double)(reach - FINEST_SWEEPS) / 6.5, 1, LONGEST_STEP);
        Stride stride = {(int64_t)floor(step * cos_deg(TURN_DEG * sweep) + 0.5),
                         (int64_t)floor(step * sin_deg(TURN_DEG * sweep) + 0.5)};
        stride = step < 1.5 ? (Stride){1, reach % 2 == 0} : stride;
        reach -= max_i64(max_i64(stride.east, -stride.east), max_i64(stride.south, -stride.south));
        const double apart = length_of((double)stride.east, (double)stride.south);
        const CoreBox part = core_grown(box, reach);
        PARALLEL_FOR(y, part.top, part.top + part.height, part.width * part.height)
            slide_row(state, y * width + part.left, part.width, stride, (float)(repose_m * apart),
                      step <= CREEP_STEP ? CREEP : 0);
        float *const old = state->loose_m;
        state->loose_m = state->spare[0];
        state->spare[0] = old;
    }
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        feather_row(state->loose_m + y * width + box.left, state->give + y * width + box.left,
                    box.width);
}
