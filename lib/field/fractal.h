/* Octaves of noise by world position, periodic across the seam. */
#ifndef GRABEN_FIELD_FRACTAL_H
#define GRABEN_FIELD_FRACTAL_H

#include "field/noise.h"

enum { FRACTAL_MAX_OCTAVES = 16 };

typedef struct {
    Noise octaves[FRACTAL_MAX_OCTAVES];
    float amplitudes[FRACTAL_MAX_OCTAVES];
    int count;
    double shortest_cells; /* the last octave's wavelength */
} Fractal;

/* Each octave has half the wavelength of the one before and `gain` times its amplitude, and their
 * sum has a standard deviation of about 1. Those after the first that are under two cells long are
 * left out and change no other, so a coarser grid shows the same shapes. */
Fractal fractal_make(const Frame *frame, double wavelength_cells, int octaves, double gain,
                     uint32_t seed);

/* As noise_add_row. */
void fractal_add_row(const Fractal *fractal, double x, double y, double step, int64_t count,
                     float amplitude, float *values);

/* One point's value, for positions that lie in no row. */
float fractal_at(const Fractal *fractal, double x, double y);

#endif
