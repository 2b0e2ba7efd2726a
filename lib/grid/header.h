/* The text header of a stored grid, as graben-grid(5) describes it. */
#ifndef GRABEN_GRID_HEADER_H
#define GRABEN_GRID_HEADER_H

#include "grid/grid.h"

enum { GRID_VERSION = 1, GRID_ALIGN = 4096, GRID_MAX_HEADER = 1 << 22 };

/* The whole header, padding included. */
Status header_format(const Grid *grid, Text *header);

/* The lines that describe one layer. */
void header_add_layer(Text *text, const Frame *frame, const Layer *layer);

/* The header's length, from the first `length` bytes of a file: GRID_ALIGN, or all if fewer. */
Status header_measure(const char *start, int64_t length, int64_t *header_bytes);

/* Fills in the frame, the history, and the layers but for their data. */
Status header_parse(const char *header, int64_t header_bytes, Grid *grid);

#endif
