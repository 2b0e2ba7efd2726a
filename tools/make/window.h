/* Asking for a window, where a world has too much ground for tiles. */
#ifndef GRABEN_MAKE_WINDOW_H
#define GRABEN_MAKE_WINDOW_H

#include "make/forecast.h"

/* The land as it is painted, which is known long before a bake. */
#define WINDOW_SHORE "grids/shore.grid"

/* Whether the request would make tiles of a sphere, or of a wide world, that has no window. */
bool window_may_be_needed(const Forecast *forecast, const Request *request);

/* Dies, with a window that lies on land, unless all the tiles of WINDOW_SHORE fit in `limits`. */
void window_require(const Forecast *forecast, Cost limits);

#endif
