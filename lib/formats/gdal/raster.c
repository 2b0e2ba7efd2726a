#include "formats/gdal/raster.h"

#include <cpl_conv.h>
#include <cpl_string.h>

#include "base/numeric.h"
#include "formats/gdal/library.h"

#define MEMORY_PATH "/vsimem/input"

static GDALDatasetH open_dataset(const char *name) {
    return GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
}

/* A subdataset's name ends with that of its variable. */
static Status open_variable(RasterFile *file, const char *variable) {
    char **items = GDALGetMetadata(file->dataset, "SUBDATASETS");
    if (GDALGetRasterCount(file->dataset) && (!variable || !items))
        return OK;
    Text names = {0};
    const char *name;
    for (int i = 1; (name = CSLFetchNameValue(items, CPLSPrintf("SUBDATASET_%d_NAME", i))); i++) {
        const char *own = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
        if (variable && strcmp(own, variable) == 0)
            break;
        text_add(&names, "%s--variable ", i > 1 ? " or " : "");
        text_add_word(&names, own);
    }
    GDALDatasetH chosen = name ? open_dataset(name) : NULL;
    const Status status = chosen  ? OK
                          : name  ? gdal_failure("it is damaged or cut")
                          : items ? FAIL("it holds several rasters; give %s", text_string(&names))
                                  : FAIL("it holds no raster");
    list_free(&names);
    GDALClose(file->dataset);
    file->dataset = chosen;
    return status;
}

/* A NetCDF file may say no more than the unit of its axes. */
static const char *crs_of(RasterFile *file) {
    const char *own = crs_on_own_planet(file->dataset, &file->pool);
    if (own)
        return own;
    OGRSpatialReferenceH system = GDALGetSpatialRef(file->dataset);
    char *wkt = NULL;
    if (system)
        OSRExportToWktEx(system, &wkt, (const char *const[]){"FORMAT=WKT2", NULL});
    const char *text = wkt && *wkt ? pool_text(&file->pool, wkt, strlen(wkt)) : NULL;
    CPLFree(wkt);
    for (char **item = GDALGetMetadata(file->dataset, NULL); !text && item && *item; item++)
        text = ends_with(*item, "#units=degrees_east") ? "EPSG:4326" : NULL;
    return text;
}

/* Gives a file's size and its first three bytes; 0 if it has fewer. */
static int64_t peek(const char *path, char start[4]) {
    VSILFILE *stream = VSIFOpenL(path, "rb");
    const bool is_read =
        stream && VSIFReadL(start, 3, 1, stream) && VSIFSeekL(stream, 0, SEEK_END) == 0;
    const int64_t bytes = is_read ? (int64_t)VSIFTellL(stream) : 0;
    if (stream)
        VSIFCloseL(stream);
    return bytes;
}

/* GDAL takes the missing end of a plain ENVI or NetCDF file for zeros. */
static bool is_cut(const RasterFile *file, const char *path) {
    GDALDatasetH dataset = file->dataset;
    const char *driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    const char *skipped = GDALGetMetadataItem(dataset, "header_offset", "ENVI");
    char start[4] = {0};
    const double bytes = (double)peek(path, start) - (skipped ? CPLAtof(skipped) : 0);
    const bool is_plain = EQUAL(driver, "ENVI")
                              ? !GDALGetMetadataItem(dataset, "file_compression", "ENVI")
                              : EQUAL(driver, "netCDF") && EQUAL(start, "CDF");
    const GDALDataType type = GDALGetRasterDataType(GDALGetRasterBand(dataset, 1));
    return is_plain &&
           bytes < (double)frame_cells(&file->frame) * file->bands * GDALGetDataTypeSizeBytes(type);
}

static Status describe_file(RasterFile *file, const char *path) {
    GDALDatasetH dataset = file->dataset;
    const bool wraps = GDALGetMetadataItem(dataset, "GRABEN_WRAP", NULL);
    Frame *frame = &file->frame;
    *frame = frame_of_world(GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), 1, wraps);
    TRY(frame_check(frame));
    frame->cell_m = NAN;
    file->bands = GDALGetRasterCount(dataset);
    if (!file->bands || is_cut(file, path))
        return FAIL("it is damaged or cut: its samples run past the end of the file");
    file->is_rgb = file->bands >= 3 &&
                   GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 1)) == GCI_RedBand;
    double *t = frame->geotransform;
    frame->georeferenced = GDALGetGeoTransform(dataset, t) == CE_None;
    const double area = t[1] * t[5] - t[2] * t[4];
    if (frame->georeferenced && (area == 0 || !isfinite(area + t[0] + t[3])))
        return FAIL("it is damaged: its cells have no size or no position");
    /* Some drivers give this for a file with no place. */
    frame->georeferenced &= !(t[0] == 0 && t[3] == 0 && t[1] == 1 && t[5] == 1);
    if (!frame->georeferenced)
        memset(t, 0, sizeof frame->geotransform);
    file->crs = crs_of(file);
    return pool_status(&file->pool);
}

/* An SRTM tile has no header, and GDAL knows only the usual sizes. Each is a square of posts, from
 * the corner that its name gives to the next degree. */
static GDALDatasetH open_odd_srtm(const char *path) {
    const char *name = CPLGetFilename(path);
    char north, east;
    int latitude, longitude, length = 0;
    sscanf(name, "%c%2d%c%3d%n", &north, &latitude, &east, &longitude, &length); // NOLINT
    if (length != 7 || !EQUAL(name + length, ".hgt"))
        return NULL;
    const int64_t bytes = peek(path, (char[4]){0});
    const long long side = llround(sqrt((double)bytes / 2));
    if (side < 2 || 2 * side * side != bytes)
        return NULL;
    const double step = 1 / (double)(side - 1);
    Text vrt = {0};
    text_add(&vrt,
             "<VRTDataset rasterXSize='%lld' rasterYSize='%lld'><SRS>EPSG:4326</SRS><GeoTransform>"
             "%.17g,%.17g,0,%.17g,0,%.17g</GeoTransform><VRTRasterBand dataType='Int16' "
             "subClass='VRTRawRasterBand'><ByteOrder>MSB</ByteOrder><NoDataValue>-32768"
             "</NoDataValue><SourceFilename relativeToVRT='0'>",
             side, side, (strchr("Ww", east) ? -longitude : longitude) - step / 2, step,
             (strchr("Ss", north) ? -latitude : latitude) + 1 + step / 2, -step);
    text_add_xml(&vrt, path);
    text_add(&vrt, "</SourceFilename></VRTRasterBand></VRTDataset>");
    GDALDatasetH dataset = open_dataset(text_string(&vrt));
    list_free(&vrt);
    return dataset;
}

static Status open_named(const char *name, const char *variable, RasterFile *file) {
    file->dataset = open_dataset(name);
    if (!file->dataset && !(file->dataset = open_odd_srtm(name)))
        return !strstr(CPLGetLastErrorMsg(), "not recognized as")
                   ? gdal_failure("it is damaged or cut")
               : strstr(name, ".hgt")
                   ? FAIL("not a whole, unpacked SRTM tile that is named by its corner, as "
                          "N36W117.hgt is")
                   : FAIL("not a raster that graben or GDAL knows; unpack an archive, and for raw "
                          "samples give --format");
    TRY(open_variable(file, variable));
    return describe_file(file, name);
}

Status raster_open(const char *path, const char *variable, RasterFile *file) {
    gdal_start();
    *file = (RasterFile){0};
    /* Lest GDAL read the name as a command of its own, such as NETCDF:... */
    Text name = {0};
    text_add(&name, "%s%s", *path == '/' ? "/." : "./", path);
    const Status status = open_named(text_string(&name), variable, file);
    list_free(&name);
    return status;
}

Status raster_open_bytes(const Text *bytes, const char *variable, RasterFile *file) {
    gdal_start();
    *file = (RasterFile){0};
    VSIFCloseL(VSIFileFromMemBuffer(MEMORY_PATH, bytes->items, (vsi_l_offset)bytes->count, false));
    return open_named(MEMORY_PATH, variable, file);
}

void raster_close(RasterFile *file) {
    if (file->dataset)
        GDALClose(file->dataset);
    file->dataset = NULL;
    VSIUnlink(MEMORY_PATH);
}

static bool has_colors(GDALColorTableH palette) {
    const int count = palette ? GDALGetColorEntryCount(palette) : 0;
    for (int i = 0; i < count; i++) {
        const GDALColorEntry *color = GDALGetColorEntry(palette, i);
        if (color->c1 != color->c2 || color->c1 != color->c3 || color->c1 * (count - 1) != 255 * i)
            return true;
    }
    return false;
}

Status raster_describe(RasterFile *file, int number, RasterBand *band) {
    if (number > file->bands)
        return FAIL("it has no band %d, only %d", number, file->bands);
    GDALRasterBandH own = GDALGetRasterBand(file->dataset, number);
    const GDALDataType type = GDALGetRasterDataType(own);
    if (GDALDataTypeIsComplex(type))
        return FAIL("its samples are complex numbers");
    int has_nodata = 0;
    const double nodata = GDALGetRasterNoDataValue(own, &has_nodata);
    const char *unit = GDALGetRasterUnitType(own);
    const char *bits = GDALGetMetadataItem(own, "NBITS", "IMAGE_STRUCTURE");
    const char *upward = GDALGetMetadataItem(own, "positive", NULL);
    *band = (RasterBand){.nodata = has_nodata ? nodata : NAN,
                         .scale = GDALGetRasterScale(own, NULL),
                         .offset = GDALGetRasterOffset(own, NULL),
                         .unit = pool_text(&file->pool, unit, strlen(unit)),
                         .is_float = GDALDataTypeIsFloating(type),
                         .points_down = upward && EQUAL(upward, "down"),
                         .is_colored = has_colors(GDALGetRasterColorTable(own))};
    const int64_t depth = bits ? CPLAtoGIntBig(bits) : GDALGetDataTypeSizeBits(type);
    if (!GDALDataTypeIsSigned(type) && depth > 0 && depth <= 32 &&
        !GDALGetMetadataItem(own, "PIXELTYPE", "IMAGE_STRUCTURE"))
        band->top_code = ((int64_t)1 << depth) - 1;
    return pool_status(&file->pool);
}

static Status read_whole(GDALRasterBandH band, GDALDataType type, void *values) {
    const int width = GDALGetRasterBandXSize(band), height = GDALGetRasterBandYSize(band);
    return GDALRasterIO(band, GF_Read, 0, 0, width, height, values, width, height, type, 0, 0) ==
                   CE_None
               ? OK
               : gdal_failure("it is damaged or cut");
}

Status raster_read(const RasterFile *file, int number, float *values) {
    GDALRasterBandH band = GDALGetRasterBand(file->dataset, number);
    const int64_t cells = frame_cells(&file->frame);
    CPLErrorReset();
    TRY(read_whole(band, GDT_Float32, values));
    /* Before 3.7, GDAL leaves the sign of bytes to its caller. */
    if (GDALGetRasterDataType(band) == GDT_Byte &&
        GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE"))
        for (int64_t i = 0; i < cells; i++)
            values[i] -= values[i] > INT8_MAX ? 256 : 0;
    if (GDALGetMaskFlags(band) & (GMF_ALL_VALID | GMF_NODATA))
        return OK;
    Pool pool = {0};
    uint8_t *mask = POOL_ARRAY(&pool, uint8_t, cells);
    const Status status =
        mask ? read_whole(GDALGetMaskBand(band), GDT_Byte, mask) : pool_status(&pool);
    for (int64_t i = 0; !status.failed && i < cells; i++)
        values[i] = mask[i] ? values[i] : NAN;
    pool_free(&pool);
    return status;
}
