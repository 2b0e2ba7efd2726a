/* libtiff compresses on one thread, so the default, deflate, is done here on all of them and handed
 * over as finished tiles. */
#include "formats/geotiff/handle.h"

#include <errno.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "formats/crs.h"
#include "formats/deflate.h"
#include "formats/gdal/crs.h"

enum { TILE = 256 };

/* A classic TIFF ends at 4 GiB, and LZW can grow what it cannot shrink. */
#define BIG_FROM_BYTES 2.5e9

static void add_metadata(Text *xml, const GeotiffImage *image) {
    const Layer *layer = image->layer;
    text_add(xml, "<GDALMetadata>\n");
    if (frame_wraps(image->frame))
        text_add(xml, "  <Item name=\"GRABEN_WRAP\">1</Item>\n");
    if (crs_radius_m(image->frame) > 0)
        text_add(xml, "  <Item name=\"" CRS_RADIUS_ITEM "\">%.15g</Item>\n",
                 crs_radius_m(image->frame));
    text_add(xml, "  <Item name=\"DESCRIPTION\" sample=\"0\" role=\"description\">%s</Item>\n",
             layer->name);
    if (strcmp(layer->unit, "1") != 0) {
        text_add(xml, "  <Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">");
        text_add_xml(xml, layer->unit);
        text_add(xml, "</Item>\n");
    }
    for (int i = 0; i < layer->label_count; i++) {
        Text once = {0}; /* GDAL escapes an item's text twice */
        text_add_xml(&once, layer->labels[i].name);
        text_add(xml, "  <Item name=\"CLASS_%d\" sample=\"0\">", i);
        text_add_xml(xml, text_string(&once));
        text_add(xml, "</Item>\n");
        list_free(&once);
    }
    text_add(xml, "</GDALMetadata>\n");
}

static void set_palette(TIFF *tiff, const Layer *layer) {
    uint16_t channels[3][256] = {{0}};
    for (int i = 0; i < layer->label_count; i++)
        for (int c = 0; c < 3; c++)
            channels[c][i] = (uint16_t)((layer->labels[i].rgb >> (16 - 8 * c) & 0xff) * 257);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, channels[0], channels[1], channels[2]);
}

Status geotiff_check_crs(const char *crs) {
    Pool pool = {0};
    const Status status = crs ? crs_read(crs, &pool, &(Crs){0}) : OK;
    pool_free(&pool);
    return status.failed ? FAIL("%s, so the file is left without one", status.cause) : OK;
}

/* Takes the tags of a file that GDAL has placed. */
static Status set_place(TIFF *tiff, const Frame *frame) {
    static const uint32_t arrays[] = {TIFFTAG_GEOPIXELSCALE, TIFFTAG_GEOTIEPOINTS,
                                      TIFFTAG_GEOTRANSMATRIX, TIFFTAG_GEOKEYDIRECTORY,
                                      TIFFTAG_GEODOUBLEPARAMS};
    Text file = {0};
    Handle model = {0};
    Status status = crs_add_geotiff(frame, &file);
    status = status.failed ? status : handle_read(&model, &file);
    uint16_t count;
    const void *items;
    for (int i = 0; !status.failed && i < COUNT_OF(arrays); i++)
        if (TIFFGetField(model.tiff, arrays[i], &count, &items))
            TIFFSetField(tiff, arrays[i], count, items);
    if (!status.failed && TIFFGetField(model.tiff, TIFFTAG_GEOASCIIPARAMS, &items))
        TIFFSetField(tiff, TIFFTAG_GEOASCIIPARAMS, items);
    handle_close(&model);
    list_free(&file);
    return status;
}

static Status set_tags(TIFF *tiff, const GeotiffImage *image) {
    static const int schemes[] = {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW, COMPRESSION_ZSTD,
                                  COMPRESSION_NONE};
    static const TIFFFieldInfo gdal_tags[] = {
        {TIFFTAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALMetadata"},
        {TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALNoDataValue"}};
    const LayerType type = image->layer->type;
    const int bands = type == LAYER_RGB8 ? 3 : 1;
    if (!TIFFIsCODECConfigured((uint16_t)schemes[image->compression]))
        return FAIL("this libtiff lacks that compression; choose another");
    TIFFMergeFieldInfo(tiff, gdal_tags, COUNT_OF(gdal_tags));
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)image->frame->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)image->frame->height);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, bands);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)layer_type_bytes(type) / bands);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 type == LAYER_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, bands == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, schemes[image->compression]);
    if (image->compression != GEOTIFF_NONE)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR,
                     type == LAYER_F32 ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    if (image->layer->label_count && type == LAYER_U8)
        set_palette(tiff, image->layer);
    if (type == LAYER_F32 || !isnan(image->nodata))
        TIFFSetField(tiff, TIFFTAG_GDAL_NODATA,
                     isnan(image->nodata) ? "nan" : digits_of_double(image->nodata).text);
    TRY(set_place(tiff, image->frame));
    Text xml = {0};
    add_metadata(&xml, image);
    TIFFSetField(tiff, TIFFTAG_GDAL_METADATA, text_string(&xml));
    return list_end(&xml);
}

/* TIFF's predictors: each sample less the last. Floats first part into planes of bytes. */
static void predict_row(LayerType type, uint8_t *row) {
    const int64_t bytes = TILE * layer_type_bytes(type), step = type == LAYER_RGB8 ? 3 : 1;
    uint8_t copy[4 * TILE];
    if (type == LAYER_U16) {
        for (uint16_t *first = (uint16_t *)row, *at = first + TILE - 1; at > first; at--)
            *at = (uint16_t)(*at - at[-1]);
        return;
    }
    memcpy(copy, row, (size_t)bytes);
    for (int plane = 0; plane < 4 && type == LAYER_F32; plane++)
        for (int x = 0; x < TILE; x++)
            copy[plane * TILE + x] = row[4 * x + 3 - plane];
    memcpy(row, copy, (size_t)step);
    for (int64_t i = step; i < bytes; i++)
        row[i] = (uint8_t)(copy[i] - copy[i - step]);
}

static void cut_tile(const GeotiffImage *image, int64_t top, int64_t left, uint8_t *tile) {
    const int64_t size = layer_type_bytes(image->layer->type), width = image->frame->width;
    const int64_t rows = min_i64(TILE, image->frame->height - top);
    const uint8_t *band = (const uint8_t *)image->layer->data + top * width * size;
    memset(tile, 0, (size_t)(size * TILE * TILE));
    for (int64_t y = 0; y < rows; y++)
        memcpy(tile + y * TILE * size, band + (y * width + left) * size,
               (size_t)(min_i64(TILE, width - left) * size));
    float *values = (float *)tile;
    if (image->layer->type == LAYER_F32 && !isnan(image->nodata))
        for (int i = 0; i < TILE * TILE; i++)
            values[i] = isnan(values[i]) ? (float)image->nodata : values[i];
}

static void deflate_tile(LayerType type, uint8_t *tile, Text *packed) {
    const int64_t row_bytes = TILE * layer_type_bytes(type);
    for (int y = 0; y < TILE; y++)
        predict_row(type, tile + y * row_bytes);
    deflate_stream(tile, TILE * row_bytes, packed);
}

static Status write_tiles(Handle *handle, const GeotiffImage *image, Pool *pool) {
    const int64_t across = ceil_div(image->frame->width, TILE);
    const int64_t bytes = layer_type_bytes(image->layer->type) * TILE * TILE;
    const bool deflates = image->compression == GEOTIFF_DEFLATE;
    uint8_t *tiles = POOL_ARRAY(pool, uint8_t, across * bytes);
    Text *packed = POOL_ARRAY(pool, Text, across);
    Status status = pool_status(pool);
    for (int64_t top = 0; top < image->frame->height && !status.failed; top += TILE) {
        PARALLEL_JOBS(TILE * image->frame->width)
        for (int64_t i = 0; i < across; i++) {
            cut_tile(image, top, i * TILE, tiles + i * bytes);
            if (deflates)
                deflate_tile(image->layer->type, tiles + i * bytes, &packed[i]);
        }
        for (int64_t i = 0; i < across; i++) {
            const uint32_t number = (uint32_t)(top / TILE * across + i);
            status = status.failed ? status : list_status(&packed[i]);
            if (!status.failed &&
                (deflates
                     ? TIFFWriteRawTile(handle->tiff, number, packed[i].items, packed[i].count)
                     : TIFFWriteEncodedTile(handle->tiff, number, tiles + i * bytes, bytes)) < 0)
                status = status_as_failure(handle->error);
            list_free(&packed[i]);
        }
    }
    return status.failed || TIFFFlush(handle->tiff) ? status : status_as_failure(handle->error);
}

Status geotiff_write(const GeotiffImage *image, FILE *file) {
    const double bytes = (double)(frame_cells(image->frame) * layer_type_bytes(image->layer->type));
    Handle handle;
    TRY(handle_write(&handle, file, bytes > BIG_FROM_BYTES));
    Pool pool = {0};
    Status status = set_tags(handle.tiff, image);
    if (!status.failed)
        status = write_tiles(&handle, image, &pool);
    handle_close(&handle);
    pool_free(&pool);
    return !status.failed && fflush(file) != 0 ? FAIL("%s", strerror(errno)) : status;
}
