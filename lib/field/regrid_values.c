#include "field/regrid.h"

#include "base/parallel.h"
#include "grid/sphere.h"

Footprint regrid_footprint(const Frame *from, const Frame *to, int64_t x, int64_t y) {
    const int64_t left = min_i64(regrid_first(x, to->width, from->width), from->width - 1);
    const int64_t top = min_i64(regrid_first(y, to->height, from->height), from->height - 1);
    return (Footprint){left, max_i64(regrid_first(x + 1, to->width, from->width), left + 1), top,
                       max_i64(regrid_first(y + 1, to->height, from->height), top + 1)};
}

static float mean_under(const Frame *from, const float *values, Footprint box) {
    double sum = 0, count = 0;
    for (int64_t y = box.top; y < box.bottom; y++)
        for (const float *v = values + y * from->width + box.left;
             v < values + y * from->width + box.right; v++) {
            sum += isnan(*v) ? 0 : *v;
            count += !isnan(*v);
        }
    return count > 0 ? (float)(sum / count) : NAN;
}

static float bounded_cubic(const float v[4], float t) {
    return clamp_f(cubic(v[0], v[1], v[2], v[3], t), min_f(v[1], v[2]), max_f(v[1], v[2]));
}

static float interpolate(const Frame *from, const float *values, Position x, Position y) {
    float patch[4][4], rows[4];
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++)
            patch[j][i] = values[clamp_i64(y.index + j - 1, 0, from->height - 1) * from->width +
                                 extend_i64(x.index + i - 1, from->width, frame_wraps(from))];
    const float nearest = patch[y.fraction < 0.5F ? 1 : 2][x.fraction < 0.5F ? 1 : 2];
    if (!isfinite(nearest))
        return nearest;
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++)
            patch[j][i] = isfinite(patch[j][i]) ? patch[j][i] : nearest;
        rows[j] = bounded_cubic(patch[j], x.fraction);
    }
    return bounded_cubic(rows, y.fraction);
}

void regrid_values(const Frame *from, const float *values, const Frame *to, float *result) {
    const bool coarser = (double)from->width >= REGRID_COARSER * (double)to->width;
    PARALLEL_FOR(y, 0, to->height, frame_cells(to))
        for (int64_t x = 0; x < to->width; x++)
            result[y * to->width + x] =
                coarser ? mean_under(from, values, regrid_footprint(from, to, x, y))
                        : interpolate(from, values, regrid_position(x, from->width, to->width),
                                      regrid_position(y, from->height, to->height));
}

Status regrid_frame(const Frame *from, double width_m, double cell_m, Frame *to) {
    if (from->sphere)
        return sphere_fit(from->width, from->height, width_m, cell_m, to);
    TRY(frame_fit(from->width, from->height, width_m, cell_m, from->wrap, to));
    to->crs = from->crs;
    to->georeferenced = from->georeferenced;
    const double scales[3] = {1, (double)from->width / (double)to->width,
                              (double)from->height / (double)to->height};
    for (int i = 0; i < 6; i++)
        to->geotransform[i] = from->geotransform[i] * scales[i % 3];
    return OK;
}
