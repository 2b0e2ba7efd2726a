/* A heightfield as solid columns: bedded rock, under sediment and sand. */
#ifndef GRABEN_TILE_VOLUME_BUILD_H
#define GRABEN_TILE_VOLUME_BUILD_H

#include "grid/columns.h"

#define MASONRY "masonry"

typedef struct {
    int64_t seed; /* this and `strata_m` are those of erode */
    double strata_m, base_m;
} VolumeOptions;

/* Reads height, and rock, deposit, sediment and sand if the grid has them. Each column depends on
 * its own cell alone. `volume` has its name already. */
Status volume_build(const Grid *ground, const VolumeOptions *options, Pool *pool, Layer *volume);

/* The number of the material that has a name, or -1. */
int pile_material(const Pile *pile, const char *name);

#endif
