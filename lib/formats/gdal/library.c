#include "formats/gdal/library.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>

#include "base/parallel.h"

/* Formats that lie in local files. Other drivers reach servers and databases that a file names. */
#define DRIVERS                                                                                    \
    " AAIGrid ACE2 AIG BAG BMP BT COG DTED EHdr ENVI ERS GIF GPKG GRASSASCIIGrid GRIB GS7BG GSAG " \
    "GSBG GTiff GXF HDF5 HDF5Image HF2 HFA ISIS3 JP2OpenJPEG JPEG Leveller MEM netCDF NWT_GRD "    \
    "PCIDSK PCRaster PDS PDS4 PNG PNM RRASTER RST SAGA SRTMHGT Terragen USGSDEM VICAR VRT WEBP "   \
    "XYZ ZMap "

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_data, CPLHTTPFetchWriteFunc write,
                                   void *write_data, void *data) {
    (void)url, (void)options, (void)progress, (void)progress_data, (void)write, (void)write_data,
        (void)data;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("only local files are read");
    return result;
}

static void register_drivers(void) {
    static const char *const settings[][2] = {
        {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"}, /* which shuts every network file system */
        {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},   /* nothing is written beside an input */
        {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},   /* else a cut JPEG ends in grey */
        {"GDAL_CACHEMAX", "64"},                    /* in MB: each block is read once */
        {"GTIFF_REPORT_COMPD_CS", "YES"}};
    CPLSetErrorHandler(CPLQuietErrorHandler);
    for (int i = 0; i < COUNT_OF(settings); i++)
        CPLSetConfigOption(settings[i][0], settings[i][1]);
    CPLSetConfigOption("GDAL_NUM_THREADS", CPLSPrintf("%d", omp_get_max_threads()));
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    OSRSetPROJEnableNetwork(false);
    GDALAllRegister();
    for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
        GDALDriverH driver = GDALGetDriver(i);
        if (strstr(DRIVERS, CPLSPrintf(" %s ", GDALGetDriverShortName(driver))))
            continue;
        GDALDeregisterDriver(driver);
        GDALDestroyDriver(driver);
    }
}

void gdal_start(void) {
#pragma omp critical(gdal_start)
    if (!GDALGetDriverCount())
        register_drivers();
    CPLErrorReset();
}

Status gdal_failure(const char *what) {
    const char *cause = CPLGetLastErrorMsg();
    return FAIL("%s%s%.*s", what, *cause ? ": " : "", (int)strcspn(cause, "\r\n"), cause);
}
