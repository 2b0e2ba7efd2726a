#include "tile/earthworks/decal.h"

#include "field/regrid.h"
#include "grid/bilinear.h"
#include "grid/seam.h"

/* In pixels. Rounding must not blur a raster that lies on the frame's own lattice. */
#define SNAP 1e-5

CoreBox decal_rows(const Decal *decal, const Frame *frame) {
    const double north = (double)(frame->world_height - frame->row), rows = (double)frame->height;
    const double top = north - (decal->south_m + decal->height_m) / frame->cell_m;
    const int64_t first = (int64_t)fmin(fmax(floor(top), 0), rows);
    const int64_t end = (int64_t)fmin(fmax(ceil(north - decal->south_m / frame->cell_m), 0), rows);
    return (CoreBox){0, first, frame->width, end - first};
}

/* `share` runs from 0 to 1 across `count` pixels. The fraction is 0 on the last. */
static Position locate(double share, int64_t count) {
    const double at = fmin(fmax(share * (double)count - 0.5, 0), (double)count - 1);
    const int64_t index = (int64_t)(at + SNAP);
    return (Position){index, at - (double)index < SNAP ? 0 : (float)(at - (double)index)};
}

/* The same in a raster that goes right round the world, whose last pixel meets its first. */
static Position locate_round(double share, int64_t count) {
    const double at = share * (double)count - 0.5;
    return at < -SNAP || at > (double)count - 1 + SNAP
               ? (Position){count - 1, (float)(at - floor(at))}
               : locate(share, count);
}

static float known(float value) {
    return isnan(value) ? 0 : value;
}

bool decal_row(const Decal *decal, const float *raster, const Frame *frame, int64_t y,
               float *values) {
    memset(values, 0, (size_t)frame->width * sizeof *values);
    const double north_m = frame_north_m(frame, y);
    const double down = (decal->south_m + decal->height_m - north_m) / decal->height_m;
    if (down < 0 || down >= 1)
        return false;
    const Position row = locate(down, decal->height);
    const float *upper = raster + row.index * decal->width;
    const float *lower = upper + (row.fraction > 0 ? decal->width : 0);
    const double turn_m = frame_turn_m(frame), west_m = seam_wrap(decal->west_m, turn_m);
    const bool goes_round = turn_m > 0 && decal->width_m > turn_m * (1 - 1e-9);
    bool any = false;
    for (int64_t x = 0; x < frame->width; x++) {
        const double in_m = seam_wrap(frame_wrapped_east_m(frame, x) - west_m, turn_m);
        if (in_m < 0 || in_m >= decal->width_m)
            continue;
        const Position at =
            (goes_round ? locate_round : locate)(in_m / decal->width_m, decal->width);
        const int64_t next = (at.index + (at.fraction > 0)) % decal->width;
        values[x] = bilerp_f(known(upper[at.index]), known(upper[next]), known(lower[at.index]),
                             known(lower[next]), at.fraction, row.fraction);
        any |= values[x] != 0;
    }
    return any;
}
