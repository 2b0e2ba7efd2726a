/* Rivers, lakes and roads, drawn from their lines. */
#ifndef GRABEN_DRAW_MAP_LINEWORK_H
#define GRABEN_DRAW_MAP_LINEWORK_H

#include "draw/map/raster.h"
#include "mosaic/water/waters.h"

/* Rivers widen with the ground that they drain, and those too small for the scale are left out. */
Status draw_waters(const MapRaster *patch, const Waters *waters, bool inked, Canvas *canvas);

/* Each road is a run of spots that ends with one whose x is NaN. */
void draw_roads(const MapRaster *patch, const List *spots, bool inked, Canvas *canvas);

#endif
