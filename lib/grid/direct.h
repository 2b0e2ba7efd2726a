/* Writing past the page cache, where the system allows it. The disk then takes the bytes from where
 * they lie, and the processor copies nothing. */
#ifndef GRABEN_GRID_DIRECT_H
#define GRABEN_GRID_DIRECT_H

#include <stdint.h>
#include <stdio.h>

/* Adds `count` bytes to a regular file that ends where it stands, and leaves long runs of zeros as
 * holes. Their address, their count and the file's length are multiples of GRID_ALIGN. Gives how
 * many it added: the caller writes any others in the usual way, and so meets any error. */
int64_t direct_write(FILE *file, const uint8_t *bytes, int64_t count);

#endif
