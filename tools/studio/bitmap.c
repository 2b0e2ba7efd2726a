#include "studio/bitmap.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "formats/picture.h"

/* What black and white stand for in a sculpt. A grey level is then about 3 cm. */
#define HEIGHTS_LIMIT_M 1024.0
enum { TOP_GREY = 65535, PNG_BITS_AT = 24 };

static Status check_size(int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > BITMAP_MAX_SIDE || height > BITMAP_MAX_SIDE)
        return FAIL("it is %lld x %lld pixels, and the studio takes from 1 to %d a side",
                    (long long)width, (long long)height, BITMAP_MAX_SIDE);
    return OK;
}

void bitmap_free(Bitmap *canvas) {
    pool_free(&canvas->pool);
    *canvas = (Bitmap){.is_heights = canvas->is_heights};
}

Status bitmap_blank(Bitmap *canvas, int64_t width, int64_t height) {
    TRY(check_size(width, height));
    Pool pool = {0};
    uint32_t *pixels = POOL_ARRAY(&pool, uint32_t, width * height);
    TRY(pool_status(&pool));
    bitmap_free(canvas);
    *canvas = (Bitmap){canvas->is_heights, width, height, pixels, pool, 0};
    return OK;
}

static void take_heights(Bitmap *canvas, const Picture *picture) {
    const double low = picture->has_range ? picture->range[0] : -HEIGHTS_LIMIT_M;
    const double step =
        ((picture->has_range ? picture->range[1] : HEIGHTS_LIMIT_M) - low) / TOP_GREY;
    for (int64_t i = 0; i < picture->width * picture->height; i++) {
        const double value =
            low + step * (picture->pixels[8 * i] << 8 | picture->pixels[8 * i + 1]);
        const float metres = fabs(value) < 0.501 * step ? 0 : (float)value; /* no grey is just 0 */
        memcpy(canvas->pixels + i, &metres, sizeof metres);
    }
}

Status bitmap_decode(Bitmap *canvas, const Text *png) {
    PictureHead head = {0};
    TRY(picture_read_head(png, &head));
    TRY(check_size(head.width, head.height));
    Pool pool = {0};
    Picture picture;
    Status status = picture_decode(png, canvas->is_heights ? 16 : 8, &pool, &picture);
    status = status.failed ? status : bitmap_blank(canvas, picture.width, picture.height);
    if (!status.failed && canvas->is_heights)
        take_heights(canvas, &picture);
    else if (!status.failed)
        memcpy(canvas->pixels, picture.pixels, (size_t)(4 * picture.width * picture.height));
    pool_free(&pool);
    return status;
}

static void give_heights(const Bitmap *canvas, Picture *picture) {
    for (int64_t i = 0; i < canvas->width * canvas->height; i++) {
        float metres;
        memcpy(&metres, canvas->pixels + i, sizeof metres);
        const double share = fmin(fmax(0.5 + 0.5 * metres / HEIGHTS_LIMIT_M, 0), 1);
        const int grey = (int)(share * TOP_GREY + 0.5);
        picture->pixels[2 * i] = (uint8_t)(grey >> 8);
        picture->pixels[2 * i + 1] = (uint8_t)grey;
    }
    picture->channels = 1;
    picture->bits = 16;
    picture->has_range = true;
    picture->range[0] = -HEIGHTS_LIMIT_M;
    picture->range[1] = HEIGHTS_LIMIT_M;
}

static Status paint_over_deep(const Bitmap *canvas, const Text *original, Pool *pool,
                              Picture *deep) {
    Picture shallow;
    TRY(picture_decode(original, 8, pool, &shallow));
    TRY(picture_decode(original, 16, pool, deep));
    const uint8_t *painted = (const uint8_t *)canvas->pixels;
    for (int64_t i = 0; i < canvas->width * canvas->height; i++)
        if (memcmp(painted + 4 * i, shallow.pixels + 4 * i, 4) != 0)
            for (int byte = 0; byte < 8; byte++)
                deep->pixels[8 * i + byte] = painted[4 * i + byte / 2];
    return OK;
}

static Status make_picture(const Bitmap *canvas, const Text *original, Pool *pool,
                           Picture *picture) {
    if (!canvas->is_heights && original->count > PNG_BITS_AT &&
        text_string(original)[PNG_BITS_AT] == 16)
        return paint_over_deep(canvas, original, pool, picture);
    const int64_t bytes = 4 * canvas->width * canvas->height;
    *picture =
        (Picture){.width = canvas->width, .height = canvas->height, .channels = 4, .bits = 8};
    picture->pixels = POOL_ARRAY(pool, uint8_t, bytes);
    TRY(pool_status(pool));
    if (canvas->is_heights) {
        give_heights(canvas, picture);
    } else {
        memcpy(picture->pixels, canvas->pixels, (size_t)bytes);
        picture_pack(picture);
    }
    return OK;
}

Status bitmap_encode(const Bitmap *canvas, const Text *original, Text *png) {
    Pool pool = {0};
    Picture picture;
    Status status = make_picture(canvas, original, &pool, &picture);
    status = status.failed ? status : picture_encode(&picture, png);
    pool_free(&pool);
    return status;
}

static uint64_t hash_of_pixel(int64_t index, uint32_t pixel) {
    const uint32_t low = hash_mix(hash_mix((uint32_t)index) + pixel);
    return (uint64_t)hash_mix(hash_mix(pixel) + (uint32_t)index) << 32 | low;
}

static void paste_row(Bitmap *canvas, int64_t start, const uint8_t *row, int64_t count) {
    for (int64_t i = start; i < start + count; i++, row += 4) {
        const uint32_t old = canvas->pixels[i];
        memcpy(canvas->pixels + i, row, 4);
        if (canvas->pixels[i] != old)
            canvas->drift += hash_of_pixel(i, canvas->pixels[i]) - hash_of_pixel(i, old);
    }
}

static Status paste_each(Bitmap *canvas, const uint8_t *at, const uint8_t *end, bool writes) {
    while (at < end) {
        uint32_t box[4];
        if (end - at < (int64_t)sizeof box)
            return FAIL("a rectangle is cut short");
        memcpy(box, at, sizeof box);
        at += sizeof box;
        const int64_t left = box[0], top = box[1], width = box[2], height = box[3];
        if (left + width > canvas->width || top + height > canvas->height || !width || !height)
            return FAIL("a rectangle is not inside the %lld x %lld pixels of the picture",
                        (long long)canvas->width, (long long)canvas->height);
        if (end - at < 4 * width * height)
            return FAIL("a rectangle is cut short");
        for (int64_t y = top; y < top + height; y++, at += 4 * width)
            if (writes)
                paste_row(canvas, y * canvas->width + left, at, width);
    }
    return OK;
}

Status bitmap_paste(Bitmap *canvas, const void *rectangles, int64_t bytes, bool check_only) {
    const uint8_t *start = rectangles;
    TRY(paste_each(canvas, start, start + bytes, false));
    return check_only ? OK : paste_each(canvas, start, start + bytes, true);
}
