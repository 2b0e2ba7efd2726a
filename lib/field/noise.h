/* Gradient noise by world position. Its lattice is triangular, so it favours none of a square
 * grid's directions, and a whole number of lattice cells spans a world that wraps.
 *
 * On a sphere the lattice's rows are parallels, each with as many points as it has room for, and
 * a point's bump is round on the ground. So the noise has the flat one's spectrum at every
 * latitude, which a slice through noise in three dimensions would not. */
#ifndef GRABEN_FIELD_NOISE_H
#define GRABEN_FIELD_NOISE_H

#include "grid/frame.h"

typedef struct {
    uint32_t seed;
    int32_t period;  /* lattice cells round the world */
    double per_cell; /* lattice cells for each cell of the world */
    int32_t rings;   /* the lattice's rows from pole to pole; 0 but on a sphere */
} Noise;

Noise noise_make(const Frame *frame, double wavelength_cells, uint32_t seed);

/* Adds `amplitude` times the noise, whose standard deviation is about 1, at `count` points that
 * start at (x, y) and go east by `step`. All are in cells from the world's north-west corner, and
 * x is up to two world widths, and below 0 only if it is flat. A point's value does not depend on
 * where its row starts, as long as x and `step` are short binary fractions. On a sphere, y may run
 * on over a pole. */
void noise_add_row(const Noise *noise, double x, double y, double step, int64_t count,
                   float amplitude, float *values);

enum { NOISE_PATCH_COLUMNS = 256 };

/* Some of the points that lie `step` cells apart from the world's north-west corner. */
typedef struct {
    int32_t column, row, columns, rows; /* no more columns than NOISE_PATCH_COLUMNS */
    double step;
    int64_t stride; /* between the rows of its values */
} NoisePatch;

/* Exactly what noise_add_row gives for whole rows of them, several times sooner. Not for a sphere.
 */
void noise_add_patch(const Noise *noise, NoisePatch patch, float amplitude, float *values);

#endif
