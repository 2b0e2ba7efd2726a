/* A globe's rivers, lakes and earthworks on one of its local charts. Places move onto the chart,
 * and widths and heights, which are true already, stay. */
#ifndef GRABEN_TILE_CHART_FEATURES_H
#define GRABEN_TILE_CHART_FEATURES_H

#include "grid/local.h"
#include "mosaic/water/waters.h"
#include "world/earthworks/earthworks.h"

/* Keeps, whole and with their ids and flows, the reaches and lakes that touch the chart. */
Status chart_waters(const Frame *chart, const Waters *globe, Waters *waters);

/* In place. */
Status chart_works(const Frame *chart, Earthworks *works);

#endif
