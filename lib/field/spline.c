#include "field/spline.h"

#include "base/parallel.h"
#include "field/regrid.h"

enum { RIM = 2 }; /* the rows that are kept beyond the first, and beyond the last */

SIMD_INLINE float b_spline(float a, float b, float c, float d, float t) {
    const float s = 1 - t, t2 = t * t;
    return b + (s * s * s * (a - b) + (1 + 3 * (t + t2 * s)) * (c - b) + t2 * t * (d - b)) / 6;
}

Frame spline_lattice(const Frame *frame, int64_t side) {
    const int64_t step = ceil_div(max_i64(frame->world_width, frame->world_height), side);
    const int64_t height = ceil_div(frame->world_height, step);
    const int64_t width = frame->sphere ? 2 * height : ceil_div(frame->world_width, step);
    Frame lattice = frame_of_world(
        width, height, frame->cell_m * (double)frame->world_width / (double)width, frame->wrap);
    lattice.sphere = frame->sphere;
    return lattice;
}

Status spline_make(const Frame *lattice, const float *values, const Frame *frame, Pool *pool,
                   Spline *spline) {
    const int64_t rows = lattice->height + 2 * RIM;
    *spline = (Spline){frame, lattice->height, POOL_ARRAY(pool, float, rows * frame->width)};
    Position *places = POOL_ARRAY(pool, Position, frame->width);
    TRY(pool_status(pool));
    for (int64_t x = 0; x < frame->width; x++)
        places[x] = regrid_position((frame->column + x) % frame->world_width, lattice->width,
                                    frame->world_width);
    PARALLEL_FOR(y, 0, rows, rows * frame->width) {
        int64_t turn;
        const float *row = values + regrid_row_beyond(lattice, y - RIM, &turn) * lattice->width;
        for (int64_t x = 0; x < frame->width; x++) {
            float v[4];
            for (int i = 0; i < 4; i++)
                v[i] =
                    row[extend_i64(places[x].index + turn + i - 1, lattice->width, lattice->wrap)];
            spline->wide[y * frame->width + x] =
                b_spline(v[0], v[1], v[2], v[3], places[x].fraction);
        }
    }
    pool_drop(pool, places);
    return OK;
}

SIMD_KERNEL(blend_rows, (const float *const *rows, float t, int64_t count, float *values),
            (rows, t, count, values)) {
    const float *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        values[i] = b_spline(a[i], b[i], c[i], d[i], t);
}

void spline_read(const Spline *spline, int64_t x, int64_t y, int64_t count, float *values) {
    const Frame *frame = spline->frame;
    const Position place = regrid_position(frame->row + y, spline->rows, frame->world_height);
    const float *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] =
            spline->wide +
            clamp_i64(place.index + i - 1 + RIM, 0, spline->rows + 2 * RIM - 1) * frame->width + x;
    blend_rows(rows, place.fraction, count, values);
}
