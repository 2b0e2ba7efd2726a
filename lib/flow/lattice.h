/* The cells that water moves over, with a margin so that every cell has eight neighbours.
 *
 * A free cell passes water on. Every other cell, the margin included, is an outlet at whatever
 * height the surface gives it. A wall is an outlet too high for anything to reach. */
#ifndef GRABEN_FLOW_LATTICE_H
#define GRABEN_FLOW_LATTICE_H

#include "base/memory.h"
#include "base/numeric.h"
#include "base/span.h"
#include "grid/cells.h"

#define WALL_HEIGHT 1e18F
#define MAX_HEIGHT 1e9F

enum { CELL_FREE = 1, CELL_WEST_SEAM = 2, CELL_EAST_SEAM = 4, CELL_KINDS = 8 };

typedef struct {
    int64_t width, height, stride;
    int64_t size; /* of every array over the lattice */
    bool wrap;
    uint8_t *kind;
    Span *spans;                          /* for each row, the columns near a free cell */
    int64_t step[CELL_KINDS][NEIGHBOURS]; /* by a cell's kind, the offsets of its neighbours */
    const float *breadth; /* of each row, as frame_row_breadth; NULL unless this is on a sphere */
    bool is_pole[2];      /* north, south: the lattice ends there, but at no edge */
} Lattice;

/* Every cell starts as an outlet. Mark the free ones, then call lattice_finish. */
Status lattice_create(Lattice *lattice, int64_t width, int64_t height, bool wrap, Pool *pool);
Status lattice_of_frame(Lattice *lattice, const Frame *frame, Pool *pool); /* true on a sphere */
void lattice_finish(Lattice *lattice);

/* The index of a cell. The margin is at -1, `width` and `height`. */
static inline int64_t lattice_at(const Lattice *lattice, int64_t x, int64_t y) {
    return (y + 2) * lattice->stride + x + 16;
}

static inline int64_t lattice_row_of(const Lattice *lattice, int64_t cell) {
    return (cell - lattice_at(lattice, -1, 0)) / lattice->stride;
}

/* A cell's width, and its area, in cells of the equator. */
static inline float lattice_breadth(const Lattice *lattice, int64_t cell) {
    return lattice->breadth ? lattice->breadth[lattice_row_of(lattice, cell)] : 1;
}

/* The indices of the cells in a row's span. */
static inline Span lattice_row(const Lattice *lattice, int64_t y) {
    return (Span){lattice_at(lattice, lattice->spans[y].first, y),
                  lattice_at(lattice, lattice->spans[y].end, y)};
}

/* A cell's neighbour k, over the seam too. */
static inline int64_t lattice_beside(const Lattice *lattice, int64_t cell, int k) {
    return cell + lattice->step[lattice->kind[cell]][k];
}

/* The offset of neighbour k in a row loop, which reads the margin instead of crossing the seam. */
SIMD_INLINE int64_t neighbour_offset(int k, int64_t stride) {
    return neighbour_south(k) * stride + neighbour_east(k);
}

/* One over the distance to neighbour k, in cells. */
SIMD_INLINE float neighbour_nearness(int k) {
    return k & 1 ? SQRT_HALF_F : 1;
}

/* The distance to neighbour k, where cells have this breadth. */
SIMD_INLINE float neighbour_distance(int k, float breadth) {
    return k & 1 ? sqrtf(1 + breadth * breadth) : k & 2 ? 1 : breadth;
}

/* The neighbour with the steepest of these falls, or -1 if none is above 0. */
static inline int steepest_of(const float falls[NEIGHBOURS]) {
    int best = -1;
    float steepest = 0;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const float slope = falls[k] * neighbour_nearness(k);
        best = slope > steepest ? k : best;
        steepest = max_f(steepest, slope);
    }
    return best;
}

/* Where the lattice wraps, copies the columns at the seam into the margin for row loops. */
void lattice_mirror(const Lattice *lattice, void *array, size_t size);

/* Sets the margin's heights to the north, east, south and west. */
void lattice_set_margin(const Lattice *lattice, float *height, const float sides[4]);

#endif
