/* NumPy's .npy files. */
#ifndef GRABEN_FORMATS_NPY_H
#define GRABEN_FORMATS_NPY_H

#include "formats/raw.h"
#include "grid/grid.h"

#define NPY_SIGNATURE "\x93NUMPY"

typedef struct {
    int64_t width, height;
    int channels; /* 1, or 3 for colours */
    RawType type;
    bool by_columns; /* Fortran's order */
    const void *samples;
} NpyArray;

/* Takes an array of rows and columns of real numbers or booleans, or of three bytes each. */
Status npy_read(const Text *file, NpyArray *array);

/* Row by row. A colour becomes the number 0xRRGGBB. */
Status npy_decode(const NpyArray *array, float *values);

/* Writes a layer of samples in its own type. */
void npy_write(const Frame *frame, const Layer *layer, FILE *file);

#endif
