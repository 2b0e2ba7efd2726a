/* to-png: a JPEG, WebP, TIFF, BMP or GIF as the PNG that a viewer would show. */
#include <magick/api.h>
#include <string.h>
#include <tiffio.h>

#include "base/file.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "formats/picture.h"

static const Option options[] = {{0}};

static const Tool tool = {"to-png", "a JPEG, WebP, TIFF, BMP or GIF to a PNG", NULL,
                          TOOL_READS | TOOL_WRITES, options};

/* A file that is cut short draws only a warning, and would come out half grey. */
static Status status_of(const char *kind, const ExceptionInfo *trouble) {
    const char *reason = trouble->reason ? trouble->reason : "";
    if (trouble->severity < ErrorException && !strstr(reason, "remature end"))
        return OK;
    if (strstr(reason, "limit exceeded"))
        return FAIL("%s past the limit of %lld pixels a side and %lld in all", kind,
                    (long long)PICTURE_MAX_SIDE, (long long)PICTURE_MAX_PIXELS);
    return FAIL("%s that is damaged, or of a rare kind: %.*s", kind, (int)strcspn(reason, "(\n"),
                reason);
}

/* Signed and floating-point samples are measurements. Read as greys, they would wrap or clip. */
static Status refuse_measurements(const Text *file) {
    FILE *copy = file_spool(file);
    if (!copy)
        return FAIL("cannot keep it in a temporary file");
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFFdOpen(fileno(copy), "", "r");
    uint16_t format = SAMPLEFORMAT_UINT, channels = 1;
    if (tiff) {
        TIFFGetField(tiff, TIFFTAG_SAMPLEFORMAT, &format);
        TIFFGetField(tiff, TIFFTAG_SAMPLESPERPIXEL, &channels);
        TIFFCleanup(tiff);
    }
    fclose(copy);
    return channels < 3 && (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_IEEEFP)
               ? FAIL("a TIFF of signed or floating-point heights, not of greys; read it with "
                      "graben "
                      "import, and write a PNG of that with graben export")
               : OK;
}

/* A WebP's is left among its EXIF tags, which are parsed only if they start as a JPEG's do. */
static OrientationType orientation_of(Image *image) {
    size_t length = 0;
    const unsigned char *tags = GetImageProfile(image, "EXIF", &length);
    if (image->orientation || !tags)
        return image->orientation;
    Text headed = {0};
    text_add_bytes(&headed, "Exif\0", *tags == 'E' ? 0 : sizeof "Exif\0");
    text_add_bytes(&headed, tags, length);
    SetImageProfile(image, "EXIF", headed.items, (size_t)headed.count);
    list_free(&headed);
    const ImageAttribute *tag = GetImageAttribute(image, "EXIF:Orientation");
    int64_t code = 0;
    return tag && parse_integer(tag->value, &code) && code > 0 && code <= LeftBottomOrientation
               ? (OrientationType)code
               : UndefinedOrientation;
}

/* The first page or frame, upright and in RGB. */
static Status read_image(const Text *file, Image **upright) {
    const char *kind = picture_convertible_format(file);
    if (!kind)
        return FAIL("not a JPEG, WebP, TIFF, BMP or GIF");
    if (picture_is_tiff(file))
        TRY(refuse_measurements(file));
    InitializeMagickEx(NULL, MAGICK_OPT_NO_SIGNAL_HANDER, NULL);
    SetMagickResourceLimit(PixelsResource, PICTURE_MAX_PIXELS);
    SetMagickResourceLimit(WidthResource, PICTURE_MAX_SIDE);
    SetMagickResourceLimit(HeightResource, PICTURE_MAX_SIDE);
    ExceptionInfo trouble;
    GetExceptionInfo(&trouble);
    ImageInfo *wanted = CloneImageInfo(NULL);
    wanted->subrange = 1;
    Image *image = BlobToImage(wanted, file->items, (size_t)file->count, &trouble);
    DestroyImageInfo(wanted);
    TRY(status_of(kind, &trouble));
    if (image)
        TRY(status_of(kind, &image->exception));
    *upright = image ? AutoOrientImage(image, orientation_of(image), &trouble) : NULL;
    DestroyImageList(image);
    return *upright && TransformColorspace(*upright, RGBColorspace)
               ? OK
               : FAIL("%s that is damaged, or of a rare kind", kind);
}

/* Only greys keep more than 8 bits: they may be heights, where colours are only classes. */
static Status take_pixels(Image *image, Picture *picture) {
    ExceptionInfo trouble;
    GetExceptionInfo(&trouble);
    const bool is_deep = image->depth > 8 && IsGrayImage(image, &trouble);
    const char *channels = !is_deep ? "RGBA" : image->matte ? "RA" : "R";
    *picture = (Picture){(int64_t)image->columns, (int64_t)image->rows, (int)strlen(channels),
                         .bits = is_deep ? 16 : 8};
    const int64_t samples = picture->width * picture->height * picture->channels;
    void *pixels = picture->pixels = tool_array(samples, is_deep ? 2 : 1);
    if (!DispatchImage(image, 0, 0, image->columns, image->rows, channels,
                       is_deep ? ShortPixel : CharPixel, pixels, &trouble))
        return FAIL("out of memory");
    for (int64_t i = 0; i < samples && is_deep; i++)
        ((uint16_t *)pixels)[i] = __builtin_bswap16(((uint16_t *)pixels)[i]);
    if (!is_deep)
        picture_pack(picture);
    return OK;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    const char *path = only_input(command);
    Image *image = NULL;
    Picture picture;
    check_in(input_name(path), read_image(read_file(path, PICTURE_MAX_FILE_BYTES), &image));
    check(take_pixels(image, &picture));
    DestroyImage(image);
    output_close(picture_write(&picture, output_open(command->out)));
    return 0;
}
