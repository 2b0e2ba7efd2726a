/* The detail that the locks of --lock hold. */
#ifndef GRABEN_CLI_INPUTS_KEEPS_H
#define GRABEN_CLI_INPUTS_KEEPS_H

#include "cli/inputs/locks.h"
#include "grid/local.h"
#include "tile/keep/keep.h"

/* One for each path, of the world that `frame` lies in if that is given. It dies on failure. */
const KeptTiles *keeps_load(const List *paths, const Frame *frame);

/* Whether a sphere's lock has detail on the lattice of a chart's tiles. */
bool keeps_fit_chart(const char *path, const Frame *lattice);

/* The centre of the chart for a window of a globe: that of any lock with detail near the window,
 * and otherwise the nearest. */
Vec2 keeps_chart_centre(const List *paths, const Frame *globe, const double window_m[4]);

/* The spacing of the tiles that a lock keeps; 0 if it keeps none. */
double keeps_spacing_m(const Lock *lock);

#endif
