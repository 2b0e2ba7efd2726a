#include "formats/exr.h"

#include <zlib.h>

#include "base/numeric.h"
#include "formats/deflate.h"

enum { PIXEL_FLOAT = 2, COMPRESSION_ZIP = 3 };

typedef struct {
    int32_t top, bytes;
} BlockHead;

/* ZIP blocks hold the even bytes and then the odd ones. */
static int64_t source_of(int64_t index, int64_t count) {
    return index < count / 2 ? 2 * index : 2 * (index - count / 2) + 1;
}

void exr_add_blocks(const uint32_t *words, int64_t width, int64_t top, int64_t rows, Text *blocks) {
    Text packed = {0}, steps = {0};
    for (int64_t y = 0; y < rows && list_reserve(&steps, 4 * width * EXR_BLOCK_ROWS, 1);
         y += EXR_BLOCK_ROWS) {
        const uint8_t *bytes = (const uint8_t *)(words + y * width);
        const int64_t count = 4 * width * min_i64(EXR_BLOCK_ROWS, rows - y);
        uint8_t *step = steps.items, last = 128;
        for (int64_t i = 0; i < count; i++) {
            step[i] = (uint8_t)(bytes[source_of(i, count)] - last + 128);
            last = bytes[source_of(i, count)];
        }
        packed.count = 0;
        deflate_stream(step, count, &packed);
        const BlockHead head = {(int32_t)(top + y), (int32_t)min_i64(packed.count, count)};
        text_add_bytes(blocks, &head, sizeof head);
        text_add_bytes(blocks, packed.count < count ? text_string(&packed) : (const char *)bytes,
                       (size_t)head.bytes);
    }
    blocks->refused_bytes += packed.refused_bytes + steps.refused_bytes;
    list_free(&packed);
    list_free(&steps);
}

static void add_attribute(Text *file, const char *name, const char *type, const void *value,
                          uint32_t bytes) {
    text_add(file, "%s%c%s%c", name, 0, type, 0);
    text_add_bytes(file, &bytes, sizeof bytes);
    text_add_bytes(file, value, bytes);
}

static void add_header(Text *file, int64_t width, int64_t height) {
    static const uint8_t channels[19] = {'R', 0, PIXEL_FLOAT, [10] = 1, [14] = 1};
    const int32_t window[4] = {0, 0, (int32_t)width - 1, (int32_t)height - 1};
    text_add_bytes(file, "\x76\x2f\x31\x01\x02\0\0\0", 8);
    add_attribute(file, "channels", "chlist", channels, sizeof channels);
    add_attribute(file, "compression", "compression", &(uint8_t){COMPRESSION_ZIP}, 1);
    add_attribute(file, "dataWindow", "box2i", window, sizeof window);
    add_attribute(file, "displayWindow", "box2i", window, sizeof window);
    add_attribute(file, "lineOrder", "lineOrder", "", 1);
    add_attribute(file, "pixelAspectRatio", "float", &(float){1}, 4);
    add_attribute(file, "screenWindowCenter", "v2f", (float[2]){0}, 8);
    add_attribute(file, "screenWindowWidth", "float", &(float){1}, 4);
    text_add_bytes(file, "", 1);
}

void exr_assemble(int64_t width, int64_t height, const Text *blocks, Text *file) {
    add_header(file, width, height);
    const int64_t start = file->count + 8 * ceil_div(height, EXR_BLOCK_ROWS);
    file->refused_bytes += blocks->refused_bytes;
    BlockHead head;
    for (int64_t at = 0; at < blocks->count && blocks->refused_bytes == 0; at += 8 + head.bytes) {
        memcpy(&head, text_string(blocks) + at, sizeof head);
        text_add_bytes(file, &(int64_t){start + at}, 8);
    }
    text_add_bytes(file, text_string(blocks), (size_t)blocks->count);
}

static bool decode_block(const Text *file, int64_t at, int64_t top, int64_t count, uint8_t *steps,
                         uint8_t *bytes) {
    BlockHead head;
    if (at < 0 || at > file->count - 8)
        return false;
    const uint8_t *packed = (const uint8_t *)file->items + at + 8;
    memcpy(&head, packed - 8, sizeof head);
    if (head.top != top || head.bytes < 0 || head.bytes > file->count - at - 8)
        return false;
    if (head.bytes == count) {
        memcpy(bytes, packed, (size_t)count);
        return true;
    }
    uLongf got = (uLongf)count;
    if (uncompress(steps, &got, packed, (uLong)head.bytes) != Z_OK || got != (uLongf)count)
        return false;
    uint8_t last = 128;
    for (int64_t i = 0; i < count; i++)
        last = bytes[source_of(i, count)] = (uint8_t)(last + steps[i] - 128);
    return true;
}

Status exr_decode(const Text *file, int64_t width, int64_t height, uint32_t *words) {
    Text header = {0}, steps = {0};
    add_header(&header, width, height);
    bool whole = list_reserve(&steps, 4 * width * EXR_BLOCK_ROWS, 1) &&
                 file->count >= header.count + 8 * ceil_div(height, EXR_BLOCK_ROWS) &&
                 memcmp(file->items, text_string(&header), (size_t)header.count) == 0;
    for (int64_t top = 0, at; top < height && whole; top += EXR_BLOCK_ROWS) {
        memcpy(&at, text_string(file) + header.count + 8 * (top / EXR_BLOCK_ROWS), sizeof at);
        whole = decode_block(file, at, top, 4 * width * min_i64(EXR_BLOCK_ROWS, height - top),
                             steps.items, (uint8_t *)(words + top * width));
    }
    list_free(&header);
    list_free(&steps);
    return whole ? OK
                 : FAIL("damaged, or not an EXR of %lld x %lld floats in ZIP blocks",
                        (long long)width, (long long)height);
}
