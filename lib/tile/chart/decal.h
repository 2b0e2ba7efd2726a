/* A sculpt or a mask on another chart than the one that it was made on. */
#ifndef GRABEN_TILE_CHART_DECAL_H
#define GRABEN_TILE_CHART_DECAL_H

#include "grid/local.h"
#include "tile/earthworks/decal.h"

/* Draws it again on `to`, over the same ground. If `from` is no chart, it is on the globe's map.
 * One that is off the chart only has its middle moved. */
Status chart_decal(const Local *from, const Local *to, Pool *pool, Decal *decal);

/* Draws one that lies on a chart on the globe's own cells, in all the rows that it reaches. */
Status chart_decal_on_globe(const Local *from, const Frame *globe, Pool *pool, Decal *decal);

#endif
