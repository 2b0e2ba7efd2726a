/* Where a tile lies: on the lattice of the whole world at its spacing, and over the coarse grid. */
#ifndef GRABEN_TILE_REFINE_WINDOW_H
#define GRABEN_TILE_REFINE_WINDOW_H

#include "field/regrid.h"
#include "tile/refine/core.h"

/* The whole world at about `cell_m`, which is adjusted to keep the world's width exact. */
Status window_lattice(const Frame *source, double cell_m, Frame *lattice);

/* The samples of the lattice for west, south, width and height in metres. Each side moves to the
 * nearest edge of a cell, so windows that meet share no sample and leave none out. It fails if the
 * window misses the source altogether. */
Status window_of_metres(const Frame *source, const Frame *lattice, const double metres[4],
                        Frame *window);

/* Where column `x` or row `y` of a tile lies among the centres of the source's own cells. */
Position window_source_column(const Frame *source, const Frame *tile, int64_t x);
Position window_source_row(const Frame *source, const Frame *tile, int64_t y);

/* The source's cells under a tile, and `halo` more on each side. They may lie outside it. */
CoreBox window_source_box(const Frame *source, const Frame *tile, int64_t halo);

/* The source's column and row that stand for any: round the seam, or else mirrored at its edge. */
int64_t window_fold_column(const Frame *source, int64_t column);
int64_t window_fold_row(const Frame *source, int64_t row);

/* The rows of the source that a box needs, as top and height. */
CoreBox window_rows_read(const Frame *source, CoreBox box);

/* Blends the source's cells bilinearly at each of a tile's samples. */
Status window_drape(const Frame *source, const float *values, const Frame *tile, float *result);

#endif
