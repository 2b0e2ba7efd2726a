/* The figures of real terrain. They depend on the size of a cell, so each is given at several. */
#ifndef GRABEN_MEASURE_JUDGE_REAL_H
#define GRABEN_MEASURE_JUDGE_REAL_H

#include "base/memory.h"

/* Nine samples in ten lie from `low` to `high`. */
typedef struct {
    double least, low, high, most;
} RealRange;

/* Squares of ground are sorted by their local relief, as relief_word sorts it. A region is a whole
 * survey, or a third of the Earth. */
typedef enum { REAL_PLAINS, REAL_HILLS, REAL_MOUNTAINS, REAL_REGIONS, REAL_KINDS } RealKind;

enum { SQUARE_TYPICAL_DEG, SQUARE_STEEP_DEG, SQUARE_RELIEF_M, SQUARE_FIGURES };

/* The last two compare a river with one whose basin is ten times as large. */
enum { REGION_TOP_M, REGION_SPACING_M, REGION_EASING, REGION_LENGTHENING, REGION_FIGURES };

typedef struct {
    int count; /* of the squares or regions */
    RealRange ranges[REGION_FIGURES];
} RealSamples;

typedef struct {
    double cell_m;
    RealSamples kinds[REAL_KINDS];
} Surveyed;

/* From the finest cells to the coarsest. */
extern const Surveyed SURVEYED[];
extern const int SURVEYED_COUNT;

typedef struct {
    const Surveyed *finer, *coarser; /* the same if one stands alone; NULL if none is near enough */
    RealRange ranges[REGION_FIGURES];
} RealGround;

/* That kind of ground on cells of this size, from the sizes that were measured on either side. */
RealGround real_ground(RealKind kind, double cell_m);

RealKind real_kind(double relief_m);

#endif
