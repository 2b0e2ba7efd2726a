#include "formats/codes.h"

#include "base/numeric.h"
#include "base/parallel.h"

/* Editors that store grey as RGB may round or dither the channels apart by a step or two. */
enum { GREY_TOLERANCE = 2 * 257 };

Clipping codes_encode(Coding coding, const float *values, int64_t count, uint16_t *codes) {
    const double per_value = coding.top / (coding.high - coding.low);
    int64_t below = 0, above = 0, nudged = 0;
    PARALLEL_CELLS_WITH(count, reduction(+ : below, above, nudged))
    for (int64_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            codes[i] = (uint16_t)max_i64(coding.nodata, 0);
            continue;
        }
        const double exact = (values[i] - coding.low) * per_value;
        int32_t code = exact < 0 ? 0 : exact > coding.top ? coding.top : (int32_t)(exact + 0.5);
        below += values[i] < (float)coding.low;
        above += values[i] > (float)coding.high;
        if (code == coding.nodata) {
            code += code == 0 || (code < coding.top && exact > code) ? 1 : -1;
            nudged++;
        }
        codes[i] = (uint16_t)code;
    }
    return (Clipping){below, above, nudged};
}

void codes_decode(Coding coding, int64_t count, float *values) {
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        values[i] = values[i] == (float)coding.nodata
                        ? NAN
                        : (float)(coding.low + (coding.high - coding.low) * values[i] / coding.top);
}

int64_t codes_from_picture(const Picture *picture, float *codes) {
    for (int64_t i = 0; i < picture->width * picture->height; i++) {
        const uint8_t *pixel = picture->pixels + 8 * i;
        const int red = pixel[0] << 8 | pixel[1], green = pixel[2] << 8 | pixel[3];
        const int blue = pixel[4] << 8 | pixel[5];
        const bool is_clear = pixel[6] < 128;
        if (!is_clear &&
            max_i64(__builtin_abs(red - green), __builtin_abs(blue - green)) > GREY_TOLERANCE)
            return i;
        codes[i] = is_clear ? NAN : (float)(picture->file_bits == 8 ? pixel[2] : green);
    }
    return -1;
}

Status codes_to_picture(Coding coding, const uint16_t *codes, const float *values, Pool *pool,
                        Picture *picture) {
    const int64_t count = picture->width * picture->height;
    const int bytes = coding.top == 255 ? 1 : 2;
    picture->bits = 8 * bytes;
    picture->channels = values ? 2 : 1;
    picture->has_range = true;
    picture->range[0] = coding.low;
    picture->range[1] = coding.high;
    picture->has_clear_grey = coding.nodata >= 0;
    picture->clear_grey = (uint16_t)coding.nodata;
    uint8_t *out = picture->pixels = POOL_ARRAY(pool, uint8_t, count * bytes * picture->channels);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++) {
        if (bytes == 2)
            *out++ = (uint8_t)(codes[i] >> 8);
        *out++ = (uint8_t)codes[i];
        for (int byte = 0; values && byte < bytes; byte++)
            *out++ = isnan(values[i]) ? 0 : 255;
    }
    return OK;
}
