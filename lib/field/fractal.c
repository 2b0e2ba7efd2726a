#include "field/fractal.h"

#include "base/hash.h"
#include "base/numeric.h"

#define SHORTEST_WAVE_CELLS 2

Fractal fractal_make(const Frame *frame, double wavelength_cells, int octaves, double gain,
                     uint32_t seed) {
    octaves = (int)clamp_i64(octaves, 1, FRACTAL_MAX_OCTAVES);
    double variance = 0;
    for (int i = 0; i < octaves; i++)
        variance = 1 + variance * gain * gain;
    Fractal fractal = {0};
    double amplitude = 1 / sqrt(variance);
    do {
        fractal.octaves[fractal.count] =
            noise_make(frame, wavelength_cells, hash_at(seed, fractal.count, 0));
        fractal.amplitudes[fractal.count++] = (float)amplitude;
        fractal.shortest_cells = wavelength_cells;
        wavelength_cells /= 2;
        amplitude *= gain;
    } while (fractal.count < octaves && wavelength_cells >= SHORTEST_WAVE_CELLS);
    return fractal;
}

void fractal_add_row(const Fractal *fractal, double x, double y, double step, int64_t count,
                     float amplitude, float *values) {
    for (int i = 0; i < fractal->count; i++)
        noise_add_row(&fractal->octaves[i], x, y, step, count, amplitude * fractal->amplitudes[i],
                      values);
}

float fractal_at(const Fractal *fractal, double x, double y) {
    float value = 0;
    fractal_add_row(fractal, x, y, 0, 1, 1, &value);
    return value;
}
