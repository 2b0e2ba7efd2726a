/* A fractal laid over the whole world on a lattice as coarse as its detail allows, so that a cell
 * costs one cubic. Nothing in it depends on the land or on the window. */
#ifndef GRABEN_FIELD_FABRIC_H
#define GRABEN_FIELD_FABRIC_H

#include "field/fractal.h"
#include "field/histogram.h"

enum { FABRIC_PIECE = 512 };

typedef struct {
    const Frame *frame;
    int64_t columns, rows;
    double nodes_per_cell;
    float *nodes;
    Histogram *histogram;
} Fabric;

Status fabric_make(const Frame *frame, const Fractal *fractal, Pool *pool, Fabric *fabric);

/* The values of at most FABRIC_PIECE cells, from (x, y) of the window eastward. */
void fabric_row(const Fabric *fabric, int64_t x, int64_t y, int64_t count, float *values);

/* The value that `share` of the whole world lies below. It is infinite for 0 and 1. */
float fabric_quantile(const Fabric *fabric, double share);

#endif
