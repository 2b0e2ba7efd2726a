/* PNG files, in and out. */
#ifndef GRABEN_FORMATS_PICTURE_H
#define GRABEN_FORMATS_PICTURE_H

#include "base/text.h"

#define PICTURE_MAX_FILE_BYTES ((int64_t)1 << 32)
#define PICTURE_MAX_PIXELS ((int64_t)1 << 30)
#define PICTURE_MAX_SIDE ((int64_t)1 << 20)

typedef struct {
    int64_t width, height;
    int channels;    /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    int bits;        /* 8, or 16 with the high byte first */
    uint8_t *pixels; /* rows with no padding */
    int file_bits;   /* when read: the depth of the file's own samples */
    bool has_range;  /* the values that black and white stand for, kept in a text chunk */
    double range[2];
    bool has_clear_grey; /* when writing one channel: this grey is marked transparent */
    uint16_t clear_grey;
} Picture;

/* "a JPEG" or the like, for a file that starts as one that graben to-png reads; else NULL. */
const char *picture_convertible_format(const Text *file);

bool picture_is_tiff(const Text *file);

/* Fails on a file that is not a PNG, and says what it is if it can. */
Status picture_check_signature(const Text *file);

typedef struct {
    int64_t width, height;
    bool has_alpha; /* a channel, or colours that are marked transparent */
} PictureHead;

/* Decodes no pixels, and checks no checksums. */
Status picture_read_head(const Text *file, PictureHead *head);

/* Decodes any valid PNG to RGBA of `bits` a channel. Samples are taken as stored: gamma and colour
 * profiles move nothing. */
Status picture_decode(const Text *file, int bits, Pool *pool, Picture *picture);

/* Decodes a PNG with the channels and depth that it has, and fails unless those and its size are
 * `picture`'s, or if it has a chunk that would make a reader change the samples. */
Status picture_decode_exactly(const Text *file, Pool *pool, Picture *picture);

/* Compresses on all threads. The bytes do not depend on how many there are. */
Status picture_encode(const Picture *picture, Text *file);
Status picture_write(const Picture *picture, FILE *file);

/* For a picture that is never whole in memory: any thread compresses some rows into a zeroed band,
 * and the bands are then joined and freed. NULL stands for rows of zeros. */
typedef struct {
    Text bytes;
    uint32_t adler;
    int64_t raw_bytes;
} PictureBand;
void picture_compress_band(const Picture *shape, const uint8_t *pixels, int64_t top, int64_t rows,
                           PictureBand *band);
Status picture_assemble(const Picture *picture, PictureBand *bands, int64_t count, Text *file);

/* Drops the channels of an 8-bit RGBA picture that say nothing: alpha, or colour, or both. */
void picture_pack(Picture *picture);

#define PICTURE_RANGE_KEY "graben range"

#endif
