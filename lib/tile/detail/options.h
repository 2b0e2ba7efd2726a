/* What an author can ask of a tile's detail. */
#ifndef GRABEN_TILE_DETAIL_OPTIONS_H
#define GRABEN_TILE_DETAIL_OPTIONS_H

#include "grid/grid.h"

/* The surface that a class chooses. */
typedef struct {
    float rocky, gullied;      /* from 0 to 1; at a half, the ground alone decides */
    float strata_m;            /* 0 for the world's */
    float dip_east, dip_north; /* how far its beds sink in each metre */
} ClassSurface;

#define CLASS_SURFACE_USUAL ((ClassSurface){0.5F, 0.5F, 0, 0, 0})

typedef struct {
    int64_t seed;
    double gullies, roughness, shore; /* multipliers */
    double gully_m;              /* the spacing of the largest gullies; NaN to suit the world */
    const ClassSurface *classes; /* one for each value that the layer class has; or NULL */
} DetailOptions;

#endif
