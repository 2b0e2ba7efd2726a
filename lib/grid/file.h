/* Grids in files and pipes, as graben-grid(5) describes them. */
#ifndef GRABEN_GRID_FILE_H
#define GRABEN_GRID_FILE_H

#include "grid/grid.h"

/* Maps a regular file, or reads a pipe to its end, into a zeroed `grid`, which the caller frees
 * even on failure. It checks the header, the length and the end marker, but not the samples. */
Status grid_read(int fd, Grid *grid);

/* Checks the blocks that hold `rows` rows from `first_row`, in every layer that was read, and
 * that the rock columns of those rows are canonical. */
Status grid_verify_rows(const Grid *grid, int64_t first_row, int64_t rows);

Status grid_write(const Grid *grid, FILE *file);

/* Likewise, to a regular file that the caller will sync, which is then quicker. */
Status grid_write_for_sync(const Grid *grid, FILE *file);

/* Likewise, from the start of a file that holds `old`, whose samples are then gone. Where the two
 * begin with the same layers, those stay where they lie. Layers that `old` has too need not have
 * been verified. */
Status grid_write_over(const Grid *grid, const Grid *old, FILE *file);

/* Whether two layers that were read have one name and the same checksums. `theirs` may be NULL. */
bool grid_same_layer(const Grid *grid, const Layer *layer, const Grid *other, const Layer *theirs);

/* Where a layer of a mapped grid starts in its file. */
int64_t grid_layer_offset(const Grid *grid, const Layer *layer);

/* Drops a layer's pages, if it lies in a mapped file. They come back when next read. */
void grid_release_layer(const Grid *grid, const Layer *layer);

/* A line NAME=DIGITS that changes with the frame or a layer that was read, and not the history. */
void grid_add_witness(Text *text, const Frame *frame, const Layer *layer);

#endif
