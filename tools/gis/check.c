#include "gis/sheets.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/export/bundle.h"
#include "cli/output.h"
#include "formats/gdal/raster.h"

typedef struct {
    const char *folder;
    List entries;
    int64_t seen, faults;
    Status first;
} Audit;

static Status compare_band(const GisSheet *sheet, const Frame *frame, int band, const float *values,
                           Pool *pool) {
    const int64_t width = sheet->frame->width;
    double wanted[6];
    frame_geotransform(sheet->frame, wanted);
    if (frame->width != width || frame->height != sheet->frame->height)
        return FAIL("its size is not the ground's");
    for (int i = 0; i < 6; i++)
        if (frame->geotransform[i] != wanted[i])
            return FAIL("it does not lie where the ground does");
    float *row = POOL_ARRAY(pool, float, width);
    TRY(pool_status(pool));
    for (int64_t y = 0; y < sheet->frame->height; y++) {
        layer_read(sheet->layer, y * width, width, row);
        for (int64_t x = 0; x < width; x++) {
            const float found = values[y * width + x];
            const float own = sheet->layer->type == LAYER_RGB8
                                  ? (float)((uint32_t)row[x] >> (16 - 8 * band) & 0xff)
                                  : row[x];
            if (found != own && !(isnan(found) && isnan(own)))
                return FAIL("column %lld, row %lld: %.9g where the ground has %.9g", (long long)x,
                            (long long)y, found, own);
        }
    }
    return OK;
}

static Status read_bands(RasterFile *file, const GisSheet *sheet) {
    if (!file->frame.georeferenced)
        return FAIL("it has no position");
    if (sheet->layer && file->bands != (sheet->layer->type == LAYER_RGB8 ? 3 : 1))
        return FAIL("it has %d bands", file->bands);
    float *values = POOL_ARRAY(&file->pool, float, frame_cells(&file->frame));
    TRY(pool_status(&file->pool));
    for (int band = 0; band < file->bands; band++) {
        TRY(raster_read(file, band + 1, values));
        if (sheet->layer)
            TRY(compare_band(sheet, &file->frame, band, values, &file->pool));
    }
    return OK;
}

static void check_sheet(const GisSheet *sheet, void *context) {
    Audit *audit = context;
    if (!bundle_find(&audit->entries, sheet->name))
        return;
    audit->seen++;
    const char *path = tool_format("%s/%s", audit->folder, sheet->name);
    RasterFile file = {0};
    Status status =
        access(path, F_OK) == 0 ? raster_open(path, NULL, &file) : FAIL("it is missing");
    if (!status.failed)
        status = read_bands(&file, sheet);
    if (status.failed && !audit->faults++)
        audit->first = FAIL("%s: %s", sheet->name, status.cause);
    raster_close(&file);
    pool_free(&file.pool);
}

bool gis_check(const Command *command, const char *folder, const char *source) {
    static Audit audit;
    audit.folder = folder;
    if (!bundle_read_ledger(folder, &audit.entries))
        die("%s has no " BUNDLE_LEDGER ", so it is not an export", folder);
    int64_t sheets = 0;
    bool has_tiles = false;
    for (int64_t i = 0; i < audit.entries.count; i++) {
        const char *name = ((const BundleEntry *)audit.entries.items)[i].name;
        const bool is_sheet = strrchr(name, '.') && strcmp(strrchr(name, '.'), ".tif") == 0;
        sheets += is_sheet;
        has_tiles |= starts_with(name, "detail/");
        if (is_sheet && !source)
            check_sheet(&(GisSheet){.name = name}, &audit);
    }
    if (source) {
        const GisGround ground = gis_open(source, has_tiles);
        gis_each_sheet(&ground, NULL, check_sheet, &audit);
    }
    if (audit.seen < sheets && !audit.faults++)
        audit.first = FAIL("%lld of its GeoTIFFs are of no layer or tile of the ground",
                           (long long)(sheets - audit.seen));
    const char *rule = source ? "every GeoTIFF has the ground's own place and values"
                              : "every GeoTIFF decodes, and has a place";
    Text *text = tool_array(1, sizeof *text);
    if (audit.faults)
        text_add(text, "FAIL  %s: %s\n", rule, audit.first.cause);
    else if (!command->quiet)
        text_add(text, "ok    %s\n", rule);
    output_text(NULL, text);
    return !audit.faults;
}
