#include "tile/refine/plane.h"

#include "base/numeric.h"
#include "base/parallel.h"

SIMD_KERNEL(filter_run, (const float *in, int64_t step, int64_t count, float side, float *out),
            (in, step, count, side, out)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        out[i] = in[i] + side * ((in[i - step] - in[i]) + (in[i + step] - in[i]));
}

void plane_filter(const Plane *plane, float *values, float side, int64_t step) {
    const int64_t width = plane->width, cells = width * plane->height;
    if (width <= 2 * step)
        return;
    PARALLEL_FOR(y, 0, plane->height, cells) {
        const float *in = values + y * width;
        float *out = plane->scratch + y * width;
        memcpy(out, in, (size_t)step * sizeof *out);
        filter_run(in + step, step, width - 2 * step, side, out + step);
        memcpy(out + width - step, in + width - step, (size_t)step * sizeof *out);
    }
    PARALLEL_FOR(y, step, max_i64(plane->height - step, step), cells)
        filter_run(plane->scratch + y * width, step * width, width, side, values + y * width);
}

void plane_blur(const Plane *plane, float *values, int64_t widest) {
    for (int64_t step = 1; step <= widest; step *= 2)
        plane_filter(plane, values, PLANE_BLUR, step);
}

int64_t plane_blur_step(double deviation_cells) {
    int64_t step = 1;
    while (1.13 * (double)step < deviation_cells)
        step *= 2;
    return step;
}
