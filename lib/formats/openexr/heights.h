/* One channel of any OpenEXR file, through its library. */
#ifndef GRABEN_FORMATS_OPENEXR_HEIGHTS_H
#define GRABEN_FORMATS_OPENEXR_HEIGHTS_H

#include "grid/frame.h"

#define OPENEXR_SIGNATURE "\x76\x2f\x31\x01"

typedef struct {
    int64_t width, height;
    int channels;
    const char *name; /* of the one that was read */
    float *values;    /* the top row first */
} ExrChannel;

/* `number` counts from 1, in the file's order. With 0 it is the only channel, or else the first of
 * Y, R and Z. The results are in `pool`. */
Status openexr_read(const Text *file, int number, Pool *pool, ExrChannel *channel);

#endif
