#include "field/blur.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/sphere.h"

enum { BOXES = 3, STRIP = 512, LANES = 32, BALANCING_ROUNDS = 12 };

static const float ZEROS[STRIP];

/* `radius` whole cells each way, and `fringe` of one more, so that any width can be had. */
typedef struct {
    int64_t radius;
    double fringe, scale;
} Box;

static Box box_of_variance(double variance) {
    const double r = floor((sqrt(1 + 12 * variance) - 1) / 2);
    const double fringe =
        (2 * r + 1) * (variance - r * (r + 1) / 3) / (2 * ((r + 1) * (r + 1) - variance));
    return (Box){(int64_t)r, fringe, 1 / (2 * r + 1 + 2 * fringe)};
}

static inline double sample(const float *row, int64_t x, int64_t width, bool wrap) {
    return x >= 0 && x < width ? row[x] : wrap ? row[wrap_i64(x, width)] : 0;
}

static void box_along_row(const float *from, int64_t width, bool wrap, Box box, float *to) {
    double sum = 0;
    for (int64_t x = -box.radius; x <= box.radius; x++)
        sum += sample(from, x, width, wrap);
    double behind = sample(from, -box.radius - 1, width, wrap);
    for (int64_t x = 0; x < width; x++) {
        const double ahead = sample(from, x + box.radius + 1, width, wrap);
        to[x] = (float)((sum + box.fringe * (behind + ahead)) * box.scale);
        behind = sample(from, x - box.radius, width, wrap);
        sum += ahead - behind;
    }
}

/* box_along_row on `lanes` lines at once, whose values lie side by side. */
SIMD_INLINE const float *lanes_at(const float *from, int64_t x, int64_t length, bool wrap,
                                  int64_t lanes) {
    return x >= 0 && x < length ? from + x * lanes
           : wrap               ? from + wrap_i64(x, length) * lanes
                                : ZEROS;
}

SIMD_INLINE void box_along_lanes(const float *from, int64_t length, bool wrap, int64_t lanes,
                                 Box box, float *to) {
    double sum[LANES] = {0}, behind[LANES];
    const float *first = lanes_at(from, -box.radius - 1, length, wrap, lanes);
    for (int64_t i = 0; i < lanes; i++)
        behind[i] = first[i];
    for (int64_t x = -box.radius; x <= box.radius; x++) {
        const float *values = lanes_at(from, x, length, wrap, lanes);
        for (int64_t i = 0; i < lanes; i++)
            sum[i] += values[i];
    }
    for (int64_t x = 0; x < length; x++) {
        const float *ahead = lanes_at(from, x + box.radius + 1, length, wrap, lanes),
                    *leaving = lanes_at(from, x - box.radius, length, wrap, lanes);
        SIMD_LOOP
        for (int64_t i = 0; i < lanes; i++) {
            const double entering = ahead[i], left = leaving[i];
            to[x * lanes + i] = (float)((sum[i] + box.fringe * (behind[i] + entering)) * box.scale);
            behind[i] = left;
            sum[i] += entering - left;
        }
    }
}

/* The rows of an array, or its columns. */
typedef struct {
    int64_t count, length;
    int64_t apart, step; /* from a value to that of the next line, and to the next of its own */
    bool wrap;
    Box box;
} Lines;

/* Unrolled, whole vectors of a band of rows are read at once, and shuffled. */
#define ALL_LANES _Pragma("GCC unroll 32")

SIMD_INLINE void blur_lanes(const Lines *lines, int64_t apart, int64_t step, int64_t lanes,
                            float *restrict values, float *restrict scratch) {
    const int64_t length = lines->length;
    float *const sides[2] = {scratch, scratch + length * lanes};
    SIMD_LOOP
    for (int64_t x = 0; x < length; x++) {
        ALL_LANES
        for (int64_t i = 0; i < lanes; i++)
            scratch[x * lanes + i] = values[x * step + i * apart];
    }
    for (int i = 0; i < BOXES; i++)
        box_along_lanes(sides[i % 2], length, lines->wrap, lanes, lines->box, sides[1 - i % 2]);
    SIMD_LOOP
    for (int64_t x = 0; x < length; x++) {
        ALL_LANES
        for (int64_t i = 0; i < lanes; i++)
            values[x * step + i * apart] = sides[BOXES % 2][x * lanes + i];
    }
}

/* A whole band of columns, and one of rows, each have code of their own. */
SIMD_KERNEL(blur_band, (const Lines *lines, int64_t lanes, float *values, float *scratch),
            (lines, lanes, values, scratch)) {
    if (lanes < LANES)
        blur_lanes(lines, lines->apart, lines->step, lanes, values, scratch);
    else if (lines->apart == 1)
        blur_lanes(lines, 1, lines->step, LANES, values, scratch);
    else
        blur_lanes(lines, lines->apart, 1, LANES, values, scratch);
}

/* Each band of lines is copied out, and stays in the cache for all its boxes. */
static Status blur_lines(const Lines *lines, float *values) {
    const int64_t bands = ceil_div(lines->count, LANES), cells = lines->count * lines->length,
                  each = 2 * lines->length * min_i64(lines->count, LANES),
                  parts = min_i64(bands, parallel_threads(cells));
    Pool pool = {0};
    float *scratch = POOL_ARRAY(&pool, float, parts *each);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(cells)
    for (int64_t part = 0; part < parts; part++)
        for (int64_t band = bands * part / parts; band < bands * (part + 1) / parts; band++)
            blur_band(lines, min_i64(LANES, lines->count - band * LANES),
                      values + band * LANES * lines->apart, scratch + part * each);
    pool_free(&pool);
    return OK;
}

static Box box_for(double sigma_cells, int64_t cells) {
    const double sigma = fmin(sigma_cells, 2 * (double)cells); /* any wider is just as flat */
    return box_of_variance(sigma * sigma / BOXES);
}

Status blur(float *values, int64_t width, int64_t height, bool wrap, double sigma_cells) {
    TRY(blur_lines(&(Lines){height, width, width, 1, wrap, box_for(sigma_cells, width)}, values));
    return blur_lines(&(Lines){width, height, 1, width, false, box_for(sigma_cells, height)},
                      values);
}

/* A meridian and the one opposite make a loop of twice the world's rows. A box goes round it with
 * each row scaled on the way in and on the way out. */
typedef struct {
    const Frame *frame;
    Box box;
    double *in, *out; /* by the world's rows */
} Meridians;

static inline int64_t row_of_loop(int64_t step, int64_t rows) {
    step = wrap_i64(step, 2 * rows);
    return step < rows ? step : 2 * rows - 1 - step;
}

/* Sinkhorn's scaling, with `in` = `out` times the breadth. It keeps both a level and a sum by area,
 * and so drifts away from a pole just as diffusion does. */
static void balance_meridians(Meridians *m) {
    const int64_t rows = m->frame->world_height, radius = m->box.radius;
    /* Its first guess is good away from the poles, and a box that is not all round holds none. */
    const bool is_ring = frame_wraps(m->frame);
    for (int64_t step = 0; step < (is_ring ? rows : m->frame->height); step++) {
        const int64_t y = is_ring ? step : row_of_loop(m->frame->row + step, rows);
        m->in[y] = sqrt(frame_row_breadth(m->frame, (double)(y - m->frame->row)));
        m->out[y] = 1 / m->in[y];
    }
    for (int round = 1; is_ring && round <= BALANCING_ROUNDS; round++) {
        double sum = 0, *next = m->out + rows;
        for (int64_t y = -radius; y <= radius; y++)
            sum += m->in[row_of_loop(y, rows)];
        for (int64_t y = 0; y < rows; y++) {
            const double ahead = m->in[row_of_loop(y + radius + 1, rows)];
            const double behind = m->in[row_of_loop(y - radius - 1, rows)];
            next[y] = 1 / ((sum + m->box.fringe * (behind + ahead)) * m->box.scale);
            sum += ahead - m->in[row_of_loop(y - radius, rows)];
        }
        for (int64_t y = 0; y < rows; y++) {
            const double change = next[y] / m->out[y];
            m->in[y] *= round < BALANCING_ROUNDS ? sqrt(change) : 1;
            m->out[y] *= round < BALANCING_ROUNDS ? sqrt(change) : change;
        }
    }
}

typedef struct {
    const float *values;
    double scale;
} Tap;

/* The strip at column `x`, at a step round the loop that is counted from the window's first row. */
static inline Tap tap_at(const Meridians *m, const float *from, int64_t x, int64_t step) {
    const Frame *frame = m->frame;
    const int64_t rows = frame->world_height, row = row_of_loop(frame->row + step, rows);
    const bool opposite = wrap_i64(frame->row + step, 2 * rows) >= rows;
    if (!frame_wraps(frame) || frame->row < 0 || frame->row + frame->height > rows)
        return (Tap){step >= 0 && step < frame->height ? from + step * frame->width + x : ZEROS,
                     m->in[row]};
    if (row < frame->row || row >= frame->row + frame->height)
        return (Tap){ZEROS, 0};
    const int64_t half = frame->width / 2, column = !opposite ? x : x < half ? x + half : x - half;
    return (Tap){from + (row - frame->row) * frame->width + column, m->in[row]};
}

SIMD_KERNEL(box_round_meridians,
            (const Meridians *m, const float *from, int64_t x, int64_t count, float *to),
            (m, from, x, count, to)) {
    const Box box = m->box;
    double sum[STRIP] = {0};
    for (int64_t y = -box.radius; y <= box.radius; y++) {
        const Tap tap = tap_at(m, from, x, y);
        for (int64_t i = 0; i < count; i++)
            sum[i] += tap.scale * tap.values[i];
    }
    for (int64_t y = 0; y < m->frame->height; y++) {
        const Tap behind = tap_at(m, from, x, y - box.radius - 1),
                  leaving = tap_at(m, from, x, y - box.radius),
                  ahead = tap_at(m, from, x, y + box.radius + 1);
        const double scale =
            box.scale * m->out[row_of_loop(m->frame->row + y, m->frame->world_height)];
        float *row = to + y * m->frame->width + x;
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++) {
            const double entering = ahead.scale * ahead.values[i];
            row[i] = (float)((sum[i] + box.fringe * (behind.scale * behind.values[i] + entering)) *
                             scale);
            sum[i] += entering - leaving.scale * leaving.values[i];
        }
    }
}

/* No strip crosses the middle column, so that the strip opposite is in one piece too. */
static void box_meridians(const Meridians *m, const float *from, float *to) {
    const int64_t width = m->frame->width, half = width / 2, strips = ceil_div(width - half, STRIP);
    PARALLEL_JOBS(frame_cells(m->frame))
    for (int64_t job = 0; job < 2 * strips; job++) {
        const int64_t x = job % 2 * half + job / 2 * STRIP, end = job % 2 ? width : half;
        if (x < end)
            box_round_meridians(m, from, x, min_i64(STRIP, end - x), to);
    }
}

/* The widest box is once round its parallel, and leaves the mean. */
static void box_parallels(const Frame *frame, const float *from, double variance, float *to) {
    const double turn = (double)frame->world_width;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const double breadth = frame_row_breadth(frame, (double)y);
        const Box box =
            box_of_variance(fmin(variance / (breadth * breadth), (turn * turn + 2) / 12));
        box_along_row(from + y * frame->width, frame->width, frame_wraps(frame), box,
                      to + y * frame->width);
    }
}

/* Parallels and meridians take turns, since near a pole their order matters. */
static Status blur_sphere(const Frame *frame, float *values, double sigma_cells) {
    const int64_t rows = frame->world_height;
    const double sigma = fmin(sigma_cells, (double)rows), variance = sigma * sigma / BOXES;
    Pool pool = {0};
    float *spare = POOL_ARRAY(&pool, float, frame_cells(frame));
    Meridians meridians = {frame, box_of_variance(variance), POOL_ARRAY(&pool, double, rows),
                           POOL_ARRAY(&pool, double, 2 * rows)};
    TRY(pool_status(&pool));
    balance_meridians(&meridians);
    for (int i = 0; i < BOXES; i++) {
        box_parallels(frame, values, i ? variance : variance / 2, spare);
        box_meridians(&meridians, spare, values);
    }
    box_parallels(frame, values, variance / 2, spare);
    memory_copy(values, spare, frame_cells(frame) * (int64_t)sizeof *values);
    pool_free(&pool);
    return OK;
}

Status blur_frame(const Frame *frame, float *values, double sigma_cells) {
    return frame->sphere
               ? blur_sphere(frame, values, sigma_cells)
               : blur(values, frame->width, frame->height, frame_wraps(frame), sigma_cells);
}

Status blur_frame_weighted(const Frame *frame, float *values, float *weights, double sigma_cells) {
    const int64_t cells = frame_cells(frame);
    TRY(blur_frame(frame, values, sigma_cells));
    TRY(blur_frame(frame, weights, sigma_cells));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        values[i] /= max_f(weights[i], 1e-6F);
    return OK;
}

static Status blur_of_ones(float *profile, int64_t count, bool wrap, double sigma_cells) {
    Pool pool = {0};
    float *lines[2] = {POOL_ARRAY(&pool, float, count), profile};
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < count; i++)
        lines[0][i] = 1;
    for (int i = 0; i < BOXES; i++)
        box_along_row(lines[i % 2], count, wrap, box_for(sigma_cells, count), lines[1 - i % 2]);
    pool_free(&pool);
    return OK;
}

Status blur_frame_of_ones(const Frame *frame, double sigma_cells, float *across, float *down) {
    const bool endless =
        frame->sphere && frame_wraps(frame) && frame->height == frame->world_height;
    TRY(blur_of_ones(across, frame->width, frame_wraps(frame), sigma_cells));
    return blur_of_ones(down, frame->height, endless, sigma_cells);
}

Status blur_frame_level(const Frame *frame, float *values, double sigma_cells) {
    Pool pool = {0};
    float *across = POOL_ARRAY(&pool, float, frame->width + frame->height);
    TRY(pool_status(&pool));
    Status status = blur_frame_of_ones(frame, sigma_cells, across, across + frame->width);
    if (!status.failed)
        status = blur_frame(frame, values, sigma_cells);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++)
            values[y * frame->width + x] /= across[x] * across[frame->width + y];
    pool_free(&pool);
    return status;
}
