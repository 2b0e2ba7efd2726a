/* One of a region's files, read back. */
#ifndef GRABEN_EXPORT_ENGINES_DECODE_H
#define GRABEN_EXPORT_ENGINES_DECODE_H

#include "export/engines/region.h"

/* Gives the samples north row first, in this machine's byte order. Fails on a file of another
 * format or size. */
Status decode_raster(const Region *region, const Raster *raster, const Text *file, Pool *pool,
                     uint8_t **samples);

#endif
