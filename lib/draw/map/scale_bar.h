/* A map's scale. Where that changes with latitude, there is a bar for each of a few parallels. */
#ifndef GRABEN_DRAW_MAP_SCALE_BAR_H
#define GRABEN_DRAW_MAP_SCALE_BAR_H

#include "draw/map/lettering.h"
#include "draw/map/raster.h"

/* The most room that it takes from side to side. */
#define SCALE_BAR_PENS 260

/* In pixels, with its caption. */
double scale_bar_height(const MapRaster *patch);

/* `top` is the middle of its upper edge. `contour_m` is stated if it is above 0. */
void stencil_scale_bar(const MapRaster *patch, const Lettering *lettering, double contour_m,
                       Vec2 top, Canvas *canvas);

#endif
