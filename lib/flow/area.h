/* Drainage area of any surface. */
#ifndef GRABEN_FLOW_AREA_H
#define GRABEN_FLOW_AREA_H

#include "flow/steepness.h"

typedef struct {
    double exponent;            /* of the split by slope; 0 is D8 */
    bool open_edges;            /* every edge cell is an outlet, even where there is a sea */
    const Steepness *steepness; /* further layers to make, with D8 alone; or NULL */
} AreaOptions;

typedef struct {
    int64_t raised_cells;
    float deepest_fill_m;
} AreaReport;

/* Fills depressions and accumulates area in m2, each land cell counting itself.
 *
 * Outlets hold what reaches them and pass nothing on. They are the sea (where `land` is given and
 * is 0), the cells beside no-data, and the edges. A map with a sea keeps its rivers along its
 * edges, as the solver does: there an edge cell is an outlet only if nothing beside it is lower.
 * `land` and `filled` may be NULL. */
Status flow_area(const Frame *frame, const float *height, const uint8_t *land, AreaOptions options,
                 float *area, float *filled, AreaReport *report);

#endif
