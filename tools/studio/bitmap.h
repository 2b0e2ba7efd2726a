/* A picture as the page holds it, with four bytes a pixel: RGBA, or a float of metres. */
#ifndef GRABEN_STUDIO_BITMAP_H
#define GRABEN_STUDIO_BITMAP_H

#include "base/text.h"

/* The side of the largest texture that graphics cards commonly take. */
enum { BITMAP_MAX_SIDE = 16384 };

/* Starts as {0}, with is_heights set or not. */
typedef struct {
    bool is_heights;
    int64_t width, height;
    uint32_t *pixels;
    Pool pool;
    uint64_t drift; /* a hash of what pasting has changed, which is 0 again once that is undone */
} Bitmap;

/* Each replaces the canvas's pixels, or fails and leaves them. */
Status bitmap_blank(Bitmap *canvas, int64_t width, int64_t height);
Status bitmap_decode(Bitmap *canvas, const Text *png);

/* Appends a PNG. If `original` is a 16-bit one, unchanged pixels keep their depth. */
Status bitmap_encode(const Bitmap *canvas, const Text *original, Text *png);

/* Copies in rectangles, each of them x, y, width and height as little-endian 32-bit numbers and
 * then its pixels. It changes nothing unless all are sound, nor if `check_only`. */
Status bitmap_paste(Bitmap *canvas, const void *rectangles, int64_t bytes, bool check_only);

void bitmap_free(Bitmap *canvas);

#endif
