/* Making a landmass drain once its heights have been resampled. */
#ifndef GRABEN_FLOW_DRAIN_H
#define GRABEN_FLOW_DRAIN_H

#include "field/landmass.h"

typedef struct {
    float *height_m;
    const uint8_t *fixed;   /* or NULL: not 0 where a cell takes water and keeps its height */
    const float *rain_m_yr; /* or NULL for 1 */
    float *discharge_m3_yr; /* or NULL: a result */
} Drained;

/* Lifts each pit of a landmass until it just falls to a neighbour, and so at last to a fixed cell,
 * or to a cell that is not its own. Those are sea at 0, as are the edges of a map; a pole is no
 * edge. The arrays cover the map, and only its own cells are read or written. */
Status landmass_drain(const Frame *map, const Landmass *mass, Drained ground);

#endif
