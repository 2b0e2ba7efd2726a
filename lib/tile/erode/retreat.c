/* Walls wear back. Rock stands only as steeply as its hardness allows, and where it is weak a whole
 * face gives way, which leaves alcoves between buttresses. What falls is talus. A slope that is as
 * straight as a ruler wears back too, so that its foot wanders. */
#include "base/hash.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "tile/erode/state.h"
#include "tile/refine/plane.h"

/* Above the angle of repose, the slope at which rock stands: when soft, and more when hardest. */
#define SOFT_STANDS 0.45F
#define HARD_STANDS 5.0F
#define ALCOVE_DEPTH 0.27F /* as a share of the wall's height */
#define ALCOVE_FLOOR 0.15F /* how much steeper than talus it is */
/* As shares of its fall: the most that a ruled slope bends, and the least that its corners do. */
#define RULED_BEND 0.002F
#define CORNER_BEND 0.07F
/* All that falls from an alcove stays as debris, and these shares of what else is lost. */
#define BUTTRESS_SHARE 0.3F
#define SHEET_SHARE 0.15F

enum { STREAM_ALCOVES = 0xa1c0, BROAD = 0, BAYS, NOTCHES, NOISES };
enum { MOST_CELLS = 28, RULER_CELLS = 4, SLOPE_STEP = 2, BARE_REACH = 2 * SLOPE_STEP };

/* Wavelength in cells, and weight. */
static const float WEAKNESS[NOISES][2] = {{110, 0.4F}, {64, 0.5F}, {17, 0.13F}};

/* How far a brink may move. */
static int64_t farthest(int64_t rounds) {
    return min_i64(3 * rounds, MOST_CELLS);
}

static int64_t blur_step(int64_t rounds) {
    return plane_blur_step(0.5 * (double)farthest(rounds));
}

int64_t retreat_reach(int64_t rounds) {
    const int64_t blur = plane_blur_reach(blur_step(rounds));
    return max_i64(blur + RULER_CELLS, farthest(rounds)) + 2 + BARE_REACH;
}

/* The fall line at a sample of a plane. */
typedef struct {
    float east, south, slope;
} Heading;

static inline Heading heading_at(const ErodeState *state, const float *z) {
    const float east = z[-1] - z[1], south = z[-state->frame.width] - z[state->frame.width];
    const float length = sqrtf(east * east + south * south);
    return (Heading){east / (length + 1e-9F), south / (length + 1e-9F),
                     length / (2 * (float)state->frame.cell_m)};
}

/* NaN in a hole. */
static inline float ground_toward(const ErodeState *state, int64_t i, Heading down, float cells) {
    const float east = down.east * cells, south = down.south * cells;
    const int32_t x = floor_i32(east), y = floor_i32(south);
    const int64_t w = state->frame.width;
    const float *z = state->bed_m + i + y * w + x;
    return bilerp_at(z, w, east - (float)x, south - (float)y);
}

static void blur(const ErodeState *state, float *values, int64_t widest) {
    plane_blur(&(Plane){state->frame.width, state->frame.height, state->spare[0]}, values, widest);
}

void erode_find_ruled(const ErodeState *state, uint8_t *ruled) {
    const Frame *frame = &state->frame;
    const CoreBox inner = core_grown(core_box(frame, NULL), -RULER_CELLS - 2);
    float *votes = state->spare[1];
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
            const Heading down =
                core_holds(inner, x, y) ? heading_at(state, state->bed_m + i) : (Heading){0};
            votes[i] = 0;
            if (!(down.slope > 0.1F))
                continue;
            const float above_m = ground_toward(state, i, down, -RULER_CELLS) - state->bed_m[i];
            const float below_m = ground_toward(state, i, down, RULER_CELLS) - state->bed_m[i];
            const float bend = fabsf(above_m + below_m) / (above_m - below_m);
            votes[i] = bend < RULED_BEND ? 1 : bend < CORNER_BEND ? -2 : 0;
        }
    blur(state, votes, blur_step(state->options->rounds));
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++)
        ruled[i] = byte_of_share(5 * votes[i]);
}

typedef struct {
    const ErodeState *state;
    const float *smooth_m, *walled; /* the ground, and its share of walls, both blurred */
    const uint8_t *ruled;
    float repose, farthest;
} Walls;

/* The lowest that the ground is cut back to, by a face that starts `back` cells in from the slope.
 */
static float behind_face(const Walls *walls, int64_t i, Heading down, float back, float wall_m) {
    const ErodeState *state = walls->state;
    const float hard = (float)state->hardness[i] / 255, cell_m = (float)state->frame.cell_m;
    const float stands = walls->repose + SOFT_STANDS + HARD_STANDS * hard * hard;
    float lowest_m = INFINITY;
    for (int on = 0; back + (float)on <= walls->farthest; on += 1 + on / 3) {
        const float rise_m = ((walls->repose + ALCOVE_FLOOR) * back + stands * (float)on) * cell_m;
        lowest_m = min_f(ground_toward(state, i, down, back + (float)on) + rise_m, lowest_m);
        if (rise_m > wall_m && on > 2)
            break;
    }
    return lowest_m;
}

/* Returns the bed that is left. Folded at 0, a noise has bays with sharp buttresses between them.
 */
static float wear_back(const Walls *walls, int64_t i, const float noise[NOISES]) {
    const ErodeState *state = walls->state;
    const Heading down = heading_at(state, walls->smooth_m + i);
    const float here_m = state->bed_m[i], cell_m = (float)state->frame.cell_m;
    if (!state->give[i] || !(down.slope > 1e-4F) || !(walls->walled[i] > 0 || walls->ruled[i]))
        return here_m;
    const float amount = (float)state->options->gullies, free = (float)state->give[i] / 255;
    const float broad = max_f(0.6F + noise[BROAD], 0),
                bays = fabsf(noise[BAYS]) + fabsf(noise[NOTCHES]);
    const float wall_m = max_f(tamed(here_m - ground_toward(state, i, down, walls->farthest)), 0);

    const float steep =
        min_f(2 * max_f(down.slope, wall_m / (walls->farthest * cell_m + 1e-9F)), 1);
    const float shift =
        min_f(amount * broad, 2) * 0.3F * walls->farthest * steep * (float)walls->ruled[i] / 255;
    const float washed_m = max_f(tamed(here_m - ground_toward(state, i, down, shift)), 0);

    const float weakness = amount * (0.4F * broad * broad + bays * (0.4F + 1.4F * bays)) *
                           ease_between(0.002F, 0.012F, walls->walled[i]);
    const float back =
        min_f(weakness * min_f(ALCOVE_DEPTH * wall_m / cell_m, 0.6F * walls->farthest),
              0.85F * walls->farthest);
    const float fallen_m =
        max_f(tamed(here_m - washed_m - behind_face(walls, i, down, back, wall_m)), 0);
    state->loose_m[i] +=
        free *
        (lerp_f(BUTTRESS_SHARE, 1, ease_between(0.15F, 0.8F, weakness + (amount == 0))) * fallen_m +
         SHEET_SHARE * washed_m);
    return here_m - free * (washed_m + fallen_m);
}

/* What is merely too steep to stand counts a little, so that it is not passed over. */
static void find_walls(const ErodeState *state, float repose, float *walled) {
    const int64_t w = state->frame.width, cells = frame_cells(&state->frame);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const float slope =
            i < w || i >= cells - w ? 0 : tamed(heading_at(state, state->bed_m + i).slope);
        walled[i] = ease_between(2, 4, slope) + (slope > repose + 0.5F * SOFT_STANDS ? 1e-4F : 0);
    }
    blur(state, walled, blur_step(state->options->rounds));
}

static void smooth_copy(const ErodeState *state, int64_t widest, float hole_m, float *smooth_m) {
    PARALLEL_CELLS(frame_cells(&state->frame))
    for (int64_t i = 0; i < frame_cells(&state->frame); i++)
        smooth_m[i] = isnan(state->bed_m[i]) ? hole_m : state->bed_m[i];
    blur(state, smooth_m, widest);
}

static void find_bare(const ErodeState *state, CoreBox box, uint8_t *bare) {
    const int64_t w = state->frame.width;
    float *smooth_m = state->spare[1];
    smooth_copy(state, SLOPE_STEP, NAN, smooth_m);
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t i = y * w + box.left; i < y * w + box.left + box.width; i++)
            bare[i] = byte_of_share((heading_at(state, smooth_m + i).slope +
                                     0.6F * (float)state->hardness[i] / 255 - 1.1F) /
                                    0.55F);
}

void erode_retreat(ErodeState *state, CoreBox exact, uint8_t *bare) {
    const CoreBox box = core_grown(exact, BARE_REACH);
    const Frame *frame = &state->frame;
    const ErodeOptions *options = state->options;
    const Walls walls = {state,
                         state->spare[1],
                         state->spare[2],
                         bare,
                         (float)tan_deg(options->repose_deg),
                         (float)farthest(options->rounds)};
    smooth_copy(state, blur_step(options->rounds), 0, state->spare[1]);
    find_walls(state, walls.repose, state->spare[2]);
    Noise noises[NOISES];
    for (uint32_t k = 0; k < NOISES; k++)
        noises[k] = noise_make(frame, WEAKNESS[k][0],
                               hash_stream((uint64_t)options->seed, STREAM_ALCOVES + k));
    float *next_m = state->spare[0];
    PARALLEL_FOR(y, box.top, box.top + box.height, box.width * box.height)
        for (int64_t x = box.left; x < box.left + box.width;) {
            const Strip strip = strip_until(frame, x, box.left + box.width);
            float noise[NOISES][STRIP_WIDTH] = {{0}};
            for (int k = 0; k < NOISES; k++)
                strip_add_noise(&noises[k], strip, frame->row + y, WEAKNESS[k][1], noise[k]);
            for (int64_t k = 0, i = y * frame->width + x; k < strip.count; k++, i++)
                next_m[i] = wear_back(
                    &walls, i, (float[]){noise[BROAD][k], noise[BAYS][k], noise[NOTCHES][k]});
            x += strip.count;
        }
    state->spare[0] = state->bed_m;
    state->bed_m = next_m;
    find_bare(state, exact, bare);
}
