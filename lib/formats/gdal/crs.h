/* Coordinate systems, through GDAL. They are given as text, in any form that it takes. */
#ifndef GRABEN_FORMATS_GDAL_CRS_H
#define GRABEN_FORMATS_GDAL_CRS_H

#include "grid/frame.h"

typedef struct {
    const char
        *text;     /* as a grid keeps it; NULL for a local system, which is no place on a globe */
    double unit_m; /* of its east and north; NaN if they are angles, or it does not say */
    double vertical_unit_m; /* NaN if it has no third axis */
    double radius_m;        /* the mean of its globe's, if it is angular */
    bool is_angular, points_down;
    bool is_cylindrical; /* as Web Mercator is: its metres are the ground's only at one latitude */
} Crs;

/* Heights become metres up, so `text` keeps a vertical system only if it is in those. */
Status crs_read(const char *text, Pool *pool, Crs *crs);

/* The text of an ESRI .prj file, in either of its forms, as a coordinate system. */
Status crs_of_prj(const char *prj, Pool *pool, const char **text);

/* A GeoTIFF of one sample that lies where `frame` starts, and has its coordinate system. With none,
 * or one that GDAL does not know, it is in "world metres". */
Status crs_add_geotiff(const Frame *frame, Text *file);

#endif
