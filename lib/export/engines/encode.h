/* The files of one tile, made in bands on all threads. Only their compressed bytes are ever whole
 * in memory. */
#ifndef GRABEN_EXPORT_ENGINES_ENCODE_H
#define GRABEN_EXPORT_ENGINES_ENCODE_H

#include "export/engines/region.h"

typedef struct {
    /* Takes each finished file, on any thread. */
    void (*deliver)(const char *name, const Text *file);
    int64_t saturated[REGION_MAPS]; /* counts up the samples that were past a map's top */
} Encoder;

Status encode_tile(const Region *region, TileIndex tile, Encoder *encoder);

#endif
