/* What the users of GDAL in this folder share. */
#ifndef GRABEN_FORMATS_GDAL_LIBRARY_H
#define GRABEN_FORMATS_GDAL_LIBRARY_H

#include <gdal.h>
#include <ogr_srs_api.h>

#include "grid/frame.h"

/* Makes GDAL silent, keeps it off the network, and forgets its last error. It may be repeated. */
void gdal_start(void);

/* `what`, and then GDAL's last error if it has one. */
Status gdal_failure(const char *what);

/* With east or longitude first. NULL if GDAL does not know it. */
OGRSpatialReferenceH crs_parse(const char *crs);

/* "EPSG:n", "EPSG:n+vertical" or a line of WKT, in `pool`. */
const char *crs_text(OGRSpatialReferenceH system, Pool *pool);

/* That of a file which graben wrote of a sphere or its chart, in `pool`; else NULL. */
const char *crs_on_own_planet(GDALDatasetH dataset, Pool *pool);

/* Lambert's equal-area projection of `system`'s own datum, about the middle of `frame`. NULL if
 * that is nowhere on the globe. */
OGRSpatialReferenceH crs_centred_on(OGRSpatialReferenceH system, const Frame *frame);

#endif
