/* How far the shore may move at each cell. The room for it is measured on a survey grid: the
 * painting's pixels, or the cells if those are larger. */
#include "world/paint/shore.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/distance.h"
#include "field/fractal.h"
#include "field/regrid.h"
#include "field/stretch.h"
#include "grid/sphere.h"

enum { STREAM_SHORE = 0x5a0, PIECE = 256, LANES = 16 };

#define SHORTEST_WAVE_CELLS 4
#define ROUGHNESS                                                                                  \
    0.56 /* the gain of an octave: a fractal dimension of about 1.2, as real coasts have */

/* The distance from the shore falls away by this slope, in sum, on the two sides of a spine. A
 * square corner gives 1.41, so only what is sharper has a spine. */
#define SPINE_SLOPES 1.45F

typedef struct {
    const Frame *frame;
    const uint8_t *classes;
    float most;      /* the longest move, in this grid's cells */
    float *breadths; /* of its rows */
    float *depth;    /* the distance to the nearest cell beside the shore */
    float *room;     /* the distance to a spine or a pinned cell, up to `most` */
} Survey;

static void mark_shore(const PaintedShore *shore, const Survey *survey, int64_t y, uint8_t *marks) {
    const Frame *frame = survey->frame;
    const uint8_t *row = survey->classes + y * frame->width,
                  *north = survey->classes + frame_nearest_cell(frame, 0, y - 1),
                  *south = survey->classes + frame_nearest_cell(frame, 0, y + 1);
    const bool *is_land = shore->is_land;
    for (int64_t x = 0; x < frame->width;
         x = stretch_next_edge(north, row, south, x, frame->width)) {
        const int around = is_land[north[x]] + is_land[south[x]] +
                           is_land[row[extend_i64(x - 1, frame->width, frame->wrap)]] +
                           is_land[row[extend_i64(x + 1, frame->width, frame->wrap)]];
        marks[y * frame->width + x] = around != 4 * is_land[row[x]];
    }
}

/* Whether a cell is on the middle line of an isthmus, a strait, an islet or a sharp cape. */
static bool is_spine(const PaintedShore *shore, const Survey *survey, int64_t x, int64_t y) {
    static const int ways[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const Frame *frame = survey->frame;
    const int64_t here = y * frame->width + x;
    /* A step east is of as many cells as make it about as long as one south. */
    const int64_t columns = (int64_t)(1 / survey->breadths[y] + 0.5F);
    const float east = (float)columns * survey->breadths[y];
    const float lengths[4] = {east, 1, sqrtf(1 + east * east), sqrtf(1 + east * east)};
    const bool is_inner =
        x >= 2 * columns && x + 2 * columns < frame->width && y >= 2 && y + 2 < frame->height;
    UNROLLED
    for (int way = 0; way < 4; way++)
        for (int64_t stride = 1; stride <= 2; stride++) {
            const float run = (float)stride * lengths[way];
            float falls[2] = {0, 0};
            for (int side = 0; side < 2 && (!side || falls[0] > run / 4); side++) {
                const int64_t steps = side ? stride : -stride, dx = steps * columns * ways[way][0],
                              dy = steps * ways[way][1];
                const int64_t there = is_inner ? here + dy * frame->width + dx
                                               : frame_nearest_cell(frame, x + dx, y + dy);
                const bool is_across =
                    shore->is_land[survey->classes[there]] != shore->is_land[survey->classes[here]];
                falls[side] = survey->depth[here] -
                              (is_across ? -1 - survey->depth[there] : survey->depth[there]);
            }
            if (min_f(falls[0], falls[1]) > run / 4 && falls[0] + falls[1] >= SPINE_SLOPES * run)
                return true;
        }
    return false;
}

static bool is_pinned(const PaintedShore *shore, const Survey *survey, int64_t x, int64_t y) {
    const Frame *frame = shore->frame;
    return shore->jitter &&
           !shore->jitter[(2 * y + 1) * frame->height / (2 * survey->frame->height) * frame->width +
                          (2 * x + 1) * frame->width / (2 * survey->frame->width)];
}

static Status take_survey(const PaintedShore *shore, Survey *survey, Pool *pool) {
    const Frame *frame = survey->frame;
    const float spine_reach = 2 * survey->most + 1; /* a deeper spine hinders no move */
    uint8_t *marks = POOL_ARRAY(pool, uint8_t, frame_cells(frame));
    survey->breadths = frame_row_breadths(frame, pool);
    survey->depth = POOL_ARRAY(pool, float, frame_cells(frame));
    survey->room = POOL_ARRAY(pool, float, frame_cells(frame));
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        mark_shore(shore, survey, y, marks);
    TRY(distance_to_mask(frame, marks, spine_reach + 3, survey->depth));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++)
            marks[i] = survey->depth[i] < spine_reach &&
                       (is_pinned(shore, survey, x, y) || is_spine(shore, survey, x, y));
    return distance_to_mask(frame, marks, survey->most, survey->room);
}

/* Between two rows of the survey. */
static float room_at(const Frame *frame, const float *const rows[2], Position x, float south) {
    const int64_t west = extend_i64(x.index, frame->width, frame_wraps(frame)),
                  east = extend_i64(x.index + 1, frame->width, frame_wraps(frame));
    return lerp_f(lerp_f(rows[0][west], rows[0][east], x.fraction),
                  lerp_f(rows[1][west], rows[1][east], x.fraction), south);
}

/* An octave that is too large for the room fades out, so a narrow place keeps its fine roughness
 * and is not just made fatter or thinner. `room` is a share of the longest move. */
SIMD_KERNEL(add_octave,
            (const float *octave, const float *room, float size, int64_t count, float *sum),
            (octave, room, size, count, sum)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float fit = min_f(room[i] / size, 1);
        sum[i] += octave[i] * fit * fit;
    }
}

SIMD_KERNEL(bound_moves, (const float *room, int64_t count, float *sum), (room, count, sum)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        sum[i] = room[i] * sum[i] / sqrtf(3 * room[i] * room[i] + sum[i] * sum[i] + 1e-20F);
}

/* Pieces are short, so each is padded to whole vectors. */
static void shift_piece(const PaintedShore *shore, const Fractal *noise, float *room, int64_t x,
                        int64_t y, int64_t count, int16_t *shift) {
    const int64_t padded = ceil_div(count, LANES) * LANES;
    float sum[PIECE], octave[PIECE];
    memset(room + count, 0, (size_t)(padded - count) * sizeof *room);
    memset(sum, 0, (size_t)padded * sizeof *sum);
    for (int i = 0; i < noise->count; i++) {
        memset(octave, 0, (size_t)padded * sizeof *octave);
        noise_add_row(&noise->octaves[i], (double)x + 0.5, (double)y + 0.5, 1, padded,
                      noise->amplitudes[i], octave);
        add_octave(octave, room, noise->amplitudes[i] / noise->amplitudes[0], padded, sum);
    }
    bound_moves(room, padded, sum);
    for (int64_t i = 0, at = y * shore->frame->width + x; i < count; i++, at++)
        shift[at] = (int16_t)(INT16_MAX * sum[i] *
                              (shore->jitter ? (float)shore->jitter[at] / UINT8_MAX : 1));
}

static void shift_row(const PaintedShore *shore, const Survey *survey, const Fractal *noise,
                      const Position *columns, int64_t y, int16_t *shift) {
    const Frame *frame = survey->frame;
    const int64_t width = shore->frame->width;
    const Position row = regrid_position(y, frame->height, shore->frame->height);
    const int64_t north = frame_nearest_cell(frame, 0, row.index);
    const float *depth = survey->depth + north, reach = survey->most + 2;
    const float *const rooms[2] = {survey->room + north,
                                   survey->room + frame_nearest_cell(frame, 0, row.index + 1)};
    for (int64_t x = 0, count = 0; x < width; x += count) {
        float room[PIECE];
        while (x < width && !(depth[max_i64(columns[x].index, 0)] < reach))
            x++;
        for (count = 0; count < PIECE && x + count < width &&
                        depth[max_i64(columns[x + count].index, 0)] < reach;
             count++)
            room[count] = room_at(frame, rooms, columns[x + count], row.fraction) / survey->most;
        if (count)
            shift_piece(shore, noise, room, x, y, count, shift);
    }
}

static Status roughen(const PaintedShore *shore, Survey *survey, Pool *pool, uint8_t *classes,
                      int64_t *moved) {
    const Frame *frame = shore->frame;
    int octaves = 1;
    while (ldexp(shore->wavelength_cells, -octaves) >= SHORTEST_WAVE_CELLS)
        octaves++;
    const Fractal noise = fractal_make(frame, shore->wavelength_cells, octaves, ROUGHNESS,
                                       hash_stream((uint64_t)shore->seed, STREAM_SHORE));
    int16_t *shift = POOL_ARRAY(pool, int16_t, frame_cells(frame));
    Position *columns = POOL_ARRAY(pool, Position, frame->width);
    TRY(pool_status(pool));
    TRY(take_survey(shore, survey, pool));
    for (int64_t x = 0; x < frame->width; x++)
        columns[x] = regrid_position(x, survey->frame->width, frame->width);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        shift_row(shore, survey, &noise, columns, y, shift);
    return shore_advance(frame, shore->is_land, shift, shore->most_cells / INT16_MAX, classes,
                         moved);
}

Status shore_roughen(const PaintedShore *shore, const Frame *pixels, const uint8_t *painted,
                     uint8_t *classes, int64_t *moved) {
    *moved = 0;
    if (shore->most_cells <= 0.5) /* no cell's centre is nearer the shore than that */
        return OK;
    const bool on_pixels = pixels->width < shore->frame->width;
    Frame painting = *pixels;
    painting.sphere = shore->frame->sphere;
    Survey survey = {.frame = on_pixels ? &painting : shore->frame,
                     .classes = on_pixels ? painted : classes};
    survey.most =
        (float)(shore->most_cells * (double)survey.frame->width / (double)shore->frame->width);
    Pool pool = {0};
    const Status status = roughen(shore, &survey, &pool, classes, moved);
    pool_free(&pool);
    return status;
}

static uint8_t darkest_under(const Picture *mask, Footprint box) {
    int darkest = UINT8_MAX;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (int64_t x = box.left; x < box.right; x++) {
            const uint8_t *p = mask->pixels + 4 * (y * mask->width + x);
            const int grey =
                UINT8_MAX - (3 * UINT8_MAX - p[0] - p[1] - p[2]) * p[3] / (3 * UINT8_MAX);
            darkest = grey < darkest ? grey : darkest;
        }
    return (uint8_t)darkest;
}

void shore_read_mask(const Picture *mask, const Frame *frame, uint8_t *jitter) {
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        Footprint box = {.top = y * mask->height / frame->height,
                         .bottom = ceil_div((y + 1) * mask->height, frame->height)};
        for (int64_t x = 0, end; x < frame->width; x = end) {
            box.left = x * mask->width / frame->width;
            box.right = ceil_div((x + 1) * mask->width, frame->width);
            /* All the cells inside one column of the mask are alike. */
            end = max_i64(x + 1, (box.left + 1) * frame->width / mask->width);
            memset(jitter + y * frame->width + x, darkest_under(mask, box), (size_t)(end - x));
        }
    }
}
