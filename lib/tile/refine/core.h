/* Boxes of samples within a frame, such as a tile's window inside its apron. */
#ifndef GRABEN_TILE_REFINE_CORE_H
#define GRABEN_TILE_REFINE_CORE_H

#include "grid/frame.h"

typedef struct {
    int64_t left, top, width, height;
} CoreBox;

/* The box round the samples that are not 0 in a tile's layer `core`; all of them for NULL. */
CoreBox core_box(const Frame *frame, const uint8_t *core);

/* The box round the samples that are 0 in the layer `margin`; all of them for NULL. */
CoreBox core_inside_margin(const Frame *frame, const uint8_t *margin);

static inline CoreBox core_grown(CoreBox box, int64_t by) {
    return (CoreBox){box.left - by, box.top - by, box.width + 2 * by, box.height + 2 * by};
}

static inline bool core_holds(CoreBox box, int64_t x, int64_t y) {
    return x >= box.left && x < box.left + box.width && y >= box.top && y < box.top + box.height;
}

/* The frame of a box, which may reach outside `frame`. */
Frame core_frame(const Frame *frame, CoreBox box);

/* The same, but its first column is not brought back over the seam. */
Frame core_frame_unwrapped(const Frame *frame, CoreBox box);

/* Copies the samples of a box, of `size` bytes each. */
void core_cut(const Frame *frame, CoreBox box, const void *samples, int64_t size, void *result);

/* Where one window lies on another of the same lattice. Their worlds share a south-west corner. */
typedef struct {
    CoreBox box;         /* of the samples of the first */
    int64_t east, south; /* added to their columns and rows, these give the second's */
} Overlap;

/* Starts from {0}. In a world that wraps, two windows can meet more than once. */
bool core_next_overlap(const Frame *from, const Frame *to, Overlap *overlap);

static inline bool core_overlaps(const Frame *from, const Frame *to) {
    return core_next_overlap(from, to, &(Overlap){.east = 0});
}

static inline int64_t overlap_sample(const Overlap *overlap, const Frame *to, int64_t x,
                                     int64_t y) {
    return (y + overlap->south) * to->width + x + overlap->east;
}

#endif
