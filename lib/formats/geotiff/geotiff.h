/* GeoTIFF files, written through libtiff. GDAL says how their place is written. */
#ifndef GRABEN_FORMATS_GEOTIFF_GEOTIFF_H
#define GRABEN_FORMATS_GEOTIFF_GEOTIFF_H

#include "grid/grid.h"

#define GEOTIFF_COMPRESSIONS "deflate|lzw|zstd|none"

typedef enum { GEOTIFF_DEFLATE, GEOTIFF_LZW, GEOTIFF_ZSTD, GEOTIFF_NONE } GeotiffCompression;

typedef struct {
    const Frame *frame;
    const Layer *layer;
    GeotiffCompression compression;
    double nodata; /* what NaN is written as; for whole numbers, NaN means none */
} GeotiffImage;

/* Fails on a CRS that GDAL does not know. */
Status geotiff_check_crs(const char *crs);

/* Writes a tiled file. `file` must be empty, readable and seekable. A CRS
 * that fails the check is left out. */
Status geotiff_write(const GeotiffImage *image, FILE *file);

#endif
