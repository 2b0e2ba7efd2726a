/* Windows of a map, which may cross its seam. */
#ifndef GRABEN_FIELD_WINDOW_H
#define GRABEN_FIELD_WINDOW_H

#include "grid/frame.h"

/* The window of some columns and rows of a map, cut to it. */
Frame window_of_cells(const Frame *map, int64_t left, int64_t top, int64_t right, int64_t bottom);

/* The same, from the edges of a whole map's cells that are nearest to an extent's. */
Frame window_of_extent(const Frame *map, Extent box);

/* The least window that holds a mask's cells with `margin` more on each side, by true distance.
 * Fails if it has none.
 */
Status window_of_mask(const Frame *map, const uint8_t *mask, int64_t margin, Frame *window);

/* The map's index of a cell of the window. */
int64_t window_cell(const Frame *map, const Frame *window, int64_t x, int64_t y);

/* Each copies the window's cells, of `size` bytes, from the map's array or into it. */
void window_cut(const Frame *map, const Frame *window, const void *whole, int64_t size, void *part);
void window_paste(const Frame *map, const Frame *window, const void *part, int64_t size,
                  void *whole);

#endif
