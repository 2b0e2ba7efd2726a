/* A small lattice of values, read smoothly at every cell of a much finer grid. */
#ifndef GRABEN_FIELD_SPLINE_H
#define GRABEN_FIELD_SPLINE_H

#include "grid/frame.h"

/* A cubic B-spline: it has no creases along the lattice, and never overshoots. */
typedef struct {
    const Frame *frame;
    int64_t rows; /* the lattice's */
    float *wide;  /* each of those at the frame's columns */
} Spline;

/* A lattice that covers the frame's whole world, with at most `side` cells each way. */
Frame spline_lattice(const Frame *frame, int64_t side);

Status spline_make(const Frame *lattice, const float *values, const Frame *frame, Pool *pool,
                   Spline *spline);

/* The values at `count` cells of the frame, eastward from (x, y). */
void spline_read(const Spline *spline, int64_t x, int64_t y, int64_t count, float *values);

#endif
