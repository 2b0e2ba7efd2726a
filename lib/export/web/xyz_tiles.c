#include "export/web/xyz_tiles.h"

/* The tiles that a window touches, east and south from the plane's middle. */
static void find_span(const XyzArea *area, int64_t zoom, int64_t first[2], int64_t count[2]) {
    const double tile_m = XYZ_SIDE * xyz_pixel_m(zoom);
    const double *window_m = area->window_m;
    const double start_m[] = {window_m[0] - area->origin_m[0],
                              area->origin_m[1] - window_m[1] - window_m[3]};
    for (int axis = 0; axis < 2; axis++) {
        const double from = (start_m[axis] + XYZ_REACH_M) / tile_m;
        first[axis] = (int64_t)floor(from + 1e-7);
        count[axis] =
            max_i64((int64_t)ceil(from + window_m[axis + 2] / tile_m - 1e-7) - first[axis], 1);
    }
}

int64_t xyz_zoom_for(double pixel_m, double round_m) {
    int64_t zoom = 0;
    while (zoom < XYZ_MAX_ZOOM && round_m / (double)((int64_t)XYZ_SIDE << zoom) > pixel_m)
        zoom++;
    return zoom;
}

bool xyz_fits(const XyzArea *area) {
    for (int axis = 0; axis < 2; axis++) {
        const double start_m = area->window_m[axis] - area->origin_m[axis];
        if (!(start_m >= -XYZ_REACH_M && start_m + area->window_m[axis + 2] <= XYZ_REACH_M))
            return false;
    }
    return true;
}

int64_t xyz_count(const XyzArea *area, int64_t zoom) {
    int64_t first[2], count[2];
    find_span(area, zoom, first, count);
    return count[0] * count[1];
}

XyzTile xyz_tile(const XyzArea *area, int64_t zoom, int64_t index) {
    int64_t first[2], count[2];
    find_span(area, zoom, first, count);
    return (XyzTile){zoom, first[0] + index % count[0], first[1] + index / count[0]};
}

XyzName xyz_name(const char *set, XyzTile tile) {
    XyzName name;
    snprintf(name.text, sizeof name.text, "%s/%d/%d/%d.png", set, (int)tile.zoom, (int)tile.x,
             (int)tile.y);
    return name;
}

Posts xyz_posts(const XyzArea *area, XyzTile tile) {
    const double step_m = xyz_pixel_m(tile.zoom);
    const int64_t middle = (int64_t)XYZ_SIDE / 2 << tile.zoom;
    return (Posts){area->origin_m[0] + step_m / 2,
                   area->origin_m[1] - step_m / 2,
                   step_m,
                   tile.x * XYZ_SIDE - middle,
                   tile.y * XYZ_SIDE - middle,
                   XYZ_SIDE,
                   XYZ_SIDE};
}

static bool is_in_window(const XyzArea *area, const Posts *posts, int64_t pixel) {
    const double *window_m = area->window_m;
    const int64_t column = posts->column + pixel % XYZ_SIDE, row = posts->row + pixel / XYZ_SIDE;
    const double east_m = posts->east_m + (double)column * posts->step_m - window_m[0];
    const double north_m = posts->north_m - (double)row * posts->step_m - window_m[1];
    return east_m >= 0 && east_m < window_m[2] && north_m >= 0 && north_m < window_m[3];
}

Status xyz_terrarium(const float *height, const XyzArea *area, XyzTile tile, uint8_t *rgb,
                     double range_m[2]) {
    const Posts posts = xyz_posts(area, tile);
    for (int64_t i = 0; i < XYZ_PIXELS; i++) {
        const double height_m = isnan(height[i]) ? 0 : height[i];
        const double steps = (height_m + TERRARIUM_OFFSET_M) / TERRARIUM_STEP_M + 0.5;
        if (!(steps >= 0 && steps < 1 << 24))
            return FAIL("the ground reaches %g m, and Terrarium holds -32768 to 32767 m", height_m);
        for (int c = 0; c < 3; c++)
            rgb[3 * i + c] = (uint8_t)((uint32_t)steps >> (16 - 8 * c));
        if ((height[i] < range_m[0] || height[i] > range_m[1]) && is_in_window(area, &posts, i)) {
            range_m[0] = fmin(range_m[0], height_m);
            range_m[1] = fmax(range_m[1], height_m);
        }
    }
    return OK;
}

/* A rim of one pixel is painted too, so that slopes at the tile's edge see both sides. */
Status xyz_colors(Mosaic *ground, const XyzArea *area, XyzTile tile, Look look, uint8_t *rgba) {
    enum { WIDE = XYZ_SIDE + 2 };
    const Posts posts = xyz_posts(area, tile);
    MapRaster patch = {.frame = frame_of_world(WIDE, WIDE, posts.step_m, false),
                       .west_m = area->origin_m[0] + (double)(posts.column - 1) * posts.step_m,
                       .north_m = area->origin_m[1] + (double)(1 - posts.row) * posts.step_m,
                       .row_m = posts.step_m};
    Pool pool = {0};
    uint8_t *rgb = POOL_ARRAY(&pool, uint8_t, 3 * WIDE * WIDE);
    const Status status = patch_read(ground, xyz_extras(look), &pool, &patch);
    if (!status.failed)
        paint_style(&patch, look, rgb);
    for (int64_t i = 0; i < XYZ_PIXELS && !status.failed; i++) {
        const int64_t from = (i / XYZ_SIDE + 1) * WIDE + i % XYZ_SIDE + 1;
        const bool shows = is_in_window(area, &posts, i) && !isnan(patch.height[from]);
        for (int c = 0; c < 4; c++)
            rgba[4 * i + c] = !shows ? 0 : c < 3 ? rgb[3 * from + c] : 255;
    }
    pool_free(&pool);
    return status;
}
