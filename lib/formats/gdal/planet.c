/* Undoes what formats/crs.h does to a sphere. */
#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>

#include "formats/crs.h"
#include "formats/gdal/library.h"

/* A file that has been warped keeps its metadata, but its metres are then the Earth's. */
const char *crs_on_own_planet(GDALDatasetH dataset, Pool *pool) {
    OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
    const char *item = GDALGetMetadataItem(dataset, CRS_RADIUS_ITEM, NULL), *text = NULL;
    double radius_m;
    if (!system || !item || !parse_real(item, &radius_m) || !(radius_m > 0))
        return NULL;
    const char *method = OSRGetAttrValue(system, "PROJECTION", 0);
    const double scale = method ? OSRGetProjParm(system, SRS_PP_SCALE_FACTOR, 1, NULL) : 1;
    if (OSRIsGeographic(system))
        text = CPLSPrintf("+proj=longlat +R=%.17g +no_defs", radius_m);
    else if (method && strstr(method, "Stereographic") &&
             fabs(scale * CRS_EARTH_RADIUS_M / radius_m - 1) < 1e-9)
        text = CPLSPrintf("+proj=stere +lat_0=%.15g +lon_0=%.15g +R=%.17g +units=m +no_defs",
                          OSRGetProjParm(system, SRS_PP_LATITUDE_OF_ORIGIN, 0, NULL),
                          OSRGetProjParm(system, SRS_PP_CENTRAL_MERIDIAN, 0, NULL), radius_m);
    return text ? pool_text(pool, text, strlen(text)) : NULL;
}
