#include "tile/detail/stamps.h"

#include "base/parallel.h"
#include "grid/seam.h"
#include "tile/refine/strip.h"

#define NOTCH_SLOPE 0.95F
#define THREAD_CELLS 0.75F /* half the width of a line that is unbroken at any angle */

Anchor anchor_at(const Frame *frame, int64_t x, int64_t y, float east, float south) {
    const int64_t column = frame->column + x, home = frame_wrap_column(frame, column);
    return (Anchor){((double)home + 0.5 + east) * frame->cell_m,
                    frame_north_m(frame, y) - south * frame->cell_m,
                    (int32_t)((column - home) / frame->world_width), 0};
}

void stroke_place(LandStroke *stroke, const Frame *frame, int64_t x, int64_t y, const float head[2],
                  const float foot[2]) {
    stroke->middle = anchor_at(frame, x, y, (head[0] + foot[0]) / 2, (head[1] + foot[1]) / 2);
    stroke->east_m = (foot[0] - head[0]) * (float)frame->cell_m;
    stroke->south_m = (foot[1] - head[1]) * (float)frame->cell_m;
    stroke->middle.reach_m = max_f(fabsf(stroke->east_m), fabsf(stroke->south_m)) / 2 +
                             max_f(stroke->head.radius_m, stroke->foot.radius_m);
}

Status stamps_begin(Stamps *stamps, int64_t sheaves, Pool *pool) {
    stamps->sheaves = POOL_ARRAY(pool, Sheaf, sheaves);
    stamps->count = stamps->sheaves ? sheaves : 0;
    return pool_status(pool);
}

static const Anchor *anchor_of(const Sheaf *sheaf, int64_t index, size_t size) {
    return (const Anchor *)((const char *)sheaf->items.items + (size_t)index * size);
}

Status stamps_finish(Stamps *stamps, size_t size) {
    for (Sheaf *sheaf = stamps->sheaves; sheaf < stamps->sheaves + stamps->count; sheaf++) {
        TRY(list_status(&sheaf->items));
        sheaf->south_m = INFINITY;
        sheaf->north_m = -INFINITY;
        for (int64_t i = 0; i < sheaf->items.count; i++) {
            const Anchor *at = anchor_of(sheaf, i, size);
            /* Not fmin and fmax, whose reduction crashes GCC 12 for aarch64. */
            if (at->north_m - at->reach_m < sheaf->south_m)
                sheaf->south_m = at->north_m - at->reach_m;
            if (at->north_m + at->reach_m > sheaf->north_m)
                sheaf->north_m = at->north_m + at->reach_m;
        }
    }
    return OK;
}

void stamps_free(Stamps *stamps) {
    for (int64_t i = 0; i < stamps->count; i++)
        list_free(&stamps->sheaves[i].items);
}

/* The samples of a band that a stamp may change. The first lies `east` and `south` cells from it:
 * multiples of 1/256, so that each sample's offset is exact, and the same in every frame. */
typedef struct {
    int64_t first, pitch;
    int32_t columns, rows;
    float east, south, cell_m;
} Imprint;

typedef struct {
    const float *ground_m;
    float *most, *also;
} Targets;

typedef void StampOne(const void *stamp, Imprint imprint, Targets targets);

static void stamp_each(const Stamps *stamps, size_t size, StampOne *stamp, const StampBand *band,
                       Targets targets) {
    const Frame *frame = band->frame;
    const double north_m = frame_north_m(frame, band->top) + frame->cell_m;
    const double south_m = frame_north_m(frame, band->bottom), per_m = 1 / frame->cell_m;
    for (const Sheaf *sheaf = stamps->sheaves; sheaf < stamps->sheaves + stamps->count; sheaf++)
        for (int64_t i = 0;
             sheaf->south_m < north_m && sheaf->north_m > south_m && i < sheaf->items.count; i++) {
            const Anchor *at = anchor_of(sheaf, i, size);
            if (at->north_m - at->reach_m > north_m || at->north_m + at->reach_m < south_m)
                continue;
            const double x = to_lattice(at->east_m * per_m) - 0.5 +
                             (double)(at->turn * frame->world_width - frame->column);
            const double y =
                (double)(frame->world_height - frame->row) - 0.5 - to_lattice(at->north_m * per_m);
            const double reach = at->reach_m * per_m + THREAD_CELLS;
            const int64_t left = max_i64((int64_t)ceil(x - reach), 0);
            const int64_t right = min_i64((int64_t)ceil(x + reach), frame->width);
            const int64_t top = max_i64((int64_t)ceil(y - reach), band->top);
            const int64_t bottom = min_i64((int64_t)ceil(y + reach), band->bottom);
            if (left < right && top < bottom)
                stamp(at,
                      (Imprint){(top - band->top) * band->pitch + left, band->pitch,
                                (int32_t)(right - left), (int32_t)(bottom - top),
                                (float)((double)left - x), (float)((double)top - y),
                                (float)frame->cell_m},
                      targets);
        }
}

/* Runs its statement on whole vectors of samples, as `i`, which lie `x` and `y` metres from the
 * stamp. Those past the imprint are past the stamp's reach, or in the planes' spare floats. */
#define EACH_SAMPLE(imprint, ...)                                                                  \
    for (int32_t row = 0; row < (imprint).rows; row++)                                             \
        for (int32_t column = 0; column < (imprint).columns; column += STAMP_LANES) {              \
            const float y = ((imprint).south + (float)row) * (imprint).cell_m;                     \
            const int64_t start = (imprint).first + row * (imprint).pitch + column;                \
            PRAGMA(omp simd)                                                                       \
            for (int32_t lane = 0; lane < STAMP_LANES; lane++) {                                   \
                const float x = ((imprint).east + (float)(column + lane)) * (imprint).cell_m;      \
                const int64_t i = start + lane;                                                    \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
        }

/* Where a sample lies beside a stroke. */
typedef struct {
    float along; /* 0 at the head and 1 at the foot, and on past them */
    float off_m, u, section;
} Beside;

SIMD_INLINE Beside beside(const LandStroke *s, float per_length2, float x, float y) {
    const float along = (x * s->east_m + y * s->south_m) * per_length2 + 0.5F;
    const float t = clamp_f(along, 0, 1);
    const float dx = x - (t - 0.5F) * s->east_m, dy = y - (t - 0.5F) * s->south_m;
    const float off_m = sqrtf(dx * dx + dy * dy);
    const float u = max_f(1 - off_m / lerp_f(s->head.radius_m, s->foot.radius_m, t), 0);
    return (Beside){along, off_m, u, u * (1 + (1 - u) * (s->a + s->b * u))};
}

static inline float per_length2(const LandStroke *s) {
    return 1 / (s->east_m * s->east_m + s->south_m * s->south_m + 1e-12F);
}

SIMD_KERNEL(stamp_stroke, (const void *stamp, Imprint imprint, Targets to), (stamp, imprint, to)) {
    const LandStroke s = *(const LandStroke *)stamp;
    const float scale = per_length2(&s);
    EACH_SAMPLE(imprint, {
        const Beside b = beside(&s, scale, x, y);
        const float depth_m = lerp_f(s.head.depth_m, s.foot.depth_m, clamp_f(b.along, 0, 1));
        to.most[i] = max_f(b.section * depth_m, to.most[i]);
        to.also[i] = max_f(b.u * s.mark, to.also[i]);
    })
}

SIMD_KERNEL(stamp_stream, (const void *stamp, Imprint imprint, Targets to), (stamp, imprint, to)) {
    const LandStroke s = *(const LandStroke *)stamp;
    const float scale = per_length2(&s);
    const float notch_reach_m = max_f(max_f(s.head.radius_m, s.foot.radius_m), STREAM_NOTCH_M);
    EACH_SAMPLE(imprint, {
        const Beside b = beside(&s, scale, x, y);
        /* The bed rises on behind the head, or a steep stretch would undercut the one above it. */
        const float bed_m = lerp_f(s.head.bed_m, s.foot.bed_m, min_f(b.along, 1));
        const float banks_m = lerp_f(s.head.depth_m, s.foot.depth_m, clamp_f(b.along, 0, 1));
        /* What stands above the banks, such as a fan, is cut through in a V. */
        const float above_m = to.ground_m[i] - bed_m;
        const float notch_m = (above_m - NOTCH_SLOPE * b.off_m) *
                              (1 - ease_between(0.5F * notch_reach_m, notch_reach_m, b.off_m));
        to.most[i] = max_f(max_f(b.section * min_f(above_m, banks_m), notch_m), to.most[i]);
        to.also[i] = max_f(b.off_m < THREAD_CELLS * imprint.cell_m ? s.mark : 0, to.also[i]);
    })
}

SIMD_INLINE float crag_height(const Crag *crag, float x, float y) {
    /* A steep pyramid keeps a block of any shape within its reach. */
    float height_m = 4 * (crag->middle.reach_m - max_f(fabsf(x), fabsf(y)));
    UNROLLED
    for (int k = 0; k < CRAG_FACES; k++)
        height_m = min_f(height_m, crag->height_m[k] + crag->east[k] * x + crag->south[k] * y);
    return height_m;
}

SIMD_KERNEL(stamp_crag, (const void *stamp, Imprint imprint, Targets to), (stamp, imprint, to)) {
    const Crag crag = *(const Crag *)stamp;
    EACH_SAMPLE(imprint, to.most[i] = max_f(crag_height(&crag, x, y), to.most[i]))
}

void stamp_strokes(const Stamps *strokes, const StampBand *band, float *depth_m, float *marks) {
    stamp_each(strokes, sizeof(LandStroke), stamp_stroke, band, (Targets){NULL, depth_m, marks});
}

void stamp_crags(const Stamps *crags, const StampBand *band, float *height_m) {
    stamp_each(crags, sizeof(Crag), stamp_crag, band, (Targets){NULL, height_m, NULL});
}

void stamp_streams(const Stamps *streams, const StampBand *band, const float *ground_m,
                   float *depth_m, float *area_m2) {
    stamp_each(streams, sizeof(LandStroke), stamp_stream, band,
               (Targets){ground_m, depth_m, area_m2});
}
