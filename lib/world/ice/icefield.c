#include "world/ice/icefield.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"
#include "flow/lake.h"
#include "flow/outlets.h"

Status icefield_route(Icefield *f) {
    float *routed_m = f->spare[2];
    memory_set(routed_m, 0, f->lattice.size * (int64_t)sizeof *routed_m);
    const int64_t width = f->frame.width;
    int holes = 0;
    PARALLEL_FOR_WITH(y, 0, f->frame.height, f->cells, reduction(| : holes))
        for (int64_t x = 0, i = y * width, at = lattice_at(&f->lattice, 0, y); x < width; x++) {
            const bool is_closed = f->lake[i + x] == LAKE_CLOSED;
            f->lattice.kind[at + x] = f->land[i + x] && !is_closed;
            routed_m[at + x] = f->land[i + x] ? f->height_m[i + x] : 0;
            holes |= isnan(f->height_m[i + x]) != 0;
        }
    for (int64_t i = 0; holes && i < f->cells; i++)
        if (isnan(f->height_m[i]))
            outlets_open_void(&f->lattice, routed_m, i % width, i / width);
    outlets_open_edges(&f->lattice, routed_m, (Edges){.always = f->data->open_edges});
    lattice_finish(&f->lattice);
    return network_fill_and_link(&f->network, routed_m, f->filled_m, true);
}

Status icefield_blur(const Icefield *f, const float *values, float sigma_cells, float *blurred,
                     float *weights) {
    PARALLEL_CELLS(f->cells)
    for (int64_t i = 0; i < f->cells; i++) {
        weights[i] = f->land[i];
        blurred[i] = f->land[i] ? values[i] : 0;
    }
    return blur_frame_weighted(&f->frame, blurred, weights, sigma_cells);
}

SIMD_INLINE float slope_of(float east_m, float south_m, float per_m) {
    const float slope = per_m * sqrtf(east_m * east_m + south_m * south_m);
    return slope == slope ? slope : 0;
}

void run_slopes(const Frame *frame, const float *surface_m, Run run, float *slopes) {
    const int64_t width = frame->width, first = run.column, end = first + run.length;
    const bool wraps = frame_wraps(frame);
    const float per_m = 0.5F / (float)frame->cell_m;
    const float stretch = (float)(1 / frame_row_breadth(frame, run.row));
    const float *row = surface_m + run.row * width, *north = row - (run.row > 0) * width,
                *south = row + (run.row + 1 < frame->height) * width;
    SIMD_LOOP
    for (int64_t x = first + 1; x < end - 1; x++)
        slopes[x - first] =
            slope_of(stretch * (row[x + 1] - row[x - 1]), south[x] - north[x], per_m);
    for (int64_t x = first; x < end; x += max_i64(run.length - 1, 1))
        slopes[x - first] = slope_of(
            stretch * (row[extend_i64(x + 1, width, wraps)] - row[extend_i64(x - 1, width, wraps)]),
            south[x] - north[x], per_m);
}

void icefield_slopes(const Icefield *f, const float *surface_m, float *slopes) {
    const int64_t width = f->frame.width;
    PARALLEL_FOR(y, 0, f->frame.height, f->cells)
        run_slopes(&f->frame, surface_m, (Run){(int32_t)y, 0, (int32_t)width}, slopes + y * width);
}

Status icefield_smooth_slopes(const Icefield *f, float sigma_cells, float *slopes, float *weights) {
    icefield_slopes(f, f->height_m, slopes);
    return icefield_blur(f, slopes, sigma_cells, slopes, weights);
}

void icefield_add_noise(const Icefield *f, uint32_t use, float wavelength_cells, int octaves,
                        float amplitude, float *values) {
    const Frame *frame = &f->frame;
    const Fractal noise =
        fractal_make(frame, max_f(wavelength_cells, 3), octaves, 0.48, icefield_seed(f, use));
    PARALLEL_FOR(y, 0, frame->height, f->cells)
        fractal_add_row(&noise, (double)frame->column + 0.5, (double)(frame->row + y) + 0.5, 1,
                        frame->width, amplitude, values + y * frame->width);
}
