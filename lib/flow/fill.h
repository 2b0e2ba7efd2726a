/* Depression filling. */
#ifndef GRABEN_FLOW_FILL_H
#define GRABEN_FLOW_FILL_H

#include "flow/lattice.h"

/* Gives each free cell the least height, no lower than its own, from which it can reach an outlet
 * without climbing. Lakes come out exactly level. `height` has its margin set. `filled` gets all
 * of the lattice; `labels` and `pointers` are scratch of the same size. */
Status flow_fill(const Lattice *lattice, const float *height, float *filled, uint32_t *labels,
                 uint8_t *pointers);

#endif
