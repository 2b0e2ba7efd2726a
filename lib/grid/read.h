/* Reading grids from files and pipes, as graben-grid(5) describes them. */
#ifndef GRABEN_GRID_READ_H
#define GRABEN_GRID_READ_H

#include "grid/grid.h"

/* Maps a regular file, or reads a pipe to its end, into a zeroed `grid`, which the caller frees
 * even on failure. It checks the header, the length and the end marker, but not the samples. */
Status grid_read(int fd, Grid *grid);

/* Checks the blocks that hold `rows` rows from `first_row`, in every layer that was read, and
 * that the rock columns of those rows are canonical. */
Status grid_verify_rows(const Grid *grid, int64_t first_row, int64_t rows);

/* Where a layer of a mapped grid starts in its file. */
int64_t grid_layer_offset(const Grid *grid, const Layer *layer);

/* Drops a layer's pages, if it lies in a mapped file. They come back when next read. */
void grid_release_layer(const Grid *grid, const Layer *layer);

/* A line NAME=DIGITS that changes with the frame or a layer that was read, and not the history. */
void grid_add_witness(Text *text, const Frame *frame, const Layer *layer);

#endif
