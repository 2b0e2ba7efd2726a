#include "formats/picture.h"

#include <png.h>
#include <string.h>

/* Deflate shrinks nothing by more than this, so a short file cannot hold a huge picture. */
enum { BEST_COMPRESSION = 1032 };

typedef struct {
    const uint8_t *next, *end;
    Status status;
    bool exactly;
} Source;

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    Source *source = png_get_io_ptr(png);
    if (count > (size_t)(source->end - source->next))
        png_error(png, "the file is cut short");
    memcpy(bytes, source->next, count);
    source->next += count;
}

static void on_error(png_structp png, png_const_charp message) {
    ((Source *)png_get_error_ptr(png))->status = FAIL("a damaged PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings concern chunks that are not used here, such as odd colour profiles. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

const char *picture_convertible_format(const Text *file) {
    const char *start = text_string(file);
    return starts_with(start, "\xff\xd8\xff") ? "a JPEG"
           : starts_with(start, "GIF8")       ? "a GIF"
           : starts_with(start, "BM")         ? "a BMP"
           : picture_is_tiff(file)            ? "a TIFF"
           : starts_with(start, "RIFF") && file->count >= 12 && starts_with(start + 8, "WEBP")
               ? "a WebP"
               : NULL;
}

/* What a file is, if it starts as a well-known format does; else NULL. */
static const char *other_format(const Text *file) {
    static const char *const others[][2] = {{"8BPS", "a Photoshop file"},
                                            {"gimp xcf", "a GIMP file"},
                                            {"\x1f\x8b", "a gzip file"},
                                            {"PK\x03\x04", "a zip file"},
                                            {"graben grid", "a graben grid"}};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (starts_with(text_string(file), others[i][0]))
            return others[i][1];
    return picture_convertible_format(file);
}

bool picture_is_tiff(const Text *file) {
    static const char starts[][5] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (int i = 0; i < COUNT_OF(starts); i++)
        if (file->count >= 4 && memcmp(file->items, starts[i], 4) == 0)
            return true;
    return false;
}

Status picture_check_signature(const Text *file) {
    if (file->count == 0)
        return FAIL("empty, where a PNG was expected");
    if (file->count >= 8 && png_sig_cmp(file->items, 0, 8) == 0)
        return OK;
    const char *other = other_format(file);
    if (picture_convertible_format(file))
        return FAIL("%s, not a PNG; export it as a PNG, or convert it with graben to-png", other);
    return other ? FAIL("%s, not a PNG; export it as a PNG", other) : FAIL("not a PNG");
}

static void read_range(png_structp png, png_infop info, Picture *picture) {
    png_textp texts = NULL;
    const int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        char *rest = texts[i].text;
        if (strcmp(texts[i].key, PICTURE_RANGE_KEY) == 0)
            picture->has_range = parse_real(next_field(&rest, ','), &picture->range[0]) &&
                                 parse_real(rest, &picture->range[1]);
    }
}

static Status check_shape(png_structp png, png_infop info, const Picture *wanted) {
    const int64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const int bits = png_get_bit_depth(png, info), channels = png_get_channels(png, info);
    if (width != wanted->width || height != wanted->height)
        return FAIL("its size is %lld x %lld, not %lld x %lld", (long long)width, (long long)height,
                    (long long)wanted->width, (long long)wanted->height);
    if (bits != wanted->bits || channels != wanted->channels ||
        png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
        return FAIL("it has a palette or %d channels of %d bits, not %d of %d", channels, bits,
                    wanted->channels, wanted->bits);
    if (png_get_valid(png, info, PNG_INFO_gAMA | PNG_INFO_sRGB | PNG_INFO_iCCP))
        return FAIL("it has a gamma or a colour profile, which an engine may apply to the values");
    return OK;
}

static void expand(png_structp png, int bits) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if (bits == 16)
        png_set_expand_16(png);
    else
        png_set_scale_16(png);
}

static Status decode(png_structp png, png_infop info, const Source *source, Pool *pool,
                     Picture *picture) {
    const int64_t file_bytes = source->end - source->next;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skipping a damaged chunk could silently lose the range or the transparency. */
    png_set_crc_action(png, PNG_CRC_DEFAULT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    const int64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE ||
        width * height > PICTURE_MAX_PIXELS)
        return FAIL("a size of %lld x %lld is past the limit of %lld pixels a side and %lld in all",
                    (long long)width, (long long)height, (long long)PICTURE_MAX_SIDE,
                    (long long)PICTURE_MAX_PIXELS);
    if ((int64_t)png_get_rowbytes(png, info) * height > BEST_COMPRESSION * file_bytes)
        return FAIL(
            "a damaged PNG: it is cut short, or claims a size that it is too small to hold");
    if (source->exactly)
        TRY(check_shape(png, info, picture));
    else
        expand(png, picture->bits);
    picture->width = width;
    picture->height = height;
    picture->file_bits = png_get_bit_depth(png, info) == 16 ? 16 : 8;
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const int64_t row_bytes = (int64_t)png_get_rowbytes(png, info);
    picture->pixels = POOL_ARRAY(pool, uint8_t, row_bytes * height);
    TRY(pool_status(pool));
    for (int pass = 0; pass < passes; pass++)
        for (int64_t y = 0; y < height; y++)
            png_read_row(png, picture->pixels + y * row_bytes, NULL);
    png_read_end(png, info); /* editors move text to the end */
    read_range(png, info, picture);
    return OK;
}

static void decode_guarded(png_structp png, png_infop info, Source *source, Pool *pool,
                           Picture *picture) {
    png_set_read_fn(png, source, read_bytes);
    if (setjmp(png_jmpbuf(png)) == 0)
        source->status = decode(png, info, source, pool, picture);
}

static Status decode_file(const Text *file, bool exactly, Pool *pool, Picture *picture) {
    TRY(picture_check_signature(file));
    Source source = {file->items, (const uint8_t *)file->items + file->count, FAIL("out of memory"),
                     exactly};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        decode_guarded(png, info, &source, pool, picture);
    png_destroy_read_struct(&png, &info, NULL);
    return source.status;
}

Status picture_decode(const Text *file, int bits, Pool *pool, Picture *picture) {
    *picture = (Picture){.channels = 4, .bits = bits};
    return decode_file(file, false, pool, picture);
}

Status picture_decode_exactly(const Text *file, Pool *pool, Picture *picture) {
    return decode_file(file, true, pool, picture);
}
