#include "field/noise.h"

#include "base/hash.h"
#include "base/numeric.h"

#define ROW_PITCH 0.8660254 /* the height of a triangle of side 1 */
#define UNIT_DEVIATION 27.0F
#define CELLS_PER_WAVE 1.5 /* the lattice cells in the strongest wavelength */

Noise noise_make(const Frame *frame, double wavelength_cells, uint32_t seed) {
    const double per_cell = fmin(CELLS_PER_WAVE / wavelength_cells, 1);
    if (!frame->wrap)
        return (Noise){seed, INT32_MAX, per_cell};
    const double period = fmax(1, floor((double)frame->world_width * per_cell + 0.5));
    return (Noise){seed, (int32_t)period, period / (double)frame->world_width};
}

/* One lattice point's share: a random gradient under a bump that ends at the far side of each of
 * the point's triangles. */
SIMD_INLINE float corner(uint32_t row_seed, int32_t column, int32_t period, float dx, float dy) {
    UNROLLED /* a sample is under two turns and two lattice cells east */
        for (int turn = 0; turn < 3; turn++) column -= column >= period ? period : 0;
    column += column < 0 ? period : 0;
    const uint32_t h = hash_along(row_seed, column);
    const float gx = (float)(int32_t)(h & 0xffff) - 32767.5F;
    const float gy = (float)(int32_t)(h >> 16) - 32767.5F;
    const float bump = max_f(0.75F - dx * dx - dy * dy, 0), bump2 = bump * bump;
    return bump2 * bump2 * (gx * dx + gy * dy) / sqrtf(gx * gx + gy * gy);
}

/* Adds what one row of lattice points gives. Only the two nearest points reach a sample. */
SIMD_KERNEL(add_lattice_row,
            (Noise noise, uint32_t row_seed, double shift, double start, double step, float dy,
             int32_t count, float amplitude, float *values),
            (noise, row_seed, shift, start, step, dy, count, amplitude, values)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const double x = (start + step * i) * noise.per_cell + shift;
        const int32_t east = (int32_t)x; /* x is above 0, so this floors */
        const float dx = (float)(x - east);
        values[i] += amplitude * (corner(row_seed, east - 1, noise.period, dx, dy) +
                                  corner(row_seed, east, noise.period, dx - 1, dy));
    }
}

void noise_add_row(const Noise *noise, double x, double y, double step, int64_t count,
                   float amplitude, float *values) {
    const double rows = y * noise->per_cell / ROW_PITCH + hash_unit(noise->seed);
    /* Without it, every octave would have a lattice point, and so a zero, on the west edge. */
    const double slide = hash_unit(hash_mix(noise->seed));
    for (int32_t below = 0; below < 2; below++) {
        const int32_t row = (int32_t)floor(rows) + below;
        add_lattice_row(*noise, hash_at(noise->seed, 0, row), (row & 1 ? 0.5 : 1) + slide, x, step,
                        (float)((rows - row) * ROW_PITCH), (int32_t)count,
                        amplitude * UNIT_DEVIATION, values);
    }
}
