#include "world/fit/locale.h"

Locale locale_at(const Frame *map, Vec3 centre) {
    Locale locale = {.map = map};
    if (map->sphere) {
        locale.chart = chart_about(map, sphere_direction_at(map, centre),
                                   frame_of_world(1, 1, map->cell_m, false));
        locale.chart.centre = (Vec2){centre.x, centre.y};
    }
    return locale;
}

Vec3 locale_point(const Locale *locale, Vec3 map_point) {
    if (!locale->map->sphere)
        return map_point;
    const Vec2 at = chart_point(&locale->chart, sphere_direction_at(locale->map, map_point));
    return (Vec3){at.x, at.y, map_point.z};
}

Vec3 locale_map_point(const Locale *locale, Vec3 point) {
    const Frame *map = locale->map;
    if (!map->sphere)
        return point;
    const Vec3 at = sphere_point(map, chart_direction(&locale->chart, (Vec2){point.x, point.y}));
    return (Vec3){seam_nearest(at.x, locale->chart.centre.x, frame_turn_cells(map)), at.y, point.z};
}

int64_t locale_cell(const Locale *locale, Vec3 point) {
    const Vec3 at = locale_map_point(locale, point);
    return frame_nearest_cell(locale->map, nearest_i64(at.x), nearest_i64(at.y));
}

Vec3 locale_centre(const Locale *locale, int64_t cell, Vec3 near) {
    return locale_point(locale, point_near(locale->map, frame_centre(locale->map, cell), near));
}

LocaleBox locale_box(const Locale *locale, Vec3 point, int64_t span) {
    const Frame *map = locale->map;
    const Vec3 at = locale_map_point(locale, point);
    const int64_t x = nearest_i64(at.x), y = nearest_i64(at.y);
    LocaleBox around = {{x - span, x + span + 1}, {y - span, y + span + 1}};
    if (!map->sphere)
        return around;
    const double poleward_deg = fmax(fabs(sphere_latitude_deg(map, (double)(y - span))),
                                     fabs(sphere_latitude_deg(map, (double)(y + span))));
    const int64_t across =
        poleward_deg < 90 ? (int64_t)ceil((double)span / cos_deg(poleward_deg)) : map->width;
    around.columns =
        2 * across < map->width ? (Span){x - across, x + across + 1} : (Span){0, map->width};
    return around;
}
