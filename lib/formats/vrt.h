/* A GDAL virtual raster that reads a grid file in place. */
#ifndef GRABEN_FORMATS_VRT_H
#define GRABEN_FORMATS_VRT_H

#include "grid/grid.h"

/* One band for each of `count` layers of a mapped grid, or three for an rgb8 layer. */
void vrt_format(Text *xml, const Grid *grid, const Layer *layers, int count, const char *path);

#endif
