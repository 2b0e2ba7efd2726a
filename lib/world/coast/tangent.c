#include "world/coast/tangent.h"

/* An offset under this share of the way to the pole's axis turns by too little to matter. */
#define STRAIGHT_SHARE 0.2F
#define INSIDE_POLE 0.499 /* of a row, so that the pole itself rounds to the last */

Status tangents_make(const Frame *frame, Pool *pool, Tangents *tangents) {
    Vec2 *latitudes = frame->sphere ? POOL_ARRAY(pool, Vec2, frame->height) : NULL;
    Vec2 *turns = frame->sphere ? POOL_ARRAY(pool, Vec2, frame->width) : NULL;
    *tangents = (Tangents){frame, frame_row_breadths(frame, pool), latitudes, turns};
    TRY(pool_status(pool));
    for (int64_t y = 0; latitudes && y < frame->height; y++) {
        const double degrees = sphere_latitude_deg(frame, (double)y);
        latitudes[y] = (Vec2){cos_deg(degrees), sin_deg(degrees)};
    }
    for (int64_t x = 0; turns && x < frame->width; x++) {
        const double degrees = 360 * (double)x / (double)frame->width;
        turns[x] = (Vec2){cos_deg(degrees), sin_deg(degrees)};
    }
    return OK;
}

Vec2f tangent_to_globe(const Tangents *tangents, int64_t y, Vec2f offset) {
    const Frame *globe = tangents->frame;
    const double radius = tangent_radius_cells(globe), cells_deg = (double)globe->width / 360;
    const Vec2 latitude = tangents->latitudes[y];
    const float straight = STRAIGHT_SHARE * (float)(radius * latitude.x);
    if (vec2f_dot(offset, offset) < straight * straight)
        return (Vec2f){offset.x / (float)(latitude.x + latitude.y * offset.y / radius), offset.y};
    /* Stereographic, with x toward the cell's meridian on the equator. */
    const double east = offset.x / radius, north = -offset.y / radius;
    const double up = 1 - (east * east + north * north) / 4;
    const Vec3 at = {up * latitude.x - north * latitude.y, east,
                     up * latitude.y + north * latitude.x};
    const double row = (90 - angle_deg(at.z, length_of(at.x, at.y))) * cells_deg - 0.5;
    return (Vec2f){
        (float)(angle_deg(at.y, at.x) * cells_deg),
        (float)(clamp_d(row, -INSIDE_POLE, (double)globe->height - 1 + INSIDE_POLE) - (double)y)};
}

Vec2f tangent_carry(const Tangents *tangents, int64_t y, int64_t to_y, int64_t columns,
                    Vec2f offset) {
    const Frame *frame = tangents->frame;
    if (!frame->sphere)
        return (Vec2f){offset.x + (float)columns, offset.y + (float)(to_y - y)};
    const Vec2 here = tangents->latitudes[y], there = tangents->latitudes[to_y],
               turn = tangents->turns[wrap_i64(columns, frame->width)];
    const double radius = tangent_radius_cells(frame);
    const double out = radius * there.x + offset.y * there.y; /* from the axis */
    const Vec2 at = vec2_turn((Vec2){out, offset.x}, turn);
    const double z = radius * there.y - offset.y * there.x;
    return (Vec2f){(float)at.y, (float)(at.x * here.y - z * here.x)};
}
