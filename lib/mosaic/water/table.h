/* Rivers and lakes as one block of bytes, from which a window is read without parsing the rest.
 * graben-water(5) gives the layout. */
#ifndef GRABEN_MOSAIC_WATER_TABLE_H
#define GRABEN_MOSAIC_WATER_TABLE_H

#include "mosaic/water/waters.h"

/* Sets the checksums of the reaches and lakes, and appends the table to a List of bytes. */
Status water_table_encode(Waters *waters, List *bytes);

/* Copies out, whole and in the order of their ids, the reaches and lakes whose boxes touch `box`.
 * Each is moved round a world that wraps to where the box is, twice if it touches twice. Only what
 * is copied is verified. `bytes` is aligned to 8. */
Status water_table_decode(const void *bytes, int64_t size, Extent box, Waters *waters);

#endif
