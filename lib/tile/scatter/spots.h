/* Blue noise over a whole world: points that keep a least distance, and depend on nothing but the
 * seed and their place. Each cell of a fine lattice throws a dart of random rank, and in each of a
 * few rounds a dart stays if it outranks all the undecided ones near it (Luby 1986). */
#ifndef GRABEN_TILE_SCATTER_SPOTS_H
#define GRABEN_TILE_SCATTER_SPOTS_H

#include "grid/frame.h"

#define SPOTS_MAX_DARTS 4e8

typedef struct {
    double east_m, north_m; /* to the millimetre; inside the world, where it wraps */
    uint32_t luck;          /* a hash of its own */
} Dart;

/* Appends those in both the frame's window and its world to a List of Dart. */
Status spots_find(const Frame *frame, double spacing_m, uint32_t seed, List *spots);

#endif
