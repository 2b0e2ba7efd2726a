/* Rows of plain numbers, with no header. */
#ifndef GRABEN_FORMATS_RAW_H
#define GRABEN_FORMATS_RAW_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char kind; /* NumPy's: u for unsigned, i for signed, f for floats */
    int bytes; /* 1, 2, 4 or 8 */
    bool is_big_endian;
} RawType;

/* `values` may be `samples`, if those are of four bytes. */
void raw_decode(RawType type, const void *samples, int64_t count, float *values);

/* The mean step between neighbours along some rows, over their mean distance from their mean: near
 * 0 for ground, and 4/3 for noise, at any scale. NaN if they are all the same. */
double raw_roughness(RawType type, const void *samples, int64_t width, int64_t height);

#endif
