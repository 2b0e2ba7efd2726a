/* The first step of erosion: the ground in whole units, with ledges where hard beds crop out. */
#include "base/parallel.h"
#include "detail/storm.h"
#include "detail/strata.h"

#define LEDGE_DEPTH 0.34F /* the most that a soft bed wears back, as a share of its cycle */
#define SCREE_SHARE 0.45F /* of what falls from a ledge, the part that is too coarse to wash away  \
                           */
#define OUTCROP_M 170.0
#define JOINT_M 21.0

enum { STREAM_OUTCROPS = 0xe70d0, STREAM_JOINTS, PADDED = STRIP_WIDTH + 2 };

/* Outside the input the ground is turned half round about its edge, so that slopes run on and
 * water leaves. */
typedef struct {
    int64_t index, edge;
} Fold;

static Fold fold_of(int64_t index, int64_t count, bool wraps) {
    if (wraps || (index >= 0 && index < count))
        return (Fold){wrap_i64(index, count), wrap_i64(index, count)};
    const int64_t edge = clamp_i64(index, 0, count - 1);
    return (Fold){clamp_i64(2 * edge - index, 0, count - 1), edge};
}

static float height_along(const float *row, Fold x) {
    return x.index == x.edge ? row[x.index] : 2 * row[x.edge] - row[x.index];
}

void storm_read_heights(const Storm *storm, const ErodeInput *input, int64_t x, int64_t y,
                        int32_t count, float *heights_m) {
    const Frame *frame = input->frame;
    const int64_t left = x + input->window.left - storm->window.left;
    const Fold down = fold_of(y + input->window.top - storm->window.top, frame->height, false);
    const float *row = input->height_m + down.index * frame->width;
    const float *edge = input->height_m + down.edge * frame->width;
    if (row == edge && left >= 0 && left + count <= frame->width) {
        memcpy(heights_m, row + left, (size_t)count * sizeof *heights_m);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const Fold at = fold_of(left + i, frame->width, frame_wraps(frame));
        heights_m[i] = row == edge ? height_along(row, at)
                                   : 2 * height_along(edge, at) - height_along(row, at);
    }
}

typedef struct {
    float height_m[3][PADDED];
    float fold_m[STRIP_WIDTH], outcrop[STRIP_WIDTH];
    uint32_t grains[STRIP_WIDTH];
} Rows;

static void read_masks(const Storm *storm, const ErodeInput *input, int64_t left, int64_t y,
                       int32_t count, int64_t first) {
    const Frame *frame = input->frame;
    const int64_t start = fold_of(y, frame->height, false).index * frame->width;
    const bool inside = left >= 0 && left + count <= frame->width;
    uint8_t *give = storm->give + first, *hardness = storm->hardness + first;
    for (int32_t i = 0; i < count; i++) {
        const int64_t at =
            start + (inside ? left + i : fold_of(left + i, frame->width, frame_wraps(frame)).index);
        const bool wet =
            (input->land && !input->land[at]) || (input->water_m && input->water_m[at] > 0);
        give[i] = (uint8_t)(wet ? 0 : input->calm ? 255 - input->calm[at] : 255);
        hardness[i] = input->hardness ? input->hardness[at] : 128;
    }
}

SIMD_KERNEL(wear_beds,
            (const Storm *storm, Strata strata, Rows *rows, int64_t first, int32_t count),
            (storm, strata, rows, first, count)) {
    const float cell_m = (float)storm->frame.cell_m, ledges = (float)storm->options->ledges;
    const float *north = rows->height_m[0] + 1, *here = rows->height_m[1] + 1;
    const float *south = rows->height_m[2] + 1;
    uint32_t *height = storm->height + first, *loose = storm->loose + first;
    uint8_t *give = storm->give + first, *hardness = storm->hardness + first;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float around = north[i - 1] + north[i] + north[i + 1] + here[i - 1] + here[i] +
                             here[i + 1] + south[i - 1] + south[i] + south[i + 1];
        const bool sound = fabsf(around) < 1e30F;
        const float height_m = fabsf(here[i]) < 1e30F ? here[i] : 0;
        const float dx = sound ? (here[i + 1] - here[i - 1]) / 2 : 0;
        const float dy = sound ? (south[i] - north[i]) / 2 : 0;
        const float rise_m = min_f(sqrtf(dx * dx + dy * dy), 1e9F);
        const float rock = (float)hardness[i] / 255, free = sound ? (float)give[i] / 255 : 0;
        const Bed bed = strata_bed(&strata, height_m + rows->fold_m[i]);
        /* A face under two cells wide would be drawn in stairs. */
        const float cap = clamp_f(1.8F * rise_m / bed.thickness_m, 0.8F * STRATA_CAP_SHARE, 0.9F);
        const float crop = ease_between(0.3F, 0.75F, bed.strength + rows->outcrop[i]) *
                           ease_between(0.3F, 0.75F, rise_m / cell_m) *
                           ease_between(0.15F, 0.8F, rock) * (1 - ease_between(0.35F, 0.6F, cap));
        const float below = bed.within / (1 - cap), above = (1 - bed.within) / cap;
        const float notch = clamp_f(min_f(below * (0.55F + 0.45F * below), above), 0, 1);
        const float worn_m =
            min_f(ledges * crop, 1.4F) * free * LEDGE_DEPTH * bed.thickness_m * notch;
        const float face = ease_between(0.92F, 1.02F, below);
        const float worn = min_f(worn_m / cell_m, 256) * UNITS_PER_CELL;
        const int32_t scree = (int32_t)(worn * SCREE_SHARE * (1 - face) * min_f(below, 1));
        const int32_t grains = ((int32_t)worn - scree) / GRAIN_UNITS;

        height[i] = units_of_height(here[i], cell_m) - (uint32_t)grains * GRAIN_UNITS;
        loose[i] = (uint32_t)scree;
        rows->grains[i] = (uint32_t)grains;
        give[i] = sound ? give[i] : 0;
        hardness[i] = byte_of_share(lerp_f(0.6F * rock, lerp_f(0.3F * rock, 1, face), crop));
    }
}

void storm_wash(const Storm *storm, int64_t x, int64_t y, int64_t count, const uint32_t *grains) {
    Puddle *puddles = storm->puddles + storm_plot_row(storm, y) * storm->plot_columns;
    const int32_t *plots = storm->plot_of_column + x;
    for (int64_t i = 0; i < count; i++)
        puddles[plots[i]].grains += grains[i];
}

void storm_weather(Storm *storm, const ErodeInput *input, CoreBox box) {
    const Frame *frame = &storm->frame;
    const uint64_t seed = (uint64_t)storm->options->seed;
    const Strata strata = strata_make(frame, storm->options->seed, storm->options->strata_m);
    const Noise outcrops =
        noise_make(frame, OUTCROP_M / frame->cell_m, hash_stream(seed, STREAM_OUTCROPS));
    const Noise joints =
        noise_make(frame, JOINT_M / frame->cell_m, hash_stream(seed, STREAM_JOINTS));
    const int64_t dx = input->window.left - storm->window.left;
    const int64_t dy = input->window.top - storm->window.top, right = box.left + box.width;
    PARALLEL_ROWS(box.width * box.height)
    for (int64_t plot_row = 0; plot_row < storm->plot_rows; plot_row++) {
        const int64_t top = 2 * plot_row - (frame->row & 1);
        for (int64_t y = max_i64(top, box.top); y < min_i64(top + 2, box.top + box.height); y++)
            for (int64_t x = box.left; x < right;) {
                Strip strip = strip_at(frame, x);
                strip.count = (int32_t)min_i64(strip.count, right - x);
                Rows rows;
                for (int k = 0; k < 3; k++)
                    storm_read_heights(storm, input, x - 1, y + k - 1, strip.count + 2,
                                       rows.height_m[k]);
                read_masks(storm, input, x + dx, y + dy, strip.count, y * frame->width + x);
                strata_fold_row(&strata, frame, x, y, strip.count, rows.fold_m);
                memset(rows.outcrop, 0, sizeof rows.outcrop);
                strip_add_noise(&outcrops, strip, frame->row + y, 0.3F, rows.outcrop);
                strip_add_noise(&joints, strip, frame->row + y, 0.035F * strata.cycle_m,
                                rows.fold_m);
                wear_beds(storm, strata, &rows, y * frame->width + x, strip.count);
                storm_wash(storm, x, y, strip.count, rows.grains);
                x += strip.count;
            }
    }
}
