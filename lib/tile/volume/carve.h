/* Changing a volume. A pass lists its cuts by world position, and they are made all at once, so
 * neither their order nor the window counts. */
#ifndef GRABEN_TILE_VOLUME_CARVE_H
#define GRABEN_TILE_VOLUME_CARVE_H

#include "grid/columns.h"
#include "grid/extent.h"

/* A roof that is thinner than this falls in. */
enum { THINNEST_ROOF = COLUMN_STEPS_PER_M / 2 };

/* In the order in which they are made. Lining turns what is solid into masonry. Building lays
 * masonry in the air too, but never above the ground's height. */
typedef enum { CUT_LINE, CUT_BUILD, CUT_AIR } CutKind;

typedef struct {
    int64_t cell;
    int32_t foot, top;
    CutKind kind;
} Cut;

/* The world's cells whose centres may lie in an extent, counted east and north, first to last.
 * Rows that miss the frame are left out. */
typedef struct {
    int64_t west, south, east, north;
} CellRange;
CellRange cells_of_extent(const Frame *frame, Extent extent);

static inline double cell_centre_m(const Frame *frame, int64_t index) {
    return ((double)index + 0.5) * frame->cell_m;
}

/* Appends a Cut wherever the frame has that cell, which may lie past the seam. */
void cuts_add(List *cuts, const Frame *frame, int64_t east, int64_t north, double foot_m,
              double top_m, CutKind kind);

/* Keeps a column canonical. False, with nothing changed, if it would have too many slabs. */
bool column_cut(Column *column, int32_t foot, int32_t top, CutKind kind, uint8_t material);

/* Makes the cuts, which it sorts, and sets `hole` in and beside each column that they open to the
 * sky, from above or from the side. So a hole depends on heights up to two cells away. */
Status volume_carve(const Frame *frame, const Layer *volume, const float *height_m, List *cuts,
                    uint8_t *hole, Pool *pool, Layer *carved);

#endif
