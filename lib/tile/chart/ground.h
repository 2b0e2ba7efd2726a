/* A globe's layers on one of its local charts. */
#ifndef GRABEN_TILE_CHART_GROUND_H
#define GRABEN_TILE_CHART_GROUND_H

#include "grid/grid.h"
#include "grid/local.h"

/* Gives `chart`, which has only its frame, a layer for each of the globe's. Each cell depends only
 * on the globe's cells round it. Sea, land and lakes are not mixed, and rivers stay unbroken. */
Status chart_ground(const Grid *globe, Grid *chart);

/* The most that the scale of a window of the map is out by, which is at a corner. */
double chart_scale_error(const Local *local, const double window_m[4]);

/* Past this a window is refused. About so many of the largest square ones go round the globe. */
#define CHART_GREATEST_ERROR 0.06
#define CHART_WINDOWS_ROUND 11

#endif
