/* Offsets from a cell's centre, in true cells east and south. On a sphere they lie in the plane
 * that touches it there, so a shore is worked alike at every latitude and over a pole. */
#ifndef GRABEN_WORLD_COAST_TANGENT_H
#define GRABEN_WORLD_COAST_TANGENT_H

#include "grid/sphere.h"

typedef struct {
    const Frame *frame;
    const float *breadths; /* of each row */
    /* Only a sphere has these: the cosine and sine of each row's latitude, and of each number of
     * columns. */
    const Vec2 *latitudes, *turns;
} Tangents;

Status tangents_make(const Frame *frame, Pool *pool, Tangents *tangents);

static inline double tangent_radius_cells(const Frame *globe) {
    return (double)globe->width / (2 * PI);
}

Vec2f tangent_to_globe(const Tangents *tangents, int64_t y, Vec2f offset);

/* The columns and rows that an offset from row `y` spans. */
static inline Vec2f tangent_to_map(const Tangents *tangents, int64_t y, Vec2f offset) {
    return tangents->frame->sphere ? tangent_to_globe(tangents, y, offset) : offset;
}

/* An offset from a cell in row `to_y`, as one from the cell `columns` west of it in row `y`. */
Vec2f tangent_carry(const Tangents *tangents, int64_t y, int64_t to_y, int64_t columns,
                    Vec2f offset);

#endif
