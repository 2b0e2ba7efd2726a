/* Any raster that GDAL reads from a local file. */
#ifndef GRABEN_FORMATS_GDAL_RASTER_H
#define GRABEN_FORMATS_GDAL_RASTER_H

#include "grid/frame.h"

typedef struct {
    void *dataset;
    Frame frame;     /* with no cell_m or crs. It is georeferenced if the file gives any scale */
    const char *crs; /* the file's, or NULL */
    int bands;
    bool is_rgb;
    Pool pool; /* of its texts, which outlast raster_close */
} RasterFile;

typedef struct {
    double nodata;        /* NaN if there is none */
    double scale, offset; /* from what is stored to the value */
    const char *unit;     /* "" if the file does not say */
    int64_t top_code;     /* of unsigned whole numbers; else 0 */
    bool is_float, points_down;
    bool is_colored; /* its values index a palette, other than the greys in order */
} RasterBand;

/* `variable` chooses among the rasters of a NetCDF file or the like, and may be NULL. */
Status raster_open(const char *path, const char *variable, RasterFile *file);

/* `bytes` must last until it is closed. */
Status raster_open_bytes(const Text *bytes, const char *variable, RasterFile *file);
void raster_close(RasterFile *file);

/* Bands count from 1. */
Status raster_describe(RasterFile *file, int number, RasterBand *band);

/* The samples as they are stored. Those that a mask or an alpha band hides are NaN. */
Status raster_read(const RasterFile *file, int number, float *values);

#endif
