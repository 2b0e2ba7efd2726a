#include "grid/cells.h"

Vec3 point_to_file(const Frame *frame, Vec3 point) {
    double t[6];
    frame_geotransform(frame, t);
    const double x = point.x + 0.5, y = point.y + 0.5;
    return (Vec3){t[0] + x * t[1] + y * t[2], t[3] + x * t[4] + y * t[5], point.z};
}

Vec3 point_from_file(const Frame *frame, Vec3 point) {
    double t[6];
    frame_geotransform(frame, t);
    const double x = point.x - t[0], y = point.y - t[3], determinant = t[1] * t[5] - t[2] * t[4];
    return (Vec3){(x * t[5] - y * t[2]) / determinant - 0.5,
                  (y * t[1] - x * t[4]) / determinant - 0.5, point.z};
}

int frame_decimals(const Frame *frame, double steps) {
    double t[6];
    frame_geotransform(frame, t);
    int decimals = 0;
    while (decimals < 12 && (fabs(t[1]) + fabs(t[4])) * portable_pow(10, decimals) < steps)
        decimals++;
    return decimals;
}

PlaceText place_of(const Frame *frame, Vec3 point) {
    if (frame_wraps(frame))
        point.x -= seam_shift(point.x + 0.5, (double)frame->width);
    const int decimals = frame_decimals(frame, 2);
    const Vec3 file = point_to_file(frame, point);
    PlaceText place;
    snprintf(place.text, sizeof place.text, "x %.*f y %.*f (column %.0f, row %.0f)", decimals,
             file.x, decimals, file.y, floor(point.x + 0.5), floor(point.y + 0.5));
    return place;
}
