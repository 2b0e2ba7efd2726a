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

/* Turns codes into their values. NaN stays. */
void codes_decode(Coding coding, int64_t count, float *values);

/* The file's own codes, from a 16-bit RGBA picture. Pixels that are less than half opaque are NaN.
 * Returns the first pixel that is not grey, or -1. */
int64_t codes_from_picture(const Picture *picture, float *codes);

/* Makes a grey picture. If `values` is given, an alpha channel clears the NaNs among them. */
Status codes_to_picture(Coding coding, const uint16_t *codes, const float *values, Pool *pool,
                        Picture *picture);

#endif
