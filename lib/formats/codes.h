/* Values as whole-number codes, for 8- and 16-bit heightmaps. */
#ifndef GRABEN_FORMATS_CODES_H
#define GRABEN_FORMATS_CODES_H

#include "formats/picture.h"

typedef struct {
    double low, high; /* the values of code 0 and of the top code */
    int32_t top;      /* 255 or 65535 */
    int32_t nodata;   /* the code that stands for NaN, or -1 */
} Coding;

typedef struct {
    int64_t below, above; /* values beyond the range, which took its ends */
    int64_t nudged;       /* values that moved by one code to keep off the no-data code */
} Clipping;

/* With no no-data code, NaN gets 0. */
Clipping codes_encode(Coding coding, const float *values, int64_t count, uint16_t *codes);
void codes_decode(Coding coding, const uint16_t *codes, int64_t count, float *values);

/* Decodes a 16-bit RGBA picture whose file had codes up to `coding.top`. Pixels that are less than
 * half opaque are no-data. Fails on one that is not grey. */
Status codes_from_picture(Coding coding, const Picture *picture, float *values);

/* Makes a grey picture. If `values` is given, an alpha channel clears the NaNs among them. */
Status codes_to_picture(Coding coding, const uint16_t *codes, const float *values, Pool *pool,
                        Picture *picture);

#endif
