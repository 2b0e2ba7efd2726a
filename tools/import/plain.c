/* The formats that need no library but libpng. */
#include "import/import.h"

#include <errno.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "cli/system.h"
#include "formats/ascii.h"
#include "formats/codes.h"
#include "formats/npy.h"

#define FAR_SMOOTHER 3 /* times */

enum { LITTLE, BIG };

static Coding coding_up_to(Imported *raster, int32_t top) {
    const double nodata = import_flags.nodata, *range = import_flags.range;
    if (!isnan(nodata) && !(nodata >= 0 && nodata <= top && nodata == floor(nodata)))
        die("--nodata must be a code from 0 to %d for this input", top);
    if (isnan(range[0]))
        note("there is no --range, so the values are the codes, from 0 to %d", top);
    raster->is_decoded = true;
    raster->white = top;
    return (Coding){isnan(range[0]) ? 0 : range[0], isnan(range[0]) ? top : range[1], top,
                    isnan(nodata) ? -1 : (int32_t)nodata};
}

/* The whole input, which gives the sides that the flags do not. */
static void *read_to_size(int64_t sample_bytes) {
    const Text *file = read_file(import_flags.path, IMPORT_MAX_FILE_BYTES);
    const int64_t cells = file->count / sample_bytes,
                  given = import_flags.width + import_flags.height;
    const int64_t side = given ? given : llround(sqrt((double)cells));
    const int64_t other = given ? cells / given : side;
    if (!cells || side * other * sample_bytes != file->count)
        die("%s: its %lld bytes are no %s of %lld-byte samples; give --width and --height",
            import_flags.source, (long long)file->count, given ? "whole rows" : "square",
            (long long)sample_bytes);
    import_flags.width = import_flags.width ? side : other;
    import_flags.height = cells / import_flags.width;
    return file->items;
}

static void read_exactly(void *samples, int64_t bytes) {
    FILE *file = open_input(import_flags.path);
    const int64_t got = (int64_t)fread(samples, 1, (size_t)bytes, file);
    if (ferror(file))
        die("%s: %s", import_flags.source, strerror(errno));
    if (got < bytes || fgetc(file) != EOF)
        die("%s: it has %s%lld bytes, but a size of %lld x %lld takes %lld", import_flags.source,
            got < bytes ? "" : "more than ", (long long)got, (long long)import_flags.width,
            (long long)import_flags.height, (long long)bytes);
}

static bool is_far_smoother(RawType other, RawType type, const void *samples) {
    return FAR_SMOOTHER * raw_roughness(other, samples, import_flags.width, import_flags.height) <
           raw_roughness(type, samples, import_flags.width, import_flags.height);
}

static RawType settle_order(RawType type, const void *samples) {
    const RawType swapped = {type.kind, type.bytes, true};
    if (import_flags.byte_order < 0 && is_far_smoother(swapped, type, samples)) {
        warn("%s: it is far smoother with its bytes swapped, so it is read as --byte-order big; "
             "--byte-order little overrules that",
             import_flags.source);
        import_flags.byte_order = BIG;
    }
    return import_flags.byte_order == BIG ? swapped : type;
}

/* Ground that passes below 0 jumps from the lowest codes to nearly the highest. */
static void warn_if_signed(const float *codes, int64_t count) {
    int64_t jumps = 0;
    for (int64_t i = 1; i < count; i++)
        jumps += i % import_flags.width && fabsf(codes[i] - codes[i - 1]) > 60000 &&
                 max_f(codes[i], codes[i - 1]) < UINT16_MAX;
    if (jumps)
        warn("%s: it jumps between the lowest codes and the highest, as signed samples do; "
             "--format i16 reads those",
             import_flags.source);
}

Imported import_raw(void) {
    const int format = import_flags.format;
    RawType type = format == IMPORT_R16   ? (RawType){'u', 2, false}
                   : format == IMPORT_I16 ? (RawType){'i', 2, false}
                                          : (RawType){'f', 4, false};
    void *samples = import_flags.width && import_flags.height ? NULL : read_to_size(type.bytes);
    Imported raster =
        import_begin(frame_of_world(import_flags.width, import_flags.height, NAN, false),
                     type.bytes == 4 ? samples : NULL);
    const int64_t cells = frame_cells(&raster.frame);
    if (!samples) {
        samples = type.bytes == 4 ? raster.values : tool_array(cells, (size_t)type.bytes);
        read_exactly(samples, cells * type.bytes);
    }
    raw_decode(settle_order(type, samples), samples, cells, raster.values);
    raster.white = type.kind == 'f';
    if (format == IMPORT_R16) {
        warn_if_signed(raster.values, cells);
        codes_decode(coding_up_to(&raster, UINT16_MAX), cells, raster.values);
    }
    return raster;
}

Imported import_npy(const Text *file) {
    NpyArray array;
    check_in(import_flags.source, npy_read(file, &array));
    if (array.channels == 3 && import_is_length())
        die("%s holds colours; name their --layer", import_flags.source);
    Imported raster = import_begin(frame_of_world(array.width, array.height, NAN, false), NULL);
    check(npy_decode(&array, raster.values));
    const int bytes = array.type.bytes;
    raster.white = array.type.kind == 'f';
    if (array.type.kind == 'u' && bytes <= 2) {
        raster.white = bytes == 1 ? UINT8_MAX : UINT16_MAX;
        raster.type = array.channels == 3 ? LAYER_RGB8 : bytes == 1 ? LAYER_U8 : LAYER_U16;
    }
    return raster;
}

float import_packed_height(float red, float green, float blue) {
    const double code = 65536.0 * red + 256.0 * green + blue;
    return (float)(import_flags.format == IMPORT_TERRARIUM ? code / 256 - 32768
                                                           : code / 10 - 10000);
}

const char *import_packing_advice(int red) {
    /* From the deepest sea to the highest peak. */
    return red >= 85 && red <= 162 ? ", and a web map's tile of heights takes --format terrarium"
           : red <= 2              ? ", and a web map's tile of heights takes --format terrain-rgb"
                                   : "";
}

static void unpack_heights(const Picture *picture, float *values) {
    PARALLEL_CELLS(picture->width * picture->height)
    for (int64_t i = 0; i < picture->width * picture->height; i++) {
        const uint8_t *pixel = picture->pixels + 4 * i;
        values[i] = pixel[3] < 128 ? NAN : import_packed_height(pixel[0], pixel[1], pixel[2]);
    }
}

Imported import_png(const Text *file) {
    const bool is_packed = import_flags.format >= IMPORT_TERRARIUM;
    Picture picture;
    check_in(import_flags.source,
             picture_decode(file, is_packed ? 8 : 16, tool_array(1, sizeof(Pool)), &picture));
    Imported raster = import_begin(frame_of_world(picture.width, picture.height, NAN, false), NULL);
    raster.is_map = !picture.has_range;
    if (is_packed) {
        unpack_heights(&picture, raster.values);
        return raster;
    }
    if (isnan(import_flags.range[0]) && picture.has_range)
        memcpy(import_flags.range, picture.range, sizeof import_flags.range);
    const int64_t colored = codes_from_picture(&picture, raster.values);
    if (colored >= 0) {
        const uint8_t *pixel = picture.pixels + 8 * colored;
        check_in(import_flags.source,
                 FAIL("not a greyscale picture: the pixel at %lld,%lld is #%02x%02x%02x; a painted "
                      "map goes through graben classify%s",
                      (long long)(colored % picture.width), (long long)(colored / picture.width),
                      pixel[0], pixel[2], pixel[4], by_hand(import_packing_advice(pixel[0]))));
    }
    codes_decode(coding_up_to(&raster, (1 << picture.file_bits) - 1), frame_cells(&raster.frame),
                 raster.values);
    return raster;
}

Imported import_ascii(const char *text) {
    AsciiHeader header;
    check_in(import_flags.source, ascii_read_header(text, &header));
    if (!isnan(import_flags.nodata))
        header.nodata = import_flags.nodata;
    Imported raster = import_begin(header.frame, NULL);
    check_in(import_flags.source, ascii_read_values(&header, raster.values));
    raster.nodata = header.nodata;
    raster.white = 1;
    return raster;
}
