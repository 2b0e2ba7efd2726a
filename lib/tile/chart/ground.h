/* A globe's layers on one of its local charts. */
#ifndef GRABEN_TILE_CHART_GROUND_H
#define GRABEN_TILE_CHART_GROUND_H

#include "grid/grid.h"
#include "grid/local.h"

/* Gives `chart`, which has only its frame, a layer for each of the globe's. Each cell depends only
 * on the globe's cells round it. Sea, land and lakes are not mixed, and rivers stay unbroken. */
Status chart_ground(const Grid *globe, Grid *chart);

#endif
