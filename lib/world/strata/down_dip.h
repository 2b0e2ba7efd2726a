/* No plane lies on a ball, and no strike can be kept all over one. So on a sphere each patch of
 * beds has a line of its own: the great circle that runs along the strike through the patch's
 * middle. Dips and folds go by the distance from that line, and are true everywhere. */
#ifndef GRABEN_WORLD_STRATA_DOWN_DIP_H
#define GRABEN_WORLD_STRATA_DOWN_DIP_H

#include "base/memory.h"
#include "world/strata/structure.h"

/* Makes an array of that distance, to the right of the strike, for the beds that are like `own`. */
Status down_dip_measure(const StrataData *data, const Structure *own, Pool *pool,
                        float **down_dip_m);

#endif
