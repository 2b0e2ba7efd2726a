/* Walls wear back. Rock stands only as steeply as its hardness allows, and where it is weak a whole
 * face gives way, which leaves alcoves between buttresses. What falls is talus. */
#include "base/hash.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "tile/erode/state.h"
#include "tile/refine/plane.h"

/* Above the angle of repose, the slope at which rock stands: when soft, and more when hardest. */
#define SOFT_STANDS 0.45F
#define HARD_STANDS 5.0F
#define ALCOVE_DEPTH 0.24F /* as a share of the wall's height */
/* Of what a wall loses and of what a slope loses, the shares that stay as debris. */
#define TALUS_SHARE 0.9F
#define SHEET_SHARE 0.15F

enum { STREAM_ALCOVES = 0xa1c0, ALCOVE_OCTAVES = 3, MOST_CELLS = 28, SLOPE_STEP = 2, BARE_REACH = 2 * SLOPE_STEP };

/* Wavelength in cells, and weight. */
static const float ALCOVES[ALCOVE_OCTAVES][2] = {{110, 0.4F}, {64, 0.5F}, {17, 0.13F}};

/* How far a brink may move. */
static int64_t farthest(int64_t rounds) {
    return min_i64(3 * rounds, MOST_CELLS);
}

static int64_t heading_step(int64_t rounds) {
    return plane_blur_step(0.5 * (double)farthest(rounds));
}

int64_t retreat_reach(int64_t rounds) {
    return max_i64(plane_blur_reach(heading_step(rounds)), farthest(rounds)) + 2 + BARE_REACH;
}

typedef struct {
    const ErodeState *state;
    const float *smooth_m;
    float repose, farthest;
} Walls;

/* NaN in a hole. */
static float ground_toward(const ErodeState *state, int64_t i, const float heading[2], float cells) {
    const float east = heading[0] * cells, south = heading[1] * cells;
    const int32_t x = floor_i32(east), y = floor_i32(south);
    const int64_t w = state->frame.width;
    const float *z = state->bed_m + i + y * w + x;
    return bilerp_f(z[0], z[1], z[w], z[w + 1], east - (float)x, south - (float)y);
}

typedef struct {
    float washed_m, fallen_m;
} Loss;

/* A smooth slope wears back too, so that its foot wanders, but most of that washes away. */
static Loss lose(const Walls *walls, int64_t i, float weakness, float broad, float smooth) {
    const ErodeState *state = walls->state;
    const int64_t w = state->frame.width;
    const float *smooth_m = walls->smooth_m + i, cell_m = (float)state->frame.cell_m;
    const float east = smooth_m[-1] - smooth_m[1], south = smooth_m[-w] - smooth_m[w];
    const float length = sqrtf(east * east + south * south);
    if (!state->give[i] || !(length > 1e-4F * cell_m))
        return (Loss){0, 0};
    const float heading[2] = {east / length, south / length}, here_m = state->bed_m[i];
    const float hard = (float)state->hardness[i] / 255;
    const float stands = walls->repose + SOFT_STANDS + HARD_STANDS * hard * hard;
    const float wall_m = tamed(here_m - ground_toward(state, i, heading, walls->farthest));
    const float back = min_f((1 - smooth) * weakness * min_f(ALCOVE_DEPTH * max_f(wall_m, 0) / cell_m, 0.6F * walls->farthest),
                             0.85F * walls->farthest);
    const float slope_back = min_f(broad, 2) * 0.3F * walls->farthest * min_f(max_f(length, 2 * wall_m / walls->farthest) / cell_m, 1);
    const float washed_m = smooth * max_f(tamed(here_m - ground_toward(state, i, heading, slope_back)), 0);
    float lowest_m = here_m - washed_m;
    for (float on = 0; back + on <= walls->farthest; on += 1 + floorf(on / 3)) {
        const float rise = (walls->repose + 0.15F) * back + stands * on;
        lowest_m = min_f(ground_toward(state, i, heading, back + on) + rise * cell_m, lowest_m);
        if (rise * cell_m > wall_m && on > 2)
            break;
    }
    const float free = (float)state->give[i] / 255;
    return (Loss){free * washed_m, free * (here_m - washed_m - lowest_m)};
}

static void find_bare(const ErodeState *state, CoreBox box, const float *smooth_m, uint8_t *bare) {
    const int64_t w = state->frame.width;
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t i = y * w + box.left; i < y * w + box.left + box.width; i++) {
            const float east = smooth_m[i - 1] - smooth_m[i + 1], south = smooth_m[i - w] - smooth_m[i + w];
            const float slope = sqrtf(east * east + south * south) / (2 * (float)state->frame.cell_m);
            bare[i] = byte_of_share((slope + 0.6F * (float)state->hardness[i] / 255 - 1.05F) / 0.55F);
        }
}

static void smooth_copy(const ErodeState *state, int64_t widest) {
    const Frame *frame = &state->frame;
    float *smooth_m = state->spare[1];
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++)
        smooth_m[i] = state->bed_m[i];
    plane_blur(&(Plane){frame->width, frame->height, state->spare[0]}, smooth_m, widest);
}

void erode_retreat(ErodeState *state, CoreBox exact, uint8_t *bare) {
    const CoreBox box = core_grown(exact, BARE_REACH);
    const Frame *frame = &state->frame;
    const ErodeOptions *options = state->options;
    smooth_copy(state, heading_step(options->rounds));
    const Walls walls = {state, state->spare[1], (float)tan_deg(options->repose_deg),
                         (float)farthest(options->rounds)};
    Noise noises[ALCOVE_OCTAVES];
    for (uint32_t k = 0; k < ALCOVE_OCTAVES; k++)
        noises[k] = noise_make(frame, ALCOVES[k][0], hash_stream((uint64_t)options->seed, STREAM_ALCOVES + k));
    float *next_m = state->spare[0];
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t x = box.left; x < box.left + box.width;) {
            const Strip strip = strip_until(frame, x, box.left + box.width);
            float noise[ALCOVE_OCTAVES][STRIP_WIDTH] = {{0}};
            for (int k = 0; k < ALCOVE_OCTAVES; k++)
                strip_add_noise(&noises[k], strip, frame->row + y, ALCOVES[k][1], noise[k]);
            for (int64_t k = 0, i = y * frame->width + x; k < strip.count; k++, i++) {
                /* Folded at 0, the noise has bays with sharp buttresses between them. */
                const float bays = fabsf(noise[1][k]) + fabsf(noise[2][k]);
                const float broad = max_f(0.6F + noise[0][k], 0), amount = (float)options->gullies;
                const Loss loss = lose(&walls, i, amount * (0.4F * broad * broad + bays * (0.4F + 1.4F * bays)), amount * broad, (float)bare[i] / 255);
                next_m[i] = state->bed_m[i] - loss.washed_m - loss.fallen_m;
                state->loose_m[i] += TALUS_SHARE * loss.fallen_m + SHEET_SHARE * loss.washed_m;
            }
            x += strip.count;
        }
    state->spare[0] = state->bed_m;
    state->bed_m = next_m;
    smooth_copy(state, SLOPE_STEP);
    find_bare(state, exact, state->spare[1], bare);
}
