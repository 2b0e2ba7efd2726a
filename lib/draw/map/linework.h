/* Rivers, lakes, shores and roads. */
#ifndef GRABEN_DRAW_MAP_LINEWORK_H
#define GRABEN_DRAW_MAP_LINEWORK_H

#include "draw/map/raster.h"
#include "mosaic/water/waters.h"

/* Rivers widen with their discharge, and those too small for the scale are left out. Dry beds are
 * dashed, and pans are white. */
Status draw_waters(const MapRaster *patch, const Waters *waters, bool inked, Canvas *canvas);

/* A fine line along the sea's edge. */
void draw_shore(const MapRaster *patch, uint32_t rgb, float opacity, Canvas *canvas);

/* Each road is a run of places, in world metres, that ends with one whose x is NaN. */
Status draw_roads(const MapRaster *patch, const List *places_m, bool inked, Canvas *canvas);

#endif
