#include "grid/sphere.h"

#include "base/memory.h"

/* A map that is further than this from two to one shows something other than the whole globe. */
#define SHAPE_TOLERANCE 0.02

Status sphere_fit(int64_t width, int64_t height, double width_m, double cell_m, Frame *frame) {
    if (fabs((double)width - 2 * (double)height) > 1 + SHAPE_TOLERANCE * (double)width)
        return FAIL("a map of a sphere is twice as wide as it is high, and this is %lld x %lld",
                    (long long)width, (long long)height);
    const double rows = floor(width_m / cell_m / 2 + 0.5);
    if (rows < 1)
        return FAIL("a cell of %g m is too large for a sphere %g m round", cell_m, width_m);
    TRY(frame_fit(2, 1, width_m, width_m / (2 * rows), true, frame));
    frame->sphere = frame->georeferenced = true;
    return OK;
}

double frame_row_breadth(const Frame *frame, double y) {
    return frame->sphere ? fabs(cos_deg(sphere_latitude_deg(frame, y))) : 1;
}

float *frame_row_breadths(const Frame *frame, Pool *pool) {
    float *breadths = POOL_ARRAY(pool, float, frame->height);
    for (int64_t y = 0; breadths && y < frame->height; y++)
        breadths[y] = (float)frame_row_breadth(frame, (double)y);
    return breadths;
}

Vec3 sphere_direction(double longitude_deg, double latitude_deg) {
    const double across = cos_deg(latitude_deg);
    return (Vec3){across * cos_deg(longitude_deg), across * sin_deg(longitude_deg),
                  sin_deg(latitude_deg)};
}

Vec3 sphere_direction_at(const Frame *globe, Vec3 point) {
    return sphere_direction(sphere_longitude_deg(globe, point.x),
                            sphere_latitude_deg(globe, point.y));
}

Vec3 sphere_point(const Frame *globe, Vec3 direction) {
    const double turn = (double)globe->world_width;
    const double east = (angle_deg(direction.y, direction.x) + 180) / 360 * turn;
    const double south = (90 - angle_deg(direction.z, length_of(direction.x, direction.y))) / 180;
    return (Vec3){seam_wrap(east - (double)globe->column, turn) - 0.5,
                  south * (double)globe->world_height - (double)globe->row - 0.5, 0};
}

double frame_distance_m(const Frame *frame, Vec3 a, Vec3 b) {
    if (!frame->sphere)
        return length_of(seam_offset(a.x, b.x, frame_turn_cells(frame)), b.y - a.y) * frame->cell_m;
    const Vec3 from = sphere_direction_at(frame, a), to = sphere_direction_at(frame, b);
    const Vec3 normal = vec_cross(from, to);
    return angle_deg(sqrt(vec_dot(normal, normal)), vec_dot(from, to)) / 360 *
           frame_world_width_m(frame);
}
