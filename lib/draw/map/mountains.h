/* Mountains and hills in profile, as a draughtsman shows ranges that are too small to shade. */
#ifndef GRABEN_DRAW_MAP_MOUNTAINS_H
#define GRABEN_DRAW_MAP_MOUNTAINS_H

#include "draw/map/raster.h"

/* They stand on the ground that is both high and rugged, and are larger where it is more so. The
 * patch's woods, if it has any, are cleared under them. `peaks` is a list that the caller frees. */
Status mountains_place(const MapRaster *patch, uint32_t seed, List *peaks);
void mountains_draw(const MapRaster *patch, const List *peaks, Canvas *canvas);

#endif
