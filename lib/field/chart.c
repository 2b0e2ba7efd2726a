#include "field/chart.h"

Chart chart_about(const Frame *globe, Vec3 up, Frame flat) {
    const Vec3 east = sphere_direction(angle_deg(up.y, up.x) + 90, 0);
    return (Chart){flat,
                   up,
                   east,
                   vec_cross(up, east),
                   {(double)(flat.width - 1) / 2, (double)(flat.height - 1) / 2},
                   sphere_radius_m(globe) / flat.cell_m};
}

/* From the centre, east and north, in diameters of the globe. */
static Vec2 offset_of(const Chart *chart, Vec2 point) {
    return (Vec2){(point.x - chart->centre.x) / (2 * chart->radius_cells),
                  (chart->centre.y - point.y) / (2 * chart->radius_cells)};
}

double chart_scale(const Chart *chart, Vec2 point) {
    const Vec2 at = offset_of(chart, point);
    return 1 / (1 + at.x * at.x + at.y * at.y);
}

Vec3 chart_direction(const Chart *chart, Vec2 point) {
    const Vec2 at = offset_of(chart, point);
    const double twice = 2 * chart_scale(chart, point);
    return vec_along(vec_along(vec_scale(chart->up, twice - 1), chart->east, twice * at.x),
                     chart->north, twice * at.y);
}

Vec2 chart_point(const Chart *chart, Vec3 direction) {
    const double reach = 2 * chart->radius_cells / fmax(1 + vec_dot(direction, chart->up), 1e-12);
    return (Vec2){chart->centre.x + reach * vec_dot(direction, chart->east),
                  chart->centre.y - reach * vec_dot(direction, chart->north)};
}
