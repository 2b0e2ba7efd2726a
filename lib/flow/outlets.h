/* Where water leaves a map, other than into the sea: the one rule of mfd, rivers and stats. Call
 * these once the free cells are marked, and before lattice_finish. */
#ifndef GRABEN_FLOW_OUTLETS_H
#define GRABEN_FLOW_OUTLETS_H

#include "flow/lattice.h"

/* Makes a wall of a cell that has no data, and outlets of the cells round it. */
void outlets_open_void(const Lattice *lattice, float *height, int64_t x, int64_t y);

typedef struct {
    bool is_inland[4];   /* north, east, south, west: the lattice ends there, but not the map */
    bool always;         /* every edge cell is an outlet, as on a map with no sea */
    const uint8_t *held; /* or NULL: cells with one of `held_bits` keep their water, as in a lake */
    uint8_t held_bits;
} Edges;

/* Water stays on the map for as long as it can fall, so an edge cell is an outlet only if nothing
 * beside it is lower. This also sets the margin: a wall at an edge, and below all else inland.
 * A pole is no edge, and a globe that has no other outlet drains to its lowest cell. */
void outlets_open_edges(const Lattice *lattice, float *height, Edges edges);

#endif
