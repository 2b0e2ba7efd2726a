/* Rivers and roads, cut to a region and in its engine's axes. */
#ifndef GRABEN_EXPORT_ENGINES_SPLINES_H
#define GRABEN_EXPORT_ENGINES_SPLINES_H

#include "export/engines/region.h"

typedef struct {
    double east_m, north_m, height_m, width_m;
} SplineVertex;

/* Adds a JSON object for each stretch of a line that lies in the region, with a comma before it
 * unless `json` is empty. A line that leaves and comes back gives several, which share `id`. So
 * does one that the region meets again a turn of the world away. */
void splines_add(Text *json, const Region *region, int64_t id, const SplineVertex *points,
                 int64_t count);

#endif
