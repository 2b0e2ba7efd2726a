/* The last steps of erosion: the layers of the window. */
#include "base/parallel.h"
#include "tile/detail/relief.h"
#include "tile/erode/state.h"

#define AWASH_M 0.1F /* a spike in the sea is cut down only to this, since it stays land */

enum {
    PADDED = STRIP_WIDTH + 2,
    SHORE_CALM = 128 /* all ground at the waterline is calmer than this */
};

#define SOIL_M 0.9F    /* on ground that tile has not judged */
#define POCKET_M 0.45F /* on the ledges of a crag */
/* Soil thins between these slopes, and then is gone. */
#define SOIL_THINS 0.75F
#define SOIL_ENDS 1.3F

SIMD_KERNEL(add_loose, (const ErodeState *state, int64_t from, int32_t count, float *after_m),
            (state, from, count, after_m)) {
    const float *bed_m = state->bed_m + from, *loose_m = state->loose_m + from;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        after_m[i] = bed_m[i] + loose_m[i];
}

/* Holding every cell between its lowest and its highest neighbour makes no new spike or pit. */
SIMD_KERNEL(mend_row,
            (const ErodeState *state, int64_t from, const float *before_m, float (*after_m)[PADDED],
             int32_t count, float dry_m, Eroded out, int64_t to),
            (state, from, before_m, after_m, count, dry_m, out, to)) {
    const float *north = after_m[0] + 1, *here = after_m[1] + 1, *south = after_m[2] + 1;
    const float *loose_m = state->loose_m + from;
    const uint8_t *give = state->give + from;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float low =
            min_f(min_f(min_f(north[i - 1], north[i]), min_f(north[i + 1], here[i - 1])),
                  min_f(min_f(south[i - 1], south[i]), min_f(south[i + 1], here[i + 1])));
        const float high =
            max_f(max_f(max_f(north[i - 1], north[i]), max_f(north[i + 1], here[i - 1])),
                  max_f(max_f(south[i - 1], south[i]), max_f(south[i + 1], here[i + 1])));
        const bool free = give[i] != 0;
        const float height_m = clamp_f(here[i], low, max_f(high, min_f(here[i], dry_m)));
        const float cover_m = max_f(loose_m[i] + (height_m - here[i]), height_m - before_m[i]);
        out.height_m[to + i] = free ? height_m : before_m[i];
        out.deposit_m[to + i] = free ? max_f(cover_m, 0) : 0;
    }
}

/* A sample that erosion may not touch, and that is a spike or a pit, becomes like the neighbour
 * that is nearest in height: as wet or as dry, and of the same water. */
static void mend_shore(const ErodeInput *input, int64_t x, int64_t y, float (*after_m)[PADDED],
                       int32_t i, const Eroded *out, int64_t to) {
    const float here_m = after_m[1][i + 1];
    const float side = here_m > after_m[1][i] ? 1 : -1;
    int nearest = 0;
    float gap_m = INFINITY;
    for (int n = 0; n < 9; n++) {
        const float step_m = n == 4 ? INFINITY : side * (here_m - after_m[n / 3][i + n % 3]);
        if (!(step_m > 0))
            return;
        nearest = step_m < gap_m ? n : nearest;
        gap_m = min_f(gap_m, step_m);
    }
    const Frame *frame = input->frame;
    const int64_t like = clamp_i64(y + nearest / 3 - 1, 0, frame->height - 1) * frame->width +
                         extend_i64(x + nearest % 3 - 1, frame->width, frame_wraps(frame));
    const float height_m = after_m[nearest / 3][i + nearest % 3];
    out->deposit_m[to] += max_f(height_m - out->height_m[to], 0);
    out->height_m[to] = height_m;
    out->water_m[to] = input->water_m[like];
    out->land[to] = input->land[like];
}

static void mend_shores(const ErodeInput *input, int64_t x, int64_t y, int32_t count,
                        float (*after_m)[PADDED], const Eroded *out) {
    const CoreBox box = input->window;
    const int64_t from = (box.top + y) * input->frame->width + box.left + x, to = y * box.width + x;
    memcpy(out->water_m + to, input->water_m + from, (size_t)count * sizeof *out->water_m);
    memcpy(out->land + to, input->land + from, (size_t)count);
    for (int32_t i = 0; i < count; i++)
        if ((input->calm[from + i] >= SHORE_CALM || input->water_m[from + i] > 0) &&
            !(input->protect && input->protect[from + i] == 255))
            mend_shore(input, box.left + x + i, box.top + y, after_m, i, out, to + i);
}

static void mend_line(const ErodeState *state, int64_t y, const Eroded *result) {
    const ErodeInput *input = state->input;
    const CoreBox box = state->window;
    const int64_t width = state->frame.width, first = (box.top + y) * width + box.left;
    for (int64_t x = 0; x < box.width; x += STRIP_WIDTH) {
        const int32_t count = (int32_t)min_i64(STRIP_WIDTH, box.width - x);
        float before_m[STRIP_WIDTH], after_m[3][PADDED];
        erode_read_heights(state, box.left + x, box.top + y, count, before_m);
        for (int k = 0; k < 3; k++)
            add_loose(state, first + (k - 1) * width + x - 1, count + 2, after_m[k]);
        mend_row(state, first + x, before_m, after_m, count, input->land ? AWASH_M : -INFINITY,
                 *result, y * box.width + x);
        if (input->mends_shores && input->land)
            mend_shores(input, x, y, count, after_m, result);
    }
    memcpy(result->hardness + y * box.width, state->hardness + first, (size_t)box.width);
}

void erode_mend(const ErodeState *state, const Eroded *result) {
    PARALLEL_FOR(y, 0, state->window.height, state->window.width * state->window.height)
        mend_line(state, y, result);
}

/* To 2^-14 m, which is about what a float can tell of a height. The bits below that would be noise,
 * and a third of a lock's size. */
SIMD_INLINE float rounded_depth(float depth_m) {
    return depth_m + 512 - 512;
}

/* The debris that tile laid counts as worn and laid down again, so `deposit` has all loose cover.
 */
SIMD_KERNEL(account_strip,
            (const ErodeState *state, int64_t x, int64_t y, int64_t count, Eroded out),
            (state, x, y, count, out)) {
    const CoreBox box = state->window;
    const int64_t to = y * box.width + x, from = (box.top + y) * state->frame.width + box.left + x;
    float rows[3][PADDED];
    uint8_t mantle[STRIP_WIDTH], debris[STRIP_WIDTH];
    for (int k = 0; k < 3; k++)
        erode_read_heights(state, box.left + x - 1, box.top + y + k - 1, count + 2, rows[k]);
    erode_read_layer(state, state->input->mantle, 1, box.left + x, box.top + y, count, mantle);
    erode_read_layer(state, state->input->debris, 1, box.left + x, box.top + y, count, debris);
    const float usual_m = state->input->mantle ? 0 : SOIL_M,
                scale = 0.5F / (float)state->frame.cell_m;
    const uint8_t *give = state->give + from;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float east = rows[1][i + 2] - rows[1][i], south = rows[2][i + 1] - rows[0][i + 1];
        const float slope = tamed(scale * sqrtf(east * east + south * south));
        const float wear_m =
            max_f(out.deposit_m[to + i] - tamed(out.height_m[to + i] - rows[1][i + 1]), 0);
        const float holds = 1 - ease_between(SOIL_THINS, SOIL_ENDS, slope);
        const float debris_m =
            max_f((float)debris[i] * MANTLE_STEP_M * holds * (float)give[i] / 255 - wear_m, 0);
        const float pocket_m = POCKET_M * (1 - ease_between(0.4F * SOIL_THINS, SOIL_THINS, slope));
        const float soil_m = max_f((float)mantle[i] * MANTLE_STEP_M + usual_m, pocket_m) * holds;
        out.wear_m[to + i] = rounded_depth(wear_m + debris_m);
        out.deposit_m[to + i] = rounded_depth(out.deposit_m[to + i] + debris_m);
        out.soil_m[to + i] =
            rounded_depth(soil_m * (1 - ease_between(0.3F, 2.5F, wear_m)) + out.deposit_m[to + i]);
    }
}

void erode_account(const ErodeState *state, Eroded *result) {
    const CoreBox box = state->window;
    double worn[PARALLEL_PARTS] = {0}, laid[PARALLEL_PARTS] = {0};
    PARALLEL_JOBS(box.width * box.height)
    for (int part = 0; part < PARALLEL_PARTS; part++) {
        double wear = 0, deposit = 0;
        for (int64_t y = box.height * part / PARALLEL_PARTS;
             y < box.height * (part + 1) / PARALLEL_PARTS; y++) {
            for (int64_t x = 0; x < box.width; x += STRIP_WIDTH)
                account_strip(state, x, y, min_i64(STRIP_WIDTH, box.width - x), *result);
            for (int64_t i = y * box.width; i < (y + 1) * box.width; i++) {
                wear += result->wear_m[i];
                deposit += result->deposit_m[i];
            }
        }
        worn[part] = wear;
        laid[part] = deposit;
    }
    const double cell_m = state->frame.cell_m;
    for (int part = 0; part < PARALLEL_PARTS; part++) {
        result->worn_m3 += worn[part] * cell_m * cell_m;
        result->laid_m3 += laid[part] * cell_m * cell_m;
    }
}
