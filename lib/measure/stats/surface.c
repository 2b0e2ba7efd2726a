/* The heights, slopes and local relief of one landmass. */
#include "base/parallel.h"
#include "grid/sphere.h"
#include "measure/stats/tally.h"

/* The window is this many blocks across, and moves a block at a time. */
enum { WINDOW_BLOCKS = 5, REACH_BLOCKS = WINDOW_BLOCKS / 2, PIECE = 512 };

static int64_t block_cells(double window_m, double cell_m) {
    return (int64_t)fmin(fmax(round(window_m / cell_m / WINDOW_BLOCKS), 1), (double)FRAME_MAX_SIDE);
}

double fitted_window_m(double window_m, double cell_m) {
    return (double)(WINDOW_BLOCKS * block_cells(window_m, cell_m)) * cell_m;
}

/* Blocks over a landmass's box, with an empty margin. Ranks stand for heights, so 0 is none. */
typedef struct {
    int64_t side, width, height, stride;
    uint32_t *top, *bottom; /* the greatest height, and the least one negated */
    float *relief_m;
} Blocks;

static int64_t block_at(const Blocks *blocks, int64_t x, int64_t y) {
    return (y + REACH_BLOCKS) * blocks->stride + x + REACH_BLOCKS;
}

static void gather_run(const MeasuredGround *terrain, const Landmass *mass, const Run *run,
                       const Blocks *blocks) {
    const float *z = terrain->height + run_start(terrain->frame, run);
    const int64_t start = run_box_column(terrain->frame, mass, run), side = blocks->side;
    int64_t block = block_at(blocks, start / side, (run->row - mass->row) / side);
    for (int64_t i = 0, end = side - start % side; i < run->length; end += side, block++) {
        float high = z[i], low = z[i];
        for (; i < min_i64(end, run->length); i++) {
            high = max_f(high, z[i]);
            low = min_f(low, z[i]);
        }
        blocks->top[block] = max_u32(blocks->top[block], float_rank(high));
        blocks->bottom[block] = max_u32(blocks->bottom[block], float_rank(-low));
    }
}

static void close_ring(const Blocks *blocks) {
    for (int64_t y = 0; y < blocks->height; y++)
        for (int64_t i = 0; i < 2 * REACH_BLOCKS; i++) {
            const int64_t x = i - REACH_BLOCKS + (i < REACH_BLOCKS ? 0 : blocks->width);
            const int64_t to = block_at(blocks, x, y),
                          from = block_at(blocks, wrap_i64(x, blocks->width), y);
            blocks->top[to] = blocks->top[from];
            blocks->bottom[to] = blocks->bottom[from];
        }
}

SIMD_INLINE uint32_t window_top(const uint32_t *centre, int64_t stride) {
    uint32_t top = 0;
    UNROLLED
    for (int y = -REACH_BLOCKS; y <= REACH_BLOCKS; y++) {
        UNROLLED
        for (int x = -REACH_BLOCKS; x <= REACH_BLOCKS; x++)
            top = max_u32(top, centre[y * stride + x]);
    }
    return top;
}

SIMD_KERNEL(relief_row, (Blocks blocks, int64_t first), (blocks, first)) {
    SIMD_LOOP
    for (int64_t i = first; i < first + blocks.width; i++)
        blocks.relief_m[i] = rank_float(window_top(blocks.top + i, blocks.stride)) +
                             rank_float(window_top(blocks.bottom + i, blocks.stride));
}

/* On a sphere a square takes more of the narrow blocks. `tops` has room for two rows. */
static void wide_relief_row(const Blocks *blocks, int64_t y, double breadth, bool rings,
                            uint32_t *tops) {
    const int64_t width = blocks->width, first = block_at(blocks, 0, y);
    const int64_t reach = (int64_t)fmin(WINDOW_BLOCKS / breadth / 2, (double)width);
    uint32_t *bottoms = tops + width;
    for (int64_t x = 0; x < width; x++) {
        tops[x] = bottoms[x] = 0;
        for (int down = -REACH_BLOCKS; down <= REACH_BLOCKS; down++) {
            tops[x] = max_u32(tops[x], blocks->top[first + x + down * blocks->stride]);
            bottoms[x] = max_u32(bottoms[x], blocks->bottom[first + x + down * blocks->stride]);
        }
    }
    for (int64_t x = 0; x < width; x++) {
        uint32_t top = 0, bottom = 0;
        for (int64_t i = x - reach; blocks->top[first + x] && i <= x + reach; i++) {
            top = max_u32(top, tops[extend_i64(i, width, rings)]);
            bottom = max_u32(bottom, bottoms[extend_i64(i, width, rings)]);
        }
        blocks->relief_m[first + x] = rank_float(top) + rank_float(bottom);
    }
}

static Status find_relief(const MeasuredGround *terrain, const Landmass *mass, Pool *pool,
                          Blocks *out) {
    Blocks blocks = {.side = block_cells(terrain->window_m, terrain->frame->cell_m)};
    blocks.width = ceil_div(mass->width, blocks.side);
    blocks.height = ceil_div(mass->height, blocks.side);
    blocks.stride = blocks.width + 2 * REACH_BLOCKS;
    const int64_t size = blocks.stride * (blocks.height + 2 * REACH_BLOCKS);
    blocks.top = POOL_ARRAY(pool, uint32_t, size);
    blocks.bottom = POOL_ARRAY(pool, uint32_t, size);
    blocks.relief_m = POOL_ARRAY(pool, float, size);
    const Frame *frame = terrain->frame;
    uint32_t *tops = frame->sphere ? POOL_ARRAY(pool, uint32_t, 2 * size) : NULL;
    TRY(pool_status(pool));
    for (int64_t i = 0; i < mass->run_count; i++)
        gather_run(terrain, mass, &mass->runs[i], &blocks);
    if (mass->rings)
        close_ring(&blocks);
    PARALLEL_FOR(y, 0, blocks.height, size) {
        const double middle = (double)(mass->row + y * blocks.side) + (double)(blocks.side - 1) / 2;
        if (tops)
            wide_relief_row(&blocks, y, frame_row_breadth(frame, middle), mass->rings,
                            tops + 2 * y * blocks.width);
        else
            relief_row(blocks, block_at(&blocks, 0, y));
    }
    *out = blocks;
    return OK;
}

/* Centred where both sides have a height, and else from the side that has. */
SIMD_INLINE float difference(float before, float here, float after) {
    const bool has_before = before == before, has_after = after == after;
    return ((has_after ? after : here) - (has_before ? before : here)) *
           ((has_before & has_after) ? 0.5F : 1);
}

/* For a slope of 0 or more, to within 0.001 degrees. The series is in t / (1 + sqrt(1 + t^2)), the
 * tangent of half the angle, halved once more. */
SIMD_INLINE float degrees_of(float slope) {
    const float half = slope / (1 + sqrtf(1 + slope * slope));
    const float t = half / (1 + sqrtf(1 + half * half)), t2 = t * t;
    return (float)(4 * 180 / PI) * t *
           (1 - t2 * (1 / 3.0F - t2 * (0.2F - t2 * (1 / 7.0F - t2 * (1 / 9.0F)))));
}

/* `row` starts one cell to the west. */
SIMD_KERNEL(slope_piece,
            (const float *above, const float *row, const float *below, float per_cell,
             float per_column, int64_t count, float *slope_deg),
            (above, row, below, per_cell, per_column, count, slope_deg)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float east = per_column * difference(row[i], row[i + 1], row[i + 2]);
        const float north = per_cell * difference(below[i], row[i + 1], above[i]);
        slope_deg[i] = degrees_of(sqrtf(east * east + north * north));
    }
}

static float height_beside(const Frame *frame, const float *row, int64_t x) {
    return frame_wraps(frame)           ? row[wrap_i64(x, frame->width)]
           : x < 0 || x >= frame->width ? NAN
                                        : row[x];
}

static void find_slopes(const MeasuredGround *terrain, Run piece, double breadth,
                        float *slope_deg) {
    const Frame *frame = terrain->frame;
    const float *row = terrain->height + piece.row * frame->width, *z = row + piece.column;
    float padded[PIECE + 2], beyond[PIECE];
    memcpy(padded + 1, z, (size_t)piece.length * sizeof *z);
    padded[0] = height_beside(frame, row, piece.column - 1);
    padded[piece.length + 1] = height_beside(frame, row, piece.column + piece.length);
    const bool is_first = piece.row == 0, is_last = piece.row == frame->height - 1;
    for (int i = 0; (is_first || is_last) && i < piece.length; i++)
        beyond[i] = NAN;
    slope_piece(is_first ? beyond : z - frame->width, padded, is_last ? beyond : z + frame->width,
                (float)(1 / frame->cell_m), (float)(1 / (frame->cell_m * breadth)), piece.length,
                slope_deg);
}

static void tally_piece(const MeasuredGround *terrain, const Landmass *mass, const Blocks *blocks,
                        Run piece, Tally *tally) {
    const float *z = terrain->height + piece.row * terrain->frame->width + piece.column;
    const double breadth = frame_row_breadth(terrain->frame, piece.row);
    const int64_t weight = max_i64(nearest_i64(breadth * (double)full_weight(terrain->frame)), 1);
    float values[PIECE];
    tally->cells += piece.length;
    bins_count(&tally->height_m, z, piece.length, weight);
    for (int i = 0; i < piece.length; i++)
        tally->height_sum += (uint64_t)weight * (uint64_t)(int64_t)(z[i] / (float)HEIGHT_UNIT);
    find_slopes(terrain, piece, breadth, values);
    bins_count(&tally->slope_deg, values, piece.length, weight);
    const int64_t start = run_box_column(terrain->frame, mass, &piece), side = blocks->side;
    int64_t block = block_at(blocks, start / side, (piece.row - mass->row) / side);
    for (int64_t i = 0, end = side - start % side; i < piece.length; end += side, block++)
        for (; i < min_i64(end, piece.length); i++)
            values[i] = blocks->relief_m[block];
    bins_count(&tally->relief_m, values, piece.length, weight);
}

static void tally_run(const MeasuredGround *terrain, const Landmass *mass, const Blocks *blocks,
                      Run run, Tally *tallies) {
    const int64_t row = run.row * terrain->frame->width;
    for (int32_t x = run.column, end = x + run.length; x < end;) {
        const int class = terrain_class_at(terrain, row + x);
        Run piece = {run.row, x, 1};
        while (x + piece.length < end && piece.length < PIECE &&
               terrain_class_at(terrain, row + x + piece.length) == class)
            piece.length++;
        tally_piece(terrain, mass, blocks, piece, &tallies[class]);
        x += piece.length;
    }
}

Status tally_surface(const MeasuredGround *terrain, const Landmass *mass, Tally *sets) {
    Pool pool = {0};
    Blocks blocks;
    const Status status = find_relief(terrain, mass, &pool, &blocks);
    if (!status.failed) {
        PARALLEL_FOR(i, 0, mass->run_count, mass->cells)
            tally_run(terrain, mass, &blocks, mass->runs[i], tallies_of_thread(terrain, sets));
    }
    pool_free(&pool);
    return status;
}
