#include "formats/geotiff/handle.h"

#include <stdlib.h>
#include <strings.h>

#include "base/numeric.h"
#include "base/parallel.h"

#define MAX_BLOCK_BYTES ((int64_t)1 << 32)
#define FOOT_M 0.3048
#define SURVEY_FOOT_M (1200.0 / 3937)

/* One band of one image. Strips are blocks as wide as the image. */
typedef struct {
    int64_t width, height, block_width, block_height, block_bytes, row_bytes;
    uint16_t bits, format, bands, band;
    bool is_tiled, is_planar;
    tdir_t directory;
} Blocks;

/* libtiff does not know GDAL's tags in every version, and then gives their text with a count. */
static const char *text_tag(TIFF *tiff, uint32_t tag) {
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    const char *text = NULL;
    uint32_t count = 0;
    if (!field || TIFFFieldDataType(field) != TIFF_ASCII)
        return "";
    if (!TIFFFieldPassCount(field))
        return TIFFGetField(tiff, tag, &text) ? text : "";
    return TIFFGetField(tiff, tag, &count, &text) && count && !text[count - 1] ? text : "";
}

/* The text of the band's item in GDAL's XML, which runs to the next '<'; or NULL. */
static const char *band_item(const char *xml, int band, const char *role) {
    char attributes[64];
    snprintf(attributes, sizeof attributes, "sample=\"%d\" role=\"%s\">", band, role);
    const char *found = strstr(xml, attributes);
    return found ? found + strlen(attributes) : NULL;
}

static void read_metadata(TIFF *tiff, int band, GeotiffHeader *header) {
    static const struct {
        const char *word;
        double metres;
    } units[] = {{"m<", 1},         {"met", 1},        {"ft<", FOOT_M},
                 {"foot<", FOOT_M}, {"feet<", FOOT_M}, {"US survey f", SURVEY_FOOT_M}};
    const char *nodata = text_tag(tiff, TIFFTAG_GDAL_NODATA);
    header->nodata = *nodata ? strtod(nodata, NULL) : NAN;
    const char *xml = text_tag(tiff, TIFFTAG_GDAL_METADATA), *item;
    header->scale = (item = band_item(xml, band, "scale")) ? strtod(item, NULL) : 1;
    header->offset = (item = band_item(xml, band, "offset")) ? strtod(item, NULL) : 0;
    item = band_item(xml, band, "unittype");
    for (int i = 0; item && i < COUNT_OF(units); i++)
        if (strncasecmp(item, units[i].word, strlen(units[i].word)) == 0)
            header->value_unit_m = units[i].metres;
    header->frame.wrap = strstr(xml, "\"GRABEN_WRAP\">1<");
}

static Status describe_blocks(Handle *handle, int band, Blocks *blocks) {
    TIFF *tiff = handle->tiff;
    uint32_t width = 0, height = 0, block_width = 0, block_height = 0;
    uint16_t planar = 0, compression = 0;
    *blocks = (Blocks){.is_tiled = TIFFIsTiled(tiff), .directory = TIFFCurrentDirectory(tiff)};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, blocks->is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, &block_width);
    TIFFGetFieldDefaulted(tiff, blocks->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &block_height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &blocks->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &blocks->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &blocks->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    blocks->width = width;
    blocks->height = height;
    blocks->block_width = block_width;
    blocks->block_height = blocks->is_tiled ? block_height : min_i64(block_height, height);
    blocks->block_bytes = blocks->is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    blocks->row_bytes = blocks->is_tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    blocks->is_planar = planar == PLANARCONFIG_SEPARATE;
    blocks->band = (uint16_t)band;
    const Frame frame = frame_of_world(width, height, 1, false);
    TRY(frame_check(&frame));
    const int bits = blocks->bits, format = blocks->format;
    const bool is_whole = (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT) &&
                          (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64);
    if (!is_whole && !(format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)))
        return FAIL("its %d-bit samples are of a kind that is not read; convert it with "
                    "gdal_translate -ot Float32 -co NBITS=32",
                    bits);
    if (!TIFFIsCODECConfigured(compression))
        return FAIL("this libtiff lacks compression %d; rewrite the file with gdal_translate",
                    compression);
    if (band >= blocks->bands)
        return FAIL("it has no band %d, only %d", band + 1, blocks->bands);
    const int64_t row_bits = blocks->block_width * bits * (blocks->is_planar ? 1 : blocks->bands);
    if (blocks->block_height < 1 || row_bits < 1 || blocks->row_bytes < ceil_div(row_bits, 8) ||
        blocks->block_bytes > MAX_BLOCK_BYTES ||
        blocks->block_bytes / blocks->block_height < blocks->row_bytes)
        return FAIL("its blocks are subsampled or over 4 GiB; rewrite it with gdal_translate");
    return OK;
}

/* Before anything of the claimed size is allocated. */
static Status check_extent(const Handle *handle, const Blocks *blocks) {
    TIFF *tiff = handle->tiff;
    const uint64_t size = (uint64_t)handle->memory->count;
    const uint32_t count = blocks->is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    bool inside = count <= size;
    for (uint32_t i = 0; i < count && inside; i++)
        inside = TIFFGetStrileOffset(tiff, i) <= size &&
                 TIFFGetStrileByteCount(tiff, i) <= size - TIFFGetStrileOffset(tiff, i);
    return inside ? OK : FAIL("a damaged or cut TIFF: its samples run past the end of the file");
}

static Status read_header(Handle *handle, int band, Pool *pool, GeotiffHeader *header) {
    Blocks blocks;
    TRY(describe_blocks(handle, band, &blocks));
    TRY(check_extent(handle, &blocks));
    uint16_t colors = 0;
    TIFFGetField(handle->tiff, TIFFTAG_PHOTOMETRIC, &colors);
    *header = (GeotiffHeader){.frame = frame_of_world(blocks.width, blocks.height, NAN, false),
                              .unit_m = 1,
                              .unit_deg = NAN,
                              .bands = blocks.bands,
                              .is_picture = colors > PHOTOMETRIC_MINISBLACK,
                              .value_unit_m = NAN};
    if (blocks.format == SAMPLEFORMAT_UINT && blocks.bits <= 32)
        header->top_code = ((int64_t)1 << blocks.bits) - 1;
    TRY(place_read(handle->tiff, pool, header));
    read_metadata(handle->tiff, band, header);
    return OK;
}

Status geotiff_read_header(const Text *file, int band, Pool *pool, GeotiffHeader *header) {
    Handle handle;
    TRY(handle_read(&handle, file));
    const Status status = read_header(&handle, band, pool, header);
    handle_close(&handle);
    return status;
}

SIMD_INLINE double sample_at(const Blocks *blocks, const void *row, int64_t i) {
    const bool is_signed = blocks->format == SAMPLEFORMAT_INT;
    if (blocks->format == SAMPLEFORMAT_IEEEFP)
        return blocks->bits == 32 ? ((const float *)row)[i] : ((const double *)row)[i];
    if (blocks->bits == 16)
        return is_signed ? ((const int16_t *)row)[i] : ((const uint16_t *)row)[i];
    if (blocks->bits == 8)
        return is_signed ? ((const int8_t *)row)[i] : ((const uint8_t *)row)[i];
    if (blocks->bits == 32)
        return is_signed ? (double)((const int32_t *)row)[i] : ((const uint32_t *)row)[i];
    if (blocks->bits == 64)
        return is_signed ? (double)((const int64_t *)row)[i] : (double)((const uint64_t *)row)[i];
    return ((const uint8_t *)row)[i / 8] >> (7 - i % 8) & 1;
}

/* With no header the band is a mask, and its zeros clear the values. A block that the file leaves
 * out holds no data, or else zeros. */
static void convert_row(const Blocks *blocks, const GeotiffHeader *header, const void *row,
                        int64_t count, float *values) {
    const int64_t step = blocks->is_planar ? 1 : blocks->bands;
    const int64_t first = blocks->is_planar ? 0 : blocks->band;
    const bool is_float = blocks->format == SAMPLEFORMAT_IEEEFP && blocks->bits == 32;
    /* GDAL writes the largest floats with too few digits, or rounded up. */
    const double nodata = !header ? 0
                          : is_float && isfinite(header->nodata)
                              ? (float)fmax(-0x1.fffffep127, fmin(header->nodata, 0x1.fffffep127))
                              : header->nodata;
    const bool is_scaled = header && (header->scale != 1 || header->offset != 0);
    for (int64_t x = 0; x < count; x++) {
        const double stored = row             ? sample_at(blocks, row, first + x * step)
                              : isnan(nodata) ? 0
                                              : nodata;
        if (stored == nodata)
            values[x] = NAN;
        else if (header)
            values[x] = (float)(is_scaled ? stored * header->scale + header->offset : stored);
    }
}

static Status read_block(Handle *handle, const Blocks *blocks, const GeotiffHeader *header,
                         int64_t index, uint8_t *bytes, float *values) {
    const int64_t across = ceil_div(blocks->width, blocks->block_width);
    const int64_t in_plane = across * ceil_div(blocks->height, blocks->block_height);
    const int64_t left = index % across * blocks->block_width;
    const int64_t top = index / across * blocks->block_height;
    const int64_t rows = min_i64(blocks->block_height, blocks->height - top);
    const uint32_t number = (uint32_t)(index + (blocks->is_planar ? blocks->band * in_plane : 0));
    const bool is_sparse = TIFFGetStrileByteCount(handle->tiff, number) == 0;
    if (!is_sparse && (blocks->is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                          handle->tiff, number, bytes, -1) < rows * blocks->row_bytes)
        return handle_damage(handle);
    for (int64_t y = 0; y < rows; y++)
        convert_row(blocks, header, is_sparse ? NULL : bytes + y * blocks->row_bytes,
                    min_i64(blocks->block_width, blocks->width - left),
                    values + (top + y) * blocks->width + left);
    return OK;
}

/* A handle decodes on one thread, so each part of the blocks gets its own. */
static Status read_blocks(const Text *file, const Blocks *blocks, const GeotiffHeader *header,
                          float *values) {
    const int64_t count = ceil_div(blocks->width, blocks->block_width) *
                          ceil_div(blocks->height, blocks->block_height);
    const int64_t parts = min_i64(count, parallel_threads(blocks->width * blocks->height));
    Status first = OK;
#pragma omp parallel for ordered schedule(static, 1) num_threads((int)parts)
    for (int64_t part = 0; part < parts; part++) {
        Pool pool = {0};
        Handle handle = {0};
        uint8_t *bytes = POOL_ARRAY(&pool, uint8_t, blocks->block_bytes);
        Status status = bytes ? handle_read(&handle, file) : pool_status(&pool);
        if (!status.failed && !TIFFSetDirectory(handle.tiff, blocks->directory))
            status = handle_damage(&handle);
        for (int64_t i = count * part / parts; i < count * (part + 1) / parts && !status.failed;
             i++)
            status = read_block(&handle, blocks, header, i, bytes, values);
        handle_close(&handle);
        pool_free(&pool);
#pragma omp ordered
        first = first.failed ? first : status;
    }
    return first;
}

static Status read_values(Handle *handle, int band, const GeotiffHeader *header, float *values) {
    Blocks blocks, mask;
    TRY(describe_blocks(handle, band, &blocks));
    TRY(read_blocks(handle->memory, &blocks, header, values));
    uint16_t extras = 0, *kinds = NULL;
    TIFFGetField(handle->tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    if (extras && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED && band != blocks.bands - 1) {
        TRY(describe_blocks(handle, blocks.bands - 1, &mask));
        TRY(read_blocks(handle->memory, &mask, NULL, values));
    }
    for (uint32_t kind = 0; TIFFReadDirectory(handle->tiff); kind = 0) {
        if (!TIFFGetField(handle->tiff, TIFFTAG_SUBFILETYPE, &kind) || kind != FILETYPE_MASK)
            continue;
        TRY(describe_blocks(handle, 0, &mask));
        if (mask.width == blocks.width && mask.height == blocks.height)
            return read_blocks(handle->memory, &mask, NULL, values);
    }
    return OK;
}

Status geotiff_read_values(const Text *file, int band, const GeotiffHeader *header, float *values) {
    Handle handle;
    TRY(handle_read(&handle, file));
    const Status status = read_values(&handle, band, header, values);
    handle_close(&handle);
    return status;
}
