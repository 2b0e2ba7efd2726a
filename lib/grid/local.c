#include "grid/local.h"

#include "base/records.h"

/* No place is then over 3.6 degrees from a centre, where the scale is true to 0.1 %. */
#define CENTRES_APART_DEG 5.0

/* Windows start on a multiple of this, so that tiles of the usual spacings fill them exactly. */
#define WINDOW_STEP_M 2.0

/* A chart is as wide as the globe's radius, but has room for the ground that a tile reads. */
enum { LEAST_SIDE_CELLS = 160 };

#define CRS_START "+proj=stere +lat_0="

Vec2 map_to_degrees(double round_m, Vec3 map_m) {
    return (Vec2){map_m.x / round_m * 360 - 180, map_m.y / round_m * 360 - 90};
}

Vec3 map_from_degrees(double round_m, Vec2 degrees) {
    return (Vec3){(degrees.x + 180) / 360 * round_m, (degrees.y + 90) / 360 * round_m, 0};
}

/* Rings of latitude, each with as many centres as fit. Longitudes are to a hundredth. */
Vec2 local_centre_for(Vec2 place_deg) {
    const double latitude =
        CENTRES_APART_DEG * floor(clamp_d(place_deg.y, -90, 90) / CENTRES_APART_DEG + 0.5);
    const double count = fmax(1, ceil(360 * cos_deg(latitude) / CENTRES_APART_DEG - 1e-6));
    const double nearest = seam_wrap(floor(place_deg.x / 360 * count + 0.5), count);
    const double hundredths = floor(36000 * nearest / count + 0.5);
    return (Vec2){(hundredths > 18000 ? hundredths - 36000 : hundredths) / 100, latitude + 0.0};
}

/* Its axes come from the longitude, since a pole's direction has none. */
Local local_about(double round_m, Vec2 centre_deg, double side_m) {
    const Vec3 up = sphere_direction(centre_deg.x, centre_deg.y),
               east = sphere_direction(centre_deg.x + 90, 0);
    return (Local){true, centre_deg, round_m, side_m / 2, up, east, vec_cross(up, east)};
}

static LocalCrs crs_about(Vec2 centre_deg, double radius_m) {
    LocalCrs crs;
    snprintf(crs.text, sizeof crs.text, CRS_START "%s +lon_0=%s +R=%s +units=m +no_defs",
             digits_of_double(centre_deg.y).text, digits_of_double(centre_deg.x).text,
             digits_of_double(radius_m).text);
    return crs;
}

/* The side is a round number, so that tiles have exactly the spacing that is asked for. It does
 * not depend on the size of the cells, unless they are few. */
Frame local_frame(const Frame *globe, Vec2 centre_deg, LocalCrs *crs) {
    const double least_m = fmax(sphere_radius_m(globe), LEAST_SIDE_CELLS * globe->cell_m);
    const double step_m = least_m > 2e5 ? 120000 : least_m > 2e4 ? 12000 : 1200;
    const double side_m = step_m * ceil(least_m / step_m);
    const double cells = floor(side_m / globe->cell_m + 0.5), cell_m = side_m / cells;
    Frame frame = frame_of_world((int64_t)cells, (int64_t)cells, cell_m, false);
    *crs = crs_about(centre_deg, floor(sphere_radius_m(globe) * 1e6 + 0.5) / 1e6);
    frame.crs = crs->text;
    frame.georeferenced = true;
    memcpy(frame.geotransform, (double[]){-side_m / 2, cell_m, 0, side_m / 2, 0, -cell_m},
           sizeof frame.geotransform);
    return frame;
}

static bool next_keyed(char **rest, double low, double high, double *value) {
    next_field(rest, '=');
    return next_real(rest, ' ', low, high, value);
}

Local local_of(const Frame *frame) {
    if (!frame->crs || !frame->georeferenced || !starts_with(frame->crs, CRS_START))
        return (Local){0};
    LocalCrs copy;
    snprintf(copy.text, sizeof copy.text, "%s", strchr(frame->crs, ' '));
    char *rest = copy.text;
    Vec2 centre_deg;
    double radius_m;
    const double *t = frame->geotransform, side_m = -2 * t[0];
    /* A part that has been made a world of its own is too small, or is not in the middle. */
    const bool is_ours = next_keyed(&rest, -90, 90, &centre_deg.y) &&
                         next_keyed(&rest, -360, 360, &centre_deg.x) &&
                         next_keyed(&rest, 1e-6, 1e15, &radius_m) &&
                         strcmp(frame->crs, crs_about(centre_deg, radius_m).text) == 0 &&
                         fabs(side_m - frame_world_width_m(frame)) <= 1e-9 * side_m &&
                         side_m >= radius_m * (1 - 1e-9) && fabs(t[3] + t[0]) <= 1e-9 * side_m;
    return is_ours ? local_about(2 * PI * radius_m, centre_deg, side_m) : (Local){0};
}

/* A direction's place: on the line to it from the far side of the globe. That has no one place. */
static Vec3 place_toward(const Local *local, Vec3 way, double z) {
    const double nearness = 1 + vec_dot(way, local->up), reach_m = local->round_m / PI / nearness;
    if (nearness < 1e-4)
        return (Vec3){100 * local->round_m, 0, z};
    return (Vec3){local->middle_m + reach_m * vec_dot(way, local->east),
                  local->middle_m + reach_m * vec_dot(way, local->north), z};
}

/* From the far side of the globe to a place, in diameters. */
static Vec3 ray_to(const Local *local, Vec3 local_m) {
    const double per_m = PI / local->round_m;
    return vec_along(vec_along(local->up, local->east, (local_m.x - local->middle_m) * per_m),
                     local->north, (local_m.y - local->middle_m) * per_m);
}

static Vec3 way_to(const Local *local, Vec3 local_m) {
    return vec_along(vec_scale(ray_to(local, local_m), 2 * local_scale(local, local_m)), local->up,
                     -1);
}

Vec3 local_from_map(const Local *local, Vec3 map_m) {
    if (!local->is_chart || isnan(map_m.x))
        return map_m;
    const Vec2 degrees = map_to_degrees(local->round_m, map_m);
    return place_toward(local, sphere_direction(degrees.x, degrees.y), map_m.z);
}

Vec3 local_to_map(const Local *local, Vec3 local_m) {
    if (!local->is_chart || isnan(local_m.x))
        return local_m;
    const Vec3 way = way_to(local, local_m);
    const Vec3 map_m = map_from_degrees(
        local->round_m, (Vec2){angle_deg(way.y, way.x), angle_deg(way.z, length_of(way.x, way.y))});
    return (Vec3){map_m.x, map_m.y, local_m.z};
}

void local_window_from_map(const Local *local, double window_m[4]) {
    if (!local->is_chart || isnan(window_m[0]))
        return;
    const Vec3 middle = local_from_map(
        local, (Vec3){window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0});
    window_m[0] = WINDOW_STEP_M * floor((middle.x - window_m[2] / 2) / WINDOW_STEP_M + 0.5);
    window_m[1] = WINDOW_STEP_M * floor((middle.y - window_m[3] / 2) / WINDOW_STEP_M + 0.5);
}

void local_window_to_map(const Local *local, double window_m[4]) {
    if (!local->is_chart)
        return;
    const Vec3 middle = local_to_map(
        local, (Vec3){window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0});
    window_m[0] = floor(100 * (middle.x - window_m[2] / 2) + 0.5) / 100;
    window_m[1] = floor(100 * (middle.y - window_m[3] / 2) + 0.5) / 100;
}

double local_scale(const Local *local, Vec3 local_m) {
    if (!local->is_chart)
        return 1;
    const Vec3 ray = ray_to(local, local_m);
    return 1 / vec_dot(ray, ray);
}

Vec2 local_east(const Local *local, Vec3 local_m) {
    if (!local->is_chart)
        return (Vec2){1, 0};
    const Vec3 up = way_to(local, local_m);
    const Vec3 east = sphere_direction(angle_deg(up.y, up.x) + 90, 0);
    const Vec3 next = place_toward(local, vec_unit(vec_along(up, east, 1e-6)), 0);
    return vec2_toward((Vec2){local_m.x, local_m.y}, (Vec2){next.x, next.y});
}
