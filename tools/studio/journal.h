/* Strokes on disk, in the order in which they were made: each is its length, its compressed length,
 * and a zlib stream of the rectangles that bitmap_paste takes. */
#ifndef GRABEN_STUDIO_JOURNAL_H
#define GRABEN_STUDIO_JOURNAL_H

#include "studio/bitmap.h"

enum { JOURNAL_MAX_ENTRY_BYTES = 1 << 24 };

/* Writes an entry after the first `*length` bytes, and counts it there once it is synced. */
Status journal_add(const char *path, const Text *rectangles, int64_t *length);

/* Pastes each whole entry, and gives their length. One that a crash cut short is left out. */
Status journal_replay(const char *path, Bitmap *canvas, int64_t *length);

#endif
