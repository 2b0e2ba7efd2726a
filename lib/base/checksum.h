/* The CRC-32 of zlib and PNG, at the speed of memory. */
#ifndef GRABEN_BASE_CHECKSUM_H
#define GRABEN_BASE_CHECKSUM_H

#include <stdint.h>

uint32_t checksum_of(const void *data, int64_t bytes);

#endif
