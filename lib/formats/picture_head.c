#include "formats/picture.h"

#include <string.h>

enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12, IHDR_BYTES = 13, COLOR_TYPE_ALPHA = 4 };

static int64_t big_endian_at(const uint8_t *bytes) {
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

Status picture_read_head(const Text *file, PictureHead *head) {
    TRY(picture_check_signature(file));
    const uint8_t *bytes = file->items, *first = bytes + SIGNATURE_BYTES;
    if (file->count < SIGNATURE_BYTES + CHUNK_FRAME_BYTES + IHDR_BYTES ||
        memcmp(first + 4, "IHDR", 4) != 0)
        return FAIL("a damaged PNG: it has no header");
    *head = (PictureHead){big_endian_at(first + 8), big_endian_at(first + 12),
                          first[17] & COLOR_TYPE_ALPHA};
    if (head->width < 1 || head->height < 1 || head->width > PICTURE_MAX_SIDE ||
        head->height > PICTURE_MAX_SIDE || head->width * head->height > PICTURE_MAX_PIXELS)
        return FAIL(
            "a size of %lld x %lld is outside the limit of %lld pixels a side and %lld in all",
            (long long)head->width, (long long)head->height, (long long)PICTURE_MAX_SIDE,
            (long long)PICTURE_MAX_PIXELS);
    for (int64_t at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= file->count;
         at += CHUNK_FRAME_BYTES + big_endian_at(bytes + at))
        head->has_alpha |= memcmp(bytes + at + 4, "tRNS", 4) == 0;
    return OK;
}
