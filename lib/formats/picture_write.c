/* libpng compresses on one thread, which would make a preview the slowest step of a world. Here
 * bands of rows are deflated apart, each ending on a byte, and joined into one zlib stream. */
#include "formats/picture.h"

#include <errno.h>
#include <zlib.h>

#include "base/checksum.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "formats/deflate.h"

enum { CHUNK_FRAME_BYTES = 12, OTHER_CHUNKS_BYTES = 256 };
enum { BAND_BYTES = 1 << 19, FILTER_SUB = 1, FILTER_PAETH = 4 };

SIMD_INLINE int16_t distance(int difference) {
    const int16_t narrow = (int16_t)difference; /* which doubles the lanes of a vector */
    return narrow < 0 ? (int16_t)-narrow : narrow;
}

SIMD_INLINE uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    const int16_t from_left = distance(above - corner), from_above = distance(left - corner);
    const int16_t from_corner = distance(left + above - 2 * corner);
    const uint8_t other = from_above <= from_corner ? above : corner;
    return ((from_left <= from_above) & (from_left <= from_corner)) ? left : other;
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

void picture_compress_band(const Picture *shape, const uint8_t *pixels, int64_t top, int64_t rows,
                           PictureBand *band) {
    const int64_t step = shape->channels * shape->bits / 8, row_bytes = shape->width * step;
    band->raw_bytes = rows * (row_bytes + 1);
    Text filtered = {0};
    if (!list_reserve(&filtered, band->raw_bytes, 1)) {
        band->bytes.refused_bytes = filtered.refused_bytes;
        return;
    }
    uint8_t *raw = filtered.items;
    if (!pixels)
        memset(raw, 0, (size_t)band->raw_bytes);
    for (int64_t y = 0; y < rows && pixels; y++) {
        const uint8_t *row = pixels + y * row_bytes;
        uint8_t *out = raw + y * (row_bytes + 1);
        *out++ = y ? FILTER_PAETH : FILTER_SUB;
        if (y)
            filter_row(row, row - row_bytes, row_bytes, step, out);
        for (int64_t i = 0; i < row_bytes && !y; i++)
            out[i] = (uint8_t)(row[i] - (i < step ? 0 : row[i - step]));
    }
    band->adler = deflate_adler(raw, band->raw_bytes);
    Text packed = {0}; /* has room for the worst, which a band should not keep */
    deflate_piece(raw, band->raw_bytes, top + rows == shape->height, &packed);
    list_gather(&band->bytes, &packed, 1, 1);
    list_free(&filtered);
}

static uint32_t big_endian(uint64_t value) {
    return __builtin_bswap32((uint32_t)value);
}

static void put_chunk(Text *file, const char type[4], const void *data, int64_t length) {
    const uint32_t size = big_endian((uint64_t)length);
    const uint32_t crc =
        big_endian(crc32_combine(checksum_of(type, 4), checksum_of(data, length), length));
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

Status picture_assemble(const Picture *picture, PictureBand *bands, int64_t count, Text *file) {
    int64_t bytes = OTHER_CHUNKS_BYTES;
    for (int64_t i = 0; i < count; i++)
        bytes += bands[i].bytes.count + CHUNK_FRAME_BYTES;
    list_reserve(file, bytes, 1); /* growing by steps would leave holes in the heap */
    put_head(picture, file);
    put_chunk(file, "IDAT", "\x78\x01", 2);
    uLong adler = 1;
    for (int64_t i = 0; i < count; i++) {
        file->refused_bytes += bands[i].bytes.refused_bytes;
        put_chunk(file, "IDAT", text_string(&bands[i].bytes), bands[i].bytes.count);
        adler = adler32_combine(adler, bands[i].adler, bands[i].raw_bytes);
        list_free(&bands[i].bytes);
    }
    put_chunk(file, "IDAT", &(uint32_t){big_endian(adler)}, 4);
    put_chunk(file, "IEND", "", 0);
    return list_status(file);
}

Status picture_encode(const Picture *picture, Text *file) {
    const int64_t row_bytes = picture->width * picture->channels * picture->bits / 8;
    const int64_t rows = ceil_div(BAND_BYTES, row_bytes), count = ceil_div(picture->height, rows);
    Pool pool = {0};
    PictureBand *bands = POOL_ARRAY(&pool, PictureBand, count);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(picture->width * picture->height)
    for (int64_t i = 0; i < count; i++)
        picture_compress_band(picture, picture->pixels + i * rows * row_bytes, i * rows,
                              min_i64(rows, picture->height - i * rows), &bands[i]);
    const Status status = picture_assemble(picture, bands, count, file);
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
