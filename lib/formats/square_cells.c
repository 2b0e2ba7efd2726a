#include "formats/square_cells.h"

#include "base/numeric.h"
#include "base/parallel.h"

#define SMALLEST_LIKELY_CELL_M 0.1

bool ground_looks_like_degrees(const Frame *frame, double cell_size) {
    const double *t = frame->geotransform;
    const bool on_a_globe = frame->georeferenced && t[1] == cell_size && t[1] <= 1 &&
                            fabs(t[0]) <= 360 && fabs(t[3]) <= 91 &&
                            t[3] + t[5] * (double)frame->height >= -91;
    return on_a_globe || cell_size < SMALLEST_LIKELY_CELL_M;
}

GroundCell ground_cell_of_angles(const Frame *frame, double unit_deg, double radius_m,
                                 double flattening) {
    const double *t = frame->geotransform, radians = unit_deg * PI / 180;
    const double half = t[5] * (double)frame->height / 2 * radians, middle = t[3] * radians + half;
    const double e2 = flattening * (2 - flattening), sine = portable_sin(middle);
    const double w2 = 1 - e2 * sine * sine, across_m = radius_m / sqrt(w2);
    const double cosine = portable_cos(middle);
    return (GroundCell){fabs(t[1]) * radians * across_m * cosine,
                        fabs(t[5]) * radians * across_m * (1 - e2) / w2,
                        fmax(fabs(portable_cos(middle - half) / cosine - 1),
                             fabs(portable_cos(middle + half) / cosine - 1))};
}

static void swap(float *a, float *b) {
    const float was = *a;
    *a = *b;
    *b = was;
}

void ground_put_north_up(Frame *frame, float *values) {
    double *t = frame->geotransform;
    const int64_t width = frame->width, height = frame->height;
    if (t[2] == 0 && t[4] == 0 && t[1] < 0) {
        for (int64_t y = 0; y < height; y++)
            for (int64_t x = 0; x < width / 2; x++)
                swap(&values[y * width + x], &values[y * width + width - 1 - x]);
        t[0] += t[1] * (double)width;
        t[1] = -t[1];
    }
    if (t[1] * t[5] - t[2] * t[4] > 0) {
        for (int64_t y = 0; y < height / 2; y++)
            for (int64_t x = 0; x < width; x++)
                swap(&values[y * width + x], &values[(height - 1 - y) * width + x]);
        t[0] += t[2] * (double)height;
        t[3] += t[5] * (double)height;
        t[2] = 0 - t[2];
        t[5] = 0 - t[5];
    }
}

Frame ground_square_frame(const Frame *frame, GroundCell cell) {
    Frame square = *frame;
    square.cell_m = fmin(cell.width_m, cell.height_m);
    const double x = square.cell_m / cell.width_m, y = square.cell_m / cell.height_m;
    /* Past the limit, frame_check refuses it. */
    square.width = square.world_width = (int64_t)fmin((double)frame->width / x + 0.5, 1e15);
    square.height = square.world_height = (int64_t)fmin((double)frame->height / y + 0.5, 1e15);
    square.geotransform[1] *= x;
    square.geotransform[4] *= x;
    square.geotransform[2] *= y;
    square.geotransform[5] *= y;
    return square;
}

static float interpolate(const float *line, int64_t stride, int64_t count, bool wrap, double at) {
    const int64_t before = (int64_t)floor(at);
    const float t = (float)(at - (double)before);
    float p[4];
    for (int i = 0; i < 4; i++)
        p[i] = line[extend_i64(before - 1 + i, count, wrap) * stride];
    if (isnan(p[1]) || isnan(p[2]))
        return t < 0.5F ? p[1] : p[2];
    if (isnan(p[0]) || isnan(p[3]))
        return lerp_f(p[1], p[2], t);
    const float a = p[0] - p[1], b = p[2] - p[1], c = p[3] - p[1];
    return p[1] + 0.5F * t * (b - a + t * (2 * a + 4 * b - c + t * (c - a - 3 * b)));
}

void ground_make_square(const Frame *frame, GroundCell cell, const float *values, float *square) {
    const Frame to = ground_square_frame(frame, cell);
    const bool along_rows = cell.width_m > cell.height_m;
    const double step = to.cell_m / fmax(cell.width_m, cell.height_m);
    PARALLEL_FOR(y, 0, to.height, frame_cells(&to))
        for (int64_t x = 0; x < to.width; x++) {
            const double at = ((double)(along_rows ? x : y) + 0.5) * step - 0.5;
            square[y * to.width + x] =
                along_rows
                    ? interpolate(values + y * frame->width, 1, frame->width, frame->wrap, at)
                    : interpolate(values + x, frame->width, frame->height, false, at);
        }
}
