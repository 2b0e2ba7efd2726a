#include "field/fabric.h"

#include "base/parallel.h"
#include "field/regrid.h"
#include "grid/sphere.h"

#define NODES_PER_WAVE 4 /* of the shortest, which a cubic then follows closely */

enum { CUBIC_TAPS = 4, PATCH_ROWS = 64 };

static void weave_sphere(Fabric *fabric, const Fractal *fractal, double spacing) {
    const Frame *frame = fabric->frame;
    const int64_t columns = fabric->columns, rows = fabric->rows;
    /* The second row of nodes is the north edge, which must be the noise's pole. */
    PARALLEL_FOR(y, 0, rows, columns * rows)
        fractal_add_row(fractal, 0, (double)(y - 1) * spacing, spacing, columns, 1,
                        fabric->nodes + y * columns);
    double area = 0; /* nodes are counted as they add up to whole ones */
    for (int64_t y = 1; y < rows - 2; y++) {
        const double breadth =
            frame_row_breadth(frame, (double)(y - 1) * spacing - 0.5 - (double)frame->row);
        for (int64_t x = 1; x <= columns - CUBIC_TAPS; x++) {
            area += breadth;
            if (area >= 1) {
                area--;
                fabric->histogram->counts[histogram_bin(fabric->nodes[y * columns + x])]++;
            }
        }
    }
}

static void weave_patch(const Fabric *fabric, const Fractal *fractal, NoisePatch patch) {
    float *nodes = fabric->nodes + patch.row * patch.stride + patch.column;
    for (int32_t y = 0; y < patch.rows; y++) /* adding to a new page would fault twice */
        memset(nodes + y * patch.stride, 0, (size_t)patch.columns * sizeof *nodes);
    for (int i = 0; i < fractal->count; i++)
        noise_add_patch(&fractal->octaves[i], patch, fractal->amplitudes[i], nodes);
}

static void weave_flat(Fabric *fabric, const Fractal *fractal, double spacing) {
    const int64_t columns = fabric->columns, rows = fabric->rows;
    const int64_t across = ceil_div(columns, NOISE_PATCH_COLUMNS);
    PARALLEL_FOR(i, 0, across * ceil_div(rows, PATCH_ROWS), columns * rows) {
        const int64_t x = i % across * NOISE_PATCH_COLUMNS, y = i / across * PATCH_ROWS;
        weave_patch(fabric, fractal,
                    (NoisePatch){(int32_t)x, (int32_t)y,
                                 (int32_t)min_i64(NOISE_PATCH_COLUMNS, columns - x),
                                 (int32_t)min_i64(PATCH_ROWS, rows - y), spacing, columns});
    }
    for (int64_t y = 1; y < rows - 2; y++)
        for (int64_t x = 1; x <= columns - CUBIC_TAPS; x++)
            fabric->histogram->counts[histogram_bin(fabric->nodes[y * columns + x])]++;
}

Status fabric_make(const Frame *frame, const Fractal *fractal, Pool *pool, Fabric *fabric) {
    const double width = (double)frame->world_width;
    const double across =
        fmin(width, fmax(CUBIC_TAPS, ceil(NODES_PER_WAVE * width / fractal->shortest_cells)));
    const double spacing = width / across;
    const int64_t columns = (int64_t)across + CUBIC_TAPS,
                  rows = (int64_t)((double)frame->world_height / spacing) + CUBIC_TAPS;
    float *nodes = POOL_ARRAY(pool, float, (columns * rows));
    *fabric = (Fabric){frame, columns, rows, across / width, nodes, POOL_ARRAY(pool, Histogram, 1)};
    TRY(pool_status(pool));
    (frame->sphere ? weave_sphere : weave_flat)(fabric, fractal, spacing);
    return OK;
}

/* Cells of the world that do not cross its seam. */
SIMD_KERNEL(interpolate_row,
            (const Fabric *fabric, int32_t x, int64_t y, int32_t count, float *values),
            (fabric, x, y, count, values)) {
    const double per_cell = fabric->nodes_per_cell, south = ((double)y + 0.5) * per_cell;
    const int64_t stride = fabric->columns;
    const int32_t first = (int32_t)((x + 0.5) * per_cell),
                  needed = (int32_t)((x + count - 0.5) * per_cell) - first + CUBIC_TAPS;
    const float *node = fabric->nodes + (int64_t)south * stride + first;
    const float down = (float)(south - floor(south));
    float line[FABRIC_PIECE + CUBIC_TAPS];
    SIMD_LOOP
    for (int32_t i = 0; i < needed; i++)
        line[i] =
            cubic(node[i], node[stride + i], node[2 * stride + i], node[3 * stride + i], down);
    if (per_cell == 1) { /* then nothing need be gathered */
        SIMD_LOOP
        for (int32_t i = 0; i < count; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): as below
            values[i] = cubic(line[i], line[i + 1], line[i + 2], line[i + 3], 0.5F);
        return;
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const double east = (x + i + 0.5) * per_cell;
        const int32_t whole = (int32_t)east, at = whole - first;
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `needed` covers the last cell's taps
        values[i] =
            cubic(line[at], line[at + 1], line[at + 2], line[at + 3], (float)(east - whole));
    }
}

void fabric_row(const Fabric *fabric, int64_t x, int64_t y, int64_t count, float *values) {
    const Frame *frame = fabric->frame;
    const int64_t start = wrap_i64(frame->column + x, frame->world_width);
    const int64_t before_seam = min_i64(count, frame->world_width - start);
    interpolate_row(fabric, (int32_t)start, frame->row + y, (int32_t)before_seam, values);
    if (before_seam < count)
        interpolate_row(fabric, 0, frame->row + y, (int32_t)(count - before_seam),
                        values + before_seam);
}

float fabric_quantile(const Fabric *fabric, double share) {
    if (share <= 0 || share >= 1)
        return share <= 0 ? -INFINITY : INFINITY;
    return histogram_quantile(fabric->histogram, share);
}
