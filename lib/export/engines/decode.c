#include "export/engines/decode.h"

#include <string.h>

#include "formats/exr.h"

static Status decode_png(Picture picture, const Text *file, Pool *pool, uint8_t **samples) {
    TRY(picture_decode_exactly(file, pool, &picture));
    *samples = picture.pixels;
    uint16_t *codes = (uint16_t *)picture.pixels;
    for (int64_t i = 0; i < picture.width * picture.height && picture.bits == 16; i++)
        codes[i] = __builtin_bswap16(codes[i]);
    return OK;
}

Status decode_raster(const Region *region, const Raster *raster, const Text *file, Pool *pool,
                     uint8_t **samples) {
    if (raster->storage == STORED_PNG)
        return decode_png(raster_shape(region, raster), file, pool, samples);
    const int64_t side = raster_shape(region, raster).width; /* the others are all square */
    const int64_t row_bytes = side * raster_sample_bytes(region->engine, raster);
    if (raster->storage != STORED_EXR && file->count != side * row_bytes)
        return FAIL("it has %lld bytes, but a size of %lld takes %lld", (long long)file->count,
                    (long long)side, (long long)side * row_bytes);
    *samples = POOL_ARRAY(pool, uint8_t, side * row_bytes);
    TRY(pool_status(pool));
    if (raster->storage == STORED_EXR)
        return exr_decode(file, side, side, (uint32_t *)*samples);
    for (int64_t y = 0; y < side; y++)
        memcpy(*samples + (raster->storage == STORED_RAW ? y : side - 1 - y) * row_bytes,
               text_string(file) + y * row_bytes, (size_t)row_bytes);
    return OK;
}
