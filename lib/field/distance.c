#include "field/distance.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/great_circle.h"

enum { STRIP = 1024 };

SIMD_KERNEL(measure_columns,
            (const uint8_t *mask, int64_t width, int64_t height, int64_t count, float reach,
             float *distance),
            (mask, width, height, count, reach, distance)) {
    for (int64_t x = 0; x < count; x++)
        distance[x] = mask[x] ? 0 : reach;
    for (int64_t row = width; row < height * width; row += width) {
        SIMD_LOOP
        for (int64_t i = row; i < row + count; i++) {
            const float from_north = min_f(distance[i - width] + 1, reach);
            distance[i] = mask[i] ? 0 : from_north;
        }
    }
    for (int64_t row = (height - 2) * width; row >= 0; row -= width) {
        SIMD_LOOP
        for (int64_t i = row; i < row + count; i++)
            distance[i] = min_f(distance[i], distance[i + width] + 1);
    }
}

/* One column's squared distance along a row, which is the least from `start` on. */
typedef struct {
    double x, lift, start;
} Parabola;

/* Returns how many parabolas make up the lower envelope. */
static int64_t find_envelope(const float *row, int64_t width, int64_t margin, float reach,
                             Parabola *hull) {
    int64_t count = 0;
    for (int64_t x = -margin; x < width + margin; x++) {
        const double down = row[wrap_i64(x, width)];
        if (down >= reach)
            continue;
        Parabola next = {(double)x, down * down, -INFINITY};
        for (; count; count--) {
            const Parabola *last = &hull[count - 1];
            next.start = ((next.lift - last->lift) / (next.x - last->x) + next.x + last->x) / 2;
            if (next.start > last->start)
                break;
        }
        hull[count++] = next;
    }
    return count;
}

static void measure_row(float *row, int64_t width, int64_t margin, float reach, Parabola *hull) {
    const int64_t count = find_envelope(row, width, margin, reach, hull);
    for (int64_t i = 0; i < count; i++) {
        const double from = hull[i].start > hull[i].x - reach ? hull[i].start : hull[i].x - reach;
        const double to = i + 1 < count && hull[i + 1].start < hull[i].x + reach
                              ? hull[i + 1].start
                              : hull[i].x + reach;
        for (int64_t x = from > 0 ? (int64_t)from : 0; x < width && (double)x <= to; x++) {
            const double across = (double)x - hull[i].x;
            row[x] = min_f(row[x], sqrtf((float)(across * across + hull[i].lift)));
        }
    }
}

Status distance_to_mask(const Frame *frame, const uint8_t *mask, float reach, float *distance) {
    if (frame->sphere)
        return great_circle_to_mask(frame, mask, reach, distance);
    const int64_t width = frame->width, cells = frame_cells(frame);
    const int64_t margin = frame_wraps(frame) ? (int64_t)min_f(reach, (float)width / 2) + 1 : 0;
    Pool pool = {0};
    Parabola *hulls = POOL_ARRAY(&pool, Parabola, (width + 2 * margin) * parallel_threads(cells));
    TRY(pool_status(&pool));
    PARALLEL_JOBS(cells)
    for (int64_t x = 0; x < width; x += STRIP)
        measure_columns(mask + x, width, frame->height, min_i64(STRIP, width - x), reach,
                        distance + x);
    PARALLEL_FOR(y, 0, frame->height, cells)
        measure_row(distance + y * width, width, margin, reach,
                    hulls + (width + 2 * margin) * omp_get_thread_num());
    pool_free(&pool);
    return OK;
}
