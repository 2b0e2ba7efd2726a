/* GeoTIFF files, in and out, through libtiff and libgeotiff. */
#ifndef GRABEN_FORMATS_GEOTIFF_GEOTIFF_H
#define GRABEN_FORMATS_GEOTIFF_GEOTIFF_H

#include "grid/grid.h"

#define GEOTIFF_MAX_FILE_BYTES ((int64_t)1 << 35)
#define GEOTIFF_COMPRESSIONS "deflate|lzw|zstd|none"

typedef enum { GEOTIFF_DEFLATE, GEOTIFF_LZW, GEOTIFF_ZSTD, GEOTIFF_NONE } GeotiffCompression;

typedef struct {
    Frame frame;     /* with cell_m unset. It is georeferenced if the file gives any scale */
    double unit_m;   /* the length of the geotransform's unit; NaN if that is an angle */
    double unit_deg; /* its angle; NaN if it is a length */
    double radius_m; /* of the equator, for angles */
    double flattening;
    bool names_unit, is_web_mercator;
    int bands;
    bool is_picture;      /* its bands are colours, or its values index a palette */
    int64_t top_code;     /* of unsigned integer samples; else 0 */
    double nodata;        /* NaN if there is none */
    double scale, offset; /* from what is stored to the value */
    double value_unit_m;  /* 1, or a foot; NaN if the file does not say */
} GeotiffHeader;

/* `band` counts from 0. The CRS's text goes in `pool`. */
Status geotiff_read_header(const Text *file, int band, Pool *pool, GeotiffHeader *header);

/* Decodes on all threads, and applies the header's no-data value, scale and offset. What a mask or
 * an alpha band hides is no data too. */
Status geotiff_read_values(const Text *file, int band, const GeotiffHeader *header, float *values);

typedef struct {
    const Frame *frame;
    const Layer *layer;
    GeotiffCompression compression;
    double nodata; /* what NaN is written as; for whole numbers, NaN means none */
} GeotiffImage;

/* Fails on a CRS that a GeoTIFF cannot be given: one with no EPSG code that did not come from a
 * GeoTIFF. */
Status geotiff_check_crs(const char *crs);

/* Writes a tiled file. `file` must be empty, readable and seekable. A CRS
 * that fails the check is left out. */
Status geotiff_write(const GeotiffImage *image, FILE *file);

#endif
