/* A GDAL virtual raster that reads a grid file in place. */
#ifndef GRABEN_FORMATS_VRT_H
#define GRABEN_FORMATS_VRT_H

#include "grid/grid.h"

/* One band for each of `count` layers of a mapped grid, or three for an rgb8 layer. */
void vrt_format(Text *xml, const Grid *grid, const Layer *layers, int count, const char *path);

typedef struct {
    Frame frame;
    const char *path; /* from the VRT's folder */
} VrtPiece;

/* A VRT that joins files which each hold `layer` over a window of one world. */
void vrt_format_mosaic(Text *xml, const Layer *layer, const VrtPiece *pieces, int64_t count);

#endif
