#include "field/regrid.h"

#include "base/parallel.h"
#include "grid/sphere.h"

Footprint regrid_footprint(const Frame *from, const Frame *to, int64_t x, int64_t y) {
    const int64_t left = min_i64(regrid_first(x, to->width, from->width), from->width - 1);
    const int64_t top = min_i64(regrid_first(y, to->height, from->height), from->height - 1);
    return (Footprint){left, max_i64(regrid_first(x + 1, to->width, from->width), left + 1), top,
                       max_i64(regrid_first(y + 1, to->height, from->height), top + 1)};
}

/* The rows weigh from `north` at the top to `south` just below the bottom. */
static float mean_under(const Frame *from, const float *values, Footprint box, double north,
                        double south) {
    double sum = 0, count = 0;
    for (int64_t y = box.top; y < box.bottom; y++) {
        const double breadth =
            north + (south - north) * (double)(y - box.top) / (double)(box.bottom - box.top);
        for (const float *v = values + y * from->width + box.left;
             v < values + y * from->width + box.right; v++) {
            sum += isnan(*v) ? 0 : *v * breadth;
            count += isnan(*v) ? 0 : breadth;
        }
    }
    return count > 0 ? (float)(sum / count) : NAN;
}

static float bounded_cubic(const float v[4], float t) {
    return clamp_f(cubic(v[0], v[1], v[2], v[3], t), min_f(v[1], v[2]), max_f(v[1], v[2]));
}

/* Past an edge is the nearest cell, and past a pole is the one across it. */
static inline int64_t cell_or_beyond(const Frame *frame, int64_t x, int64_t y) {
    if ((y < 0 || y >= frame->height) && frame->sphere && frame_wraps(frame))
        return frame_nearest_cell(frame, x + frame->width / 2,
                                  y < 0 ? -1 - y : 2 * frame->height - 1 - y);
    return frame_nearest_cell(frame, x, y);
}

static float interpolate(const Frame *from, const float *values, Position x, Position y) {
    float patch[4][4], rows[4];
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++)
            patch[j][i] = values[cell_or_beyond(from, x.index + i - 1, y.index + j - 1)];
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
    PARALLEL_FOR(y, 0, to->height, frame_cells(to)) {
        const Footprint rows = regrid_footprint(from, to, 0, y);
        const double north = frame_row_breadth(from, (double)rows.top);
        const double last = frame_row_breadth(from, (double)rows.bottom - 1);
        const double south = last + (last - north) / (double)max_i64(rows.bottom - rows.top - 1, 1);
        for (int64_t x = 0; x < to->width; x++)
            result[y * to->width + x] =
                coarser ? mean_under(from, values, regrid_footprint(from, to, x, y), north, south)
                        : interpolate(from, values, regrid_position(x, from->width, to->width),
                                      regrid_position(y, from->height, to->height));
    }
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
