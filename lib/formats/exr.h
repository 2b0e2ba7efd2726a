/* OpenEXR files of one 32-bit channel, R, in ZIP blocks. The bits are kept exactly, so a sample may
 * be a word that only passes for a float. */
#ifndef GRABEN_FORMATS_EXR_H
#define GRABEN_FORMATS_EXR_H

#include "base/text.h"

enum { EXR_BLOCK_ROWS = 16 };

/* Appends the blocks of some rows. `top` is a multiple of EXR_BLOCK_ROWS, and so is `rows` unless
 * they are the last. */
void exr_add_blocks(const uint32_t *words, int64_t width, int64_t top, int64_t rows, Text *blocks);

/* Makes a file of all the blocks, in order. */
void exr_assemble(int64_t width, int64_t height, const Text *blocks, Text *file);

/* Reads a file that exr_assemble made at this size, and fails on any other. */
Status exr_decode(const Text *file, int64_t width, int64_t height, uint32_t *words);

#endif
