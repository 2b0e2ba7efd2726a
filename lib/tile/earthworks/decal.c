#include "tile/earthworks/decal.h"

#include "field/regrid.h"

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

static float known(float value) {
    return isnan(value) ? 0 : value;
}

static float along(const float *row, Position x) {
    return lerp_f(known(row[x.index]), known(row[x.index + (x.fraction > 0)]), x.fraction);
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
    const double world_m = (double)frame->world_width * frame->cell_m;
    const double west_m =
        decal->west_m - (frame->wrap ? floor(decal->west_m / world_m) * world_m : 0);
    bool any = false;
    for (int64_t x = 0; x < frame->width; x++) {
        const int64_t column =
            frame->wrap ? wrap_i64(frame->column + x, frame->world_width) : frame->column + x;
        double in_m = ((double)column + 0.5) * frame->cell_m - west_m;
        in_m += frame->wrap && in_m < 0 ? world_m : 0;
        if (in_m < 0 || in_m >= decal->width_m)
            continue;
        const Position at = locate(in_m / decal->width_m, decal->width);
        values[x] = lerp_f(along(upper, at), along(lower, at), row.fraction);
        any |= values[x] != 0;
    }
    return any;
}
