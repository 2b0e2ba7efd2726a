#include "formats/gdal/crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>

#include "base/numeric.h"
#include "formats/crs.h"
#include "formats/gdal/library.h"

enum { SAME_BUT_FOR_NAMES = 90 }; /* GDAL's confidence in a match */

/* Grids of the first release end a PROJ string with their file's GeoTIFF keys, as ID:TYPE:VALUE.
 * Of those, only the datum is not in the string. */
static void restore_datum(OGRSpatialReferenceH system, const char *keys) {
    const char *code = strstr(keys, ",2048:s:"), *shift = strstr(keys, ",2062:d:");
    OGRSpatialReferenceH datum = OSRNewSpatialReference(NULL);
    if (code && OSRImportFromEPSG(datum, (int)CPLAtoGIntBig(code + 8)) == OGRERR_NONE)
        OSRCopyGeogCSFrom(system, datum);
    OSRRelease(datum);
    double v[7] = {0};
    for (int i = 0; shift && i < 7 && shift[7] == ':'; i++) {
        char *end;
        v[i] = CPLStrtod(shift + 8, &end);
        shift = end - 7;
    }
    if (shift)
        OSRSetTOWGS84(system, v[0], v[1], v[2], v[3], v[4], v[5], v[6]);
}

OGRSpatialReferenceH crs_parse(const char *crs) {
    const char *keys = strstr(crs, "+geokeys=");
    char *text = CPLStrdup(crs);
    text[keys ? keys - crs : (ptrdiff_t)strlen(crs)] = 0;
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    const bool is_known = OSRSetFromUserInput(system, text) == OGRERR_NONE;
    CPLFree(text);
    if (!is_known) {
        OSRRelease(system);
        return NULL;
    }
    if (keys)
        restore_datum(system, keys);
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

static const char *epsg_code(OGRSpatialReferenceH system, const char *part) {
    const char *authority = OSRGetAuthorityName(system, part);
    return authority && EQUAL(authority, "EPSG") ? OSRGetAuthorityCode(system, part) : NULL;
}

const char *crs_text(OGRSpatialReferenceH system, Pool *pool) {
    const bool is_compound = OSRIsCompound(system);
    const char *code = epsg_code(system, OSRIsProjected(system) ? "PROJCS" : "GEOGCS");
    const char *vertical = is_compound ? epsg_code(system, "VERT_CS") : NULL;
    char *wkt = NULL;
    if (!code)
        OSRExportToWktEx(system, &wkt, (const char *const[]){"FORMAT=WKT2", "MULTILINE=NO", NULL});
    const char *text = !code      ? wkt
                       : vertical ? CPLSPrintf("EPSG:%s+%s", code, vertical)
                                  : CPLSPrintf("EPSG:%s", code);
    text = text && is_printable_line(text) ? pool_text(pool, text, strlen(text)) : NULL;
    CPLFree(wkt);
    return text;
}

/* ESRI's files give names and no codes. */
static OGRSpatialReferenceH with_code(OGRSpatialReferenceH system) {
    if (OSRGetAuthorityCode(system, NULL) || OSRIsCompound(system) ||
        (OSRAutoIdentifyEPSG(system) == OGRERR_NONE && OSRGetAuthorityCode(system, NULL)))
        return system;
    int count = 0, *confidences = NULL;
    OGRSpatialReferenceH *matches = OSRFindMatches(system, NULL, &count, &confidences);
    if (count && confidences[0] >= SAME_BUT_FOR_NAMES) {
        OSRRelease(system);
        system = OSRClone(matches[0]);
    }
    OSRFreeSRSArray(matches);
    CPLFree(confidences);
    return system;
}

static void read_vertical(OGRSpatialReferenceH system, Crs *crs) {
    OGRAxisOrientation direction = OAO_Up;
    OSRGetAxis(system, NULL, 2, &direction);
    crs->vertical_unit_m = OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    crs->points_down = direction == OAO_Down;
    if (crs->points_down || crs->vertical_unit_m != 1)
        OSRStripVertical(system);
}

Status crs_read(const char *text, Pool *pool, Crs *crs) {
    gdal_start();
    OGRSpatialReferenceH system = crs_parse(text);
    if (!system)
        return FAIL("\"%.80s\" is not a coordinate system that GDAL knows, as EPSG:32611 is", text);
    char *unit = NULL;
    const double unit_m = OSRGetLinearUnits(system, &unit);
    *crs = (Crs){.vertical_unit_m = NAN, .is_angular = OSRIsGeographic(system)};
    crs->unit_m = crs->is_angular || EQUAL(unit, "unknown") ? NAN : unit_m;
    if (crs->is_angular)
        crs->radius_m = (2 * OSRGetSemiMajor(system, NULL) + OSRGetSemiMinor(system, NULL)) / 3;
    const char *method = OSRGetAttrValue(system, "PROJECTION", 0);
    crs->is_cylindrical =
        method && (STARTS_WITH(method, "Mercator") || STARTS_WITH(method, "Equirectangular"));
    if (OSRIsCompound(system))
        read_vertical(system, crs);
    if (crs->is_angular || OSRIsProjected(system)) {
        system = with_code(system);
        crs->unit_m = crs->is_angular ? NAN : unit_m;
        crs->text = crs_text(system, pool);
    }
    OSRRelease(system);
    return pool_status(pool);
}

Status crs_of_prj(const char *prj, Pool *pool, const char **text) {
    gdal_start();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char **lines = CSLTokenizeString2(prj, "\r\n", 0);
    *text =
        lines[0] && OSRImportFromESRI(system, lines) == OGRERR_NONE ? crs_text(system, pool) : NULL;
    CSLDestroy(lines);
    OSRRelease(system);
    return *text ? OK : FAIL("not a coordinate system that GDAL knows");
}

OGRSpatialReferenceH crs_centred_on(OGRSpatialReferenceH system, const Frame *frame) {
    OGRSpatialReferenceH globe = OSRCloneGeogCS(system), local = NULL;
    if (!globe)
        return NULL;
    OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH to_globe = OCTNewCoordinateTransformation(system, globe);
    double east, north;
    GDALApplyGeoTransform((double *)frame->geotransform, (double)frame->width / 2,
                          (double)frame->height / 2, &east, &north);
    if (to_globe && OCTTransform(to_globe, 1, &east, &north, NULL) && fabs(north) <= 100) {
        const double degrees = OSRGetAngularUnits(globe, NULL) * 180 / PI;
        local = OSRClone(globe);
        OSRSetProjCS(local, "local equal-area");
        OSRSetLAEA(local, round(1000 * north * degrees) / 1000, round(1000 * east * degrees) / 1000,
                   0, 0);
        OSRSetAxisMappingStrategy(local, OAMS_TRADITIONAL_GIS_ORDER);
    }
    OCTDestroyCoordinateTransformation(to_globe);
    OSRRelease(globe);
    return local;
}

Status crs_add_geotiff(const Frame *frame, Text *file) {
    gdal_start();
    char path[64];
    snprintf(path, sizeof path, "/vsimem/place-%p.tif", (void *)file);
    OGRSpatialReferenceH system = crs_parse(crs_of_frame(frame, &(CrsRoom){0}));
    system = system ? system : crs_parse(CRS_WORLD_METRES);
    GDALDatasetH model = GDALCreate(GDALGetDriverByName("GTiff"), path, 1, 1, 1, GDT_Byte, NULL);
    double transform[6];
    frame_geotransform(frame, transform);
    if (model) {
        GDALSetGeoTransform(model, transform);
        GDALSetSpatialRef(model, system);
        GDALClose(model);
    }
    OSRRelease(system);
    vsi_l_offset size = 0;
    GByte *bytes = VSIGetMemFileBuffer(path, &size, true);
    if (!bytes)
        return gdal_failure("GDAL cannot describe the place");
    text_add_bytes(file, bytes, size);
    CPLFree(bytes);
    return list_status(file);
}
