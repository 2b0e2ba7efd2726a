/* libpng compresses on one thread, which would make a preview the slowest step of a world. Here
 * bands of rows are deflated apart, each ending on a byte, and joined into one zlib stream. */
#include "formats/picture.h"

#include <errno.h>
#include <zlib.h>

#include "base/numeric.h"
#include "base/parallel.h"

enum { BAND_BYTES = 1 << 19, FILTER_PAETH = 4 };

typedef struct {
    Text bytes;
    uLong adler;
    int64_t raw_bytes;
} Band;

SIMD_INLINE int paeth(int left, int above, int corner) {
    const int from_left = __builtin_abs(above - corner), from_above = __builtin_abs(left - corner);
    const int from_corner = __builtin_abs(left + above - 2 * corner);
    const int other = from_above <= from_corner ? above : corner;
    return (from_left <= from_above) & (from_left <= from_corner) ? left : other;
}

SIMD_KERNEL(filter_row,
            (const uint8_t *row, const uint8_t *above, int64_t count, int64_t step, uint8_t *out),
            (row, above, count, step, out)) {
    for (int64_t i = 0; i < step; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    SIMD_LOOP
    for (int64_t i = step; i < count; i++)
        out[i] = (uint8_t)(row[i] - paeth(row[i - step], above[i], above[i - step]));
}

static void compress_band(const Picture *picture, int64_t top, int64_t rows, Band *band) {
    const int64_t step = picture->channels * picture->bits / 8, row_bytes = picture->width * step;
    Pool pool = {0};
    band->raw_bytes = rows * (row_bytes + 1);
    uint8_t *raw = POOL_ARRAY(&pool, uint8_t, band->raw_bytes + row_bytes);
    const int64_t room = (int64_t)compressBound((uLong)band->raw_bytes) + 64;
    z_stream stream = {0};
    /* After filtering, terrain repeats itself only in runs, and looking for more is slow. */
    if (!raw || !list_reserve(&band->bytes, room, 1) ||
        deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) {
        band->bytes.refused_bytes = (double)room;
        pool_free(&pool);
        return;
    }
    const uint8_t *zeros = raw + band->raw_bytes;
    for (int64_t y = top; y < top + rows; y++) {
        const uint8_t *row = picture->pixels + y * row_bytes;
        uint8_t *out = raw + (y - top) * (row_bytes + 1);
        *out = FILTER_PAETH;
        filter_row(row, y ? row - row_bytes : zeros, row_bytes, step, out + 1);
    }
    band->adler = adler32(1, raw, (uInt)band->raw_bytes);
    stream.next_in = raw;
    stream.avail_in = (uInt)band->raw_bytes;
    stream.next_out = band->bytes.items;
    stream.avail_out = (uInt)room;
    deflate(&stream, top + rows == picture->height ? Z_FINISH : Z_SYNC_FLUSH);
    band->bytes.count = room - stream.avail_out;
    deflateEnd(&stream);
    pool_free(&pool);
}

static uint32_t big_endian(uint64_t value) {
    return __builtin_bswap32((uint32_t)value);
}

static void put_chunk(Text *file, const char type[4], const void *data, int64_t length) {
    const uint32_t size = big_endian((uint64_t)length);
    const uint32_t crc = big_endian(crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)length));
    text_add_bytes(file, &size, 4);
    text_add_bytes(file, type, 4);
    text_add_bytes(file, data, (size_t)length);
    text_add_bytes(file, &crc, 4);
}

static void put_head(const Picture *picture, Text *file) {
    static const uint8_t color_types[] = {0, 0, 4, 2, 6};
    const struct {
        uint32_t width, height;
        uint8_t bits, color_type, methods[3];
    } header = {big_endian((uint64_t)picture->width),
                big_endian((uint64_t)picture->height),
                (uint8_t)picture->bits,
                color_types[picture->channels],
                {0}};
    text_add(file, "\x89PNG\r\n\x1a\n");
    put_chunk(file, "IHDR", &header, 13);
    if (picture->has_clear_grey)
        put_chunk(file, "tRNS", &(uint16_t){__builtin_bswap16(picture->clear_grey)}, 2);
    if (picture->has_range) {
        char text[96];
        const int length = snprintf(text, sizeof text, PICTURE_RANGE_KEY "%c%s,%s", 0,
                                    digits_of_double(picture->range[0]).text,
                                    digits_of_double(picture->range[1]).text);
        put_chunk(file, "tEXt", text, length);
    }
}

static Status put_bands(const Picture *picture, Band *bands, int64_t count, Text *file) {
    for (int64_t i = 0; i < count; i++)
        TRY(list_status(&bands[i].bytes));
    put_head(picture, file);
    put_chunk(file, "IDAT", "\x78\x01", 2);
    uLong adler = 1;
    for (int64_t i = 0; i < count; i++) {
        put_chunk(file, "IDAT", bands[i].bytes.items, bands[i].bytes.count);
        adler = adler32_combine(adler, bands[i].adler, bands[i].raw_bytes);
        list_free(&bands[i].bytes);
    }
    put_chunk(file, "IDAT", &(uint32_t){big_endian(adler)}, 4);
    put_chunk(file, "IEND", "", 0);
    return list_status(file);
}

Status picture_encode(const Picture *picture, Text *file) {
    const int64_t rows =
        ceil_div(BAND_BYTES, picture->width * picture->channels * picture->bits / 8);
    const int64_t count = ceil_div(picture->height, rows);
    Pool pool = {0};
    Band *bands = POOL_ARRAY(&pool, Band, count);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(picture->width * picture->height)
    for (int64_t i = 0; i < count; i++)
        compress_band(picture, i * rows, min_i64(rows, picture->height - i * rows), &bands[i]);
    const Status status = put_bands(picture, bands, count, file);
    for (int64_t i = 0; i < count; i++)
        list_free(&bands[i].bytes);
    pool_free(&pool);
    return status;
}

Status picture_write(const Picture *picture, FILE *file) {
    Text bytes = {0};
    Status status = picture_encode(picture, &bytes);
    if (!status.failed && fwrite(bytes.items, (size_t)bytes.count, 1, file) != 1)
        status = FAIL("%s", strerror(errno));
    list_free(&bytes);
    return status;
}

void picture_pack(Picture *picture) {
    const int64_t count = picture->width * picture->height;
    uint8_t *pixels = picture->pixels;
    uint32_t color = 0, clear = 0;
    PARALLEL_CELLS_WITH(count, reduction(| : color, clear))
    for (int64_t i = 0; i < count; i++) {
        uint32_t pixel;
        memcpy(&pixel, pixels + 4 * i, sizeof pixel);
        color |= (pixel ^ pixel >> 8) & 0xffff;
        clear |= ~pixel >> 24;
    }
    const int64_t channels = picture->channels = 1 + (color ? 2 : 0) + (clear ? 1 : 0);
    /* Each pixel moves whole, and the next overwrites what is not wanted of it. */
    for (int64_t i = 0; i < count && channels < 4; i++) {
        uint32_t pixel;
        memcpy(&pixel, pixels + 4 * i, sizeof pixel);
        pixel >>= channels == 2 ? 16 : 0;
        memcpy(pixels + channels * i, &pixel, sizeof pixel);
    }
}
