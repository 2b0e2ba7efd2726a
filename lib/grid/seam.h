/* The seam, where the east edge of a world that wraps meets its west edge.
 *
 * A `turn` is the distance once round, in the unit of the other arguments. It is 0 where there is
 * no seam, and then nothing moves. */
#ifndef GRABEN_GRID_SEAM_H
#define GRABEN_GRID_SEAM_H

#include "base/numeric.h"
#include "grid/frame.h"

static inline double frame_turn_m(const Frame *frame) {
    return frame->wrap ? frame_world_width_m(frame) : 0;
}

static inline double frame_turn_cells(const Frame *frame) {
    return frame->wrap ? (double)frame->world_width : 0;
}

/* The whole turns that lie between 0 and `east`, as a distance. */
static inline double seam_shift(double east, double turn) {
    return turn > 0 ? turn * floor(east / turn) : 0;
}

/* The copy of `east` that lies from 0 up to `turn`. */
static inline double seam_wrap(double east, double turn) {
    return east - seam_shift(east, turn);
}

/* The copy of `east` that is nearest to `near`. A tie goes west. */
static inline double seam_nearest(double east, double near, double turn) {
    if (!(turn > 0) || fabs(east - near) < turn / 2)
        return east;
    return east - turn * floor((east - near) / turn + 0.5);
}

/* How far east `to` is of `from`, by the shorter way round. */
static inline double seam_offset(double from, double to, double turn) {
    return seam_nearest(to - from, 0, turn);
}

/* The same for a difference of eastings in a frame's world. */
static inline double frame_offset_m(const Frame *frame, double east_m) {
    return seam_offset(0, east_m, frame_turn_m(frame));
}

/* A column of the world, which may have run past the seam, brought back. */
SIMD_INLINE int64_t frame_wrap_column(const Frame *frame, int64_t column) {
    return frame->wrap ? wrap_i64(column, frame->world_width) : column;
}

/* The same for a column of the window, which comes back only if the window goes all round. */
SIMD_INLINE int64_t frame_wrap_x(const Frame *frame, int64_t x) {
    return frame_wraps(frame) ? wrap_i64(x, frame->width) : x;
}

/* As frame_east_m, but brought back over the seam. */
static inline double frame_wrapped_east_m(const Frame *frame, int64_t x) {
    return ((double)frame_wrap_column(frame, frame->column + x) + 0.5) * frame->cell_m;
}

#endif
