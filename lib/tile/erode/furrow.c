/* Uneven weathering of slopes that are smooth. Droplets alone would only scratch them: a gully
 * needs a hollow to start in, and tile gives none to a heightmap that did not pass through it. */
#include "base/hash.h"
#include "base/parallel.h"
#include "tile/erode/state.h"
#include "tile/refine/gully.h"

#define WIDEST_CELLS 38.0F
#define FIXED_WEIGHT                                                                               \
    3.0F            /* ground that may not change counts as rough, so furrows fade out near it */
#define SIDES 0.46F /* as a share of the slope that they lie on */
#define MEAN_DEPTH 1.1F /* in amplitudes of the widest, so that spurs stay near the old surface */

enum { STREAM_FURROWS = 0xf0770, BAND_ROWS = 64, NEAR_STEP = 4, FAR_STEP = 16 };
_Static_assert(ERODE_FURROW_REACH == 2 * (NEAR_STEP + FAR_STEP - 1), "the reach of both blurs");

typedef enum { BLUR, LOWEST } Filter;

SIMD_KERNEL(filter_row, (Filter filter, const float *in, int64_t step, int64_t count, float *out),
            (filter, in, step, count, out)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        out[i] = filter == LOWEST ? min_f(min_f(in[i - step], in[i + step]), in[i])
                                  : 0.25F * (in[i - step] + in[i + step]) + 0.5F * in[i];
}

/* Reaches 2 `widest` - 1, by three taps at steps that double. */
static void filter_plane(Filter filter, float *plane, float *scratch, int64_t width, CoreBox box,
                         int64_t widest) {
    for (int64_t step = 1; step <= widest; step *= 2) {
        const CoreBox part = core_grown(box, 2 * (widest - step));
        PARALLEL_FOR(y, part.top - step, part.top + part.height + step, box.width * box.height)
            filter_row(filter, plane + y * width + part.left, step, part.width,
                       scratch + y * width + part.left);
        PARALLEL_FOR(y, part.top, part.top + part.height, box.width * box.height)
            filter_row(filter, scratch + y * width + part.left, step * width, part.width,
                       plane + y * width + part.left);
    }
}

typedef struct {
    float *east, *south, *steepness; /* the slope's parts and its size */
    float *smoothness;               /* which the furrows' depth replaces */
} Slopes;

static void measure_slopes(const ErodeState *state, const ErodeInput *input, CoreBox box,
                           Slopes slopes) {
    const float scale = 0.5F / (float)state->frame.cell_m;
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t x = box.left; x < box.left + box.width; x += STRIP_WIDTH) {
            const int32_t count = (int32_t)min_i64(STRIP_WIDTH, box.left + box.width - x);
            float rows[3][STRIP_WIDTH + 2];
            for (int k = 0; k < 3; k++)
                erode_read_heights(state, input, x - 1, y + k - 1, count + 2, rows[k]);
            for (int64_t i = 0, at = y * state->frame.width + x; i < count; i++) {
                const float gx = (rows[1][i + 2] - rows[1][i]) * scale;
                const float gy = (rows[2][i + 1] - rows[0][i + 1]) * scale;
                const float size = sqrtf(gx * gx + gy * gy);
                slopes.east[at + i] = size < 1e6F ? gx : 0;
                slopes.south[at + i] = size < 1e6F ? gy : 0;
                slopes.steepness[at + i] = size < 1e6F ? size : 0;
            }
        }
}

/* Ground that has its own gullies slopes every way, so its mean slope falls short of its steepness.
 */
static void measure_smoothness(const ErodeState *state, CoreBox box, Slopes slopes) {
    const int64_t width = state->frame.width;
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t i = y * width + box.left; i < y * width + box.left + box.width; i++)
            slopes.smoothness[i] =
                (sqrtf(slopes.east[i] * slopes.east[i] + slopes.south[i] * slopes.south[i]) +
                 0.01F) /
                    (slopes.steepness[i] + 0.01F) -
                FIXED_WEIGHT * (float)(255 - state->give[i]) / 255;
}

static float sides_for(float slope) {
    return SIDES * min_f(slope, 0.9F) * ease_between(0.02F, 0.3F, slope);
}

static void furrow_row(const ErodeState *state, const Gullies *gullies, Slopes slopes,
                       int64_t row) {
    float sides[STRIP_WIDTH], relief_m[STRIP_WIDTH];
    const float depth_m = MEAN_DEPTH * WIDEST_CELLS / 4 * (float)state->frame.cell_m;
    for (int32_t i = 0; i < gullies->count; i++) {
        const float slope =
            sqrtf(slopes.east[i] * slopes.east[i] + slopes.south[i] * slopes.south[i]);
        const float amount =
            (float)state->options->gullies * ease_between(0.72F, 0.93F, slopes.smoothness[i]);
        sides[i] = amount * sides_for(slope);
        /* By the steepness of the whole neighbourhood, or a valley's floor would be left as a dam.
         */
        relief_m[i] = -depth_m * amount * sides_for(slopes.steepness[i]);
    }
    gullies_add(gullies, row, &(GullyRow){relief_m, slopes.east, slopes.south, sides});
    for (int32_t i = 0; i < gullies->count; i++)
        slopes.smoothness[i] = max_f(-relief_m[i], 0);
}

/* No furrow goes down to the low ground near it, or a hill would stand in a moat. */
static void keep_above_foot(const ErodeState *state, const ErodeInput *input, CoreBox box,
                            Slopes slopes) {
    const int64_t width = state->frame.width;
    const CoreBox around = core_grown(box, 2 * FAR_STEP - 1);
    float *height_m = slopes.east, *lowest_m = slopes.south, *depth_m = slopes.smoothness;
    PARALLEL_FOR(y, around.top, around.top + around.height, box.width * box.height) {
        const int64_t first = y * width + around.left;
        erode_read_heights(state, input, around.left, y, (int32_t)around.width, height_m + first);
        for (int64_t i = first; i < first + around.width; i++)
            lowest_m[i] = isnan(height_m[i]) ? INFINITY : height_m[i];
    }
    filter_plane(LOWEST, lowest_m, slopes.steepness, width, box, FAR_STEP);
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t i = y * width + box.left; i < y * width + box.left + box.width; i++) {
            const float room_m = tamed(0.8F * (height_m[i] - lowest_m[i]));
            depth_m[i] *= room_m / sqrtf(room_m * room_m + depth_m[i] * depth_m[i] + 1e-12F);
        }
}

void erode_furrow(ErodeState *state, const ErodeInput *input, CoreBox box) {
    const Frame *frame = &state->frame;
    const Slopes slopes = {(float *)state->height, (float *)state->loose, (float *)state->wetted,
                           (float *)state->spare};
    float *scratch = (float *)state->dropped;
    const CoreBox around = core_grown(box, 2 * FAR_STEP - 1);
    measure_slopes(state, input, core_grown(box, ERODE_FURROW_REACH), slopes);
    filter_plane(BLUR, slopes.east, scratch, frame->width, around, NEAR_STEP);
    filter_plane(BLUR, slopes.south, scratch, frame->width, around, NEAR_STEP);
    filter_plane(BLUR, slopes.steepness, scratch, frame->width, around, NEAR_STEP);
    measure_smoothness(state, around, slopes);
    filter_plane(BLUR, slopes.smoothness, scratch, frame->width, box, FAR_STEP);
    filter_plane(BLUR, slopes.steepness, scratch, frame->width, box, FAR_STEP);
    PARALLEL_JOBS(box.width * box.height)
    for (int64_t top = box.top; top < box.top + box.height; top += BAND_ROWS)
        for (int64_t x = box.left; x < box.left + box.width;) {
            const Strip strip = strip_until(frame, x, box.left + box.width);
            Gullies gullies;
            gullies_begin(&gullies, frame, strip, WIDEST_CELLS * frame->cell_m,
                          hash_stream((uint64_t)state->options->seed, STREAM_FURROWS));
            for (int64_t y = top; y < min_i64(top + BAND_ROWS, box.top + box.height); y++) {
                const int64_t at = y * frame->width + x;
                furrow_row(state, &gullies,
                           (Slopes){slopes.east + at, slopes.south + at, slopes.steepness + at,
                                    slopes.smoothness + at},
                           frame->row + y);
            }
            x += strip.count;
        }
    keep_above_foot(state, input, box, slopes);
}
