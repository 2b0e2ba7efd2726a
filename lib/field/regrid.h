/* The same ground on cells of another size. Both frames cover it exactly. */
#ifndef GRABEN_FIELD_REGRID_H
#define GRABEN_FIELD_REGRID_H

#include "base/numeric.h"
#include "grid/frame.h"

/* The frame of a whole world at about `cell_m`, once it is `width_m` across. It keeps its place. */
Status regrid_frame(const Frame *from, double width_m, double cell_m, Frame *to);

/* Classes. Smaller cells follow smooth outlines through the old cells' stairs, and every old cell
 * keeps its centre. Cells much larger than the old take the commonest class under them. The
 * classes that `side` marks (256 flags, or NULL) are settled against all the others first, so that
 * a shore does not depend on how the land is divided. */
Status regrid_classes(const Frame *from, const uint8_t *classes, const bool *side, const Frame *to,
                      uint8_t *result);

/* Near a sphere's poles, where cells are slivers, gives each stretch of a row that is as long as a
 * cell is high its commonest class, and each pole one class. Cells that are 0 in `may_change`, if
 * there is one, stay. Returns the area that changed, in cells of the equator. */
double regrid_even_poles(const Frame *globe, const bool side[256], const uint8_t *may_change,
                         uint8_t *classes);

/* Values: cubic with no overshoot on smaller cells, the mean on larger ones. NaN stays a hole. */
void regrid_values(const Frame *from, const float *values, const Frame *to, float *result);

/* From this many old cells across a new one, regridding counts instead of interpolating. */
#define REGRID_COARSER 1.5

/* Where a new cell's centre lies: `fraction` of the way from old centre `index` to the next. */
typedef struct {
    int64_t index;
    float fraction;
} Position;

static inline Position regrid_position(int64_t cell, int64_t from_count, int64_t to_count) {
    const int64_t twice =
        (2 * cell + 1) * from_count + to_count; /* shifted by one, to stay above 0 */
    return (Position){twice / (2 * to_count) - 1,
                      (float)((double)(twice % (2 * to_count)) / (double)(2 * to_count))};
}

/* The first of `to_count` cells whose centre is at or past the start of `cell`, of `from_count`. */
static inline int64_t regrid_first(int64_t cell, int64_t from_count, int64_t to_count) {
    return (2 * cell * to_count + from_count - 1) / (2 * from_count);
}

/* The row of a whole world that stands in for one past its top or bottom: the nearest, or on a
 * sphere the one over the pole, whose columns are `turn` further east. */
static inline int64_t regrid_row_beyond(const Frame *world, int64_t y, int64_t *turn) {
    const bool is_over = world->sphere && (y < 0 || y >= world->height);
    *turn = is_over ? world->width / 2 : 0;
    return clamp_i64(!is_over ? y
                     : y < 0  ? -1 - y
                              : 2 * world->height - 1 - y,
                     0, world->height - 1);
}

/* Catmull and Rom's cubic through four values, at `t` between the middle two. */
SIMD_INLINE float cubic(float a, float b, float c, float d, float t) {
    return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

/* The old cells under a new one, which is larger: at least one. */
typedef struct {
    int64_t left, right, top, bottom;
} Footprint;
Footprint regrid_footprint(const Frame *from, const Frame *to, int64_t x, int64_t y);

#endif
