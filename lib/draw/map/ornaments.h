/* What a sheet has besides its map: a title with a scale, and a compass rose. */
#ifndef GRABEN_DRAW_MAP_ORNAMENTS_H
#define GRABEN_DRAW_MAP_ORNAMENTS_H

#include "draw/map/lettering.h"
#include "draw/map/raster.h"

/* Each goes in the widest open sea. Where there is too little, the title takes a panel in the
 * south-west corner and the rose is left out. `contour_m` is stated if it is above 0. */
Status draw_ornaments(const MapRaster *patch, const Lettering *lettering, const char *title,
                      double contour_m, Canvas *canvas);

#endif
