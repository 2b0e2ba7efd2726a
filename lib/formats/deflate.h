/* Deflate for filtered terrain, which repeats itself only in runs. It is zlib's Z_RLE strategy at
 * several times the speed, and its bytes do not depend on which zlib is installed. */
#ifndef GRABEN_FORMATS_DEFLATE_H
#define GRABEN_FORMATS_DEFLATE_H

#include "base/text.h"

/* Appends blocks that end on a byte, so that pieces which are made apart can be joined. Only the
 * last piece of a stream is `final`. list_status tells of a lack of memory. */
void deflate_piece(const uint8_t *bytes, int64_t count, bool final, Text *out);

/* Appends a whole zlib stream. */
void deflate_stream(const uint8_t *bytes, int64_t count, Text *out);

/* The Adler-32 that ends a zlib stream. */
uint32_t deflate_adler(const uint8_t *bytes, int64_t count);

#endif
