/* Drainage across level ground, with no added slope: it works at any height and length. */
#ifndef GRABEN_FLOW_FLATS_H
#define GRABEN_FLOW_FLATS_H

#include "flow/lattice.h"

/* Gives a receiver to each free cell of `filled` that has none. Water follows the valleys of
 * `bed`, the surface before filling, and wanders by a hash of position where that is level too.
 * `column` and `row` place the lattice in the world. */
Status flow_drain_flats(const Lattice *lattice, const float *filled, const float *bed,
                        int64_t column, int64_t row, uint8_t *receivers);

#endif
