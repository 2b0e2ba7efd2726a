#include "export/web/xyz_globe.h"

#include "grid/bilinear.h"
#include "grid/local.h"

static double round_m(const XyzGlobe *globe) {
    return frame_world_width_m(mosaic_frame(globe->ground));
}

double xyz_globe_pixel_m(const XyzGlobe *globe, int64_t zoom) {
    return round_m(globe) / (double)((int64_t)XYZ_SIDE << zoom);
}

static double plane_north_m(double latitude_deg) {
    if (fabs(latitude_deg) >= XYZ_TOP_DEG)
        return copysign(XYZ_REACH_M, latitude_deg);
    return clamp_d(portable_log(tan_deg(45 + latitude_deg / 2)) / PI, -1, 1) * XYZ_REACH_M;
}

int xyz_globe_areas(Vec2 south_west_deg, Vec2 north_east_deg, XyzArea areas[2]) {
    const double south_m = plane_north_m(south_west_deg.y),
                 north_m = plane_north_m(north_east_deg.y);
    const double span = fmin(north_east_deg.x - south_west_deg.x, 360) / 180;
    const double west = span > 2 - 1e-9 ? -1 : seam_offset(0, south_west_deg.x / 180, 2);
    const double edges[2][2] = {{west, fmin(west + span, 1)}, {-1, west + span - 2}};
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (north_m > south_m && edges[i][1] > edges[i][0] + 1e-12) {
            /* Whole metres, so that the sums do not round past the plane's edge. */
            const double west_m = trunc(edges[i][0] * XYZ_REACH_M), bottom_m = trunc(south_m);
            areas[count++] = (XyzArea){
                .window_m = {west_m, bottom_m, fmax(trunc(edges[i][1] * XYZ_REACH_M) - west_m, 0.5),
                             fmax(trunc(north_m) - bottom_m, 0.5)}};
        }
    return count;
}

/* A row of a tile's pixels, on the globe's map. */
static Posts row_of(const XyzGlobe *globe, XyzTile tile, int64_t y) {
    const double step_m = xyz_globe_pixel_m(globe, tile.zoom);
    const double down =
        ((double)(tile.y * XYZ_SIDE + y) + 0.5) / (double)((int64_t)XYZ_SIDE << tile.zoom);
    const double north_m = atan_deg(portable_exp(PI * (1 - 2 * down))) / 180 * round_m(globe);
    return (Posts){step_m / 2, north_m, step_m, tile.x * XYZ_SIDE, 0, XYZ_SIDE, 1};
}

static Vec3 place_in(const Posts *row, int64_t x) {
    return (Vec3){row->east_m + (double)(row->column + x) * row->step_m, row->north_m, 0};
}

static bool is_of_chart(const XyzGlobe *globe, XyzTile tile) {
    return globe->chart && tile.zoom > globe->max_zoom;
}

Status xyz_globe_heights(const XyzGlobe *globe, XyzTile tile, float *height_m) {
    const Frame *chart = is_of_chart(globe, tile) ? mosaic_frame(globe->chart) : NULL;
    const Local local = chart ? local_of(chart) : (Local){0};
    for (int64_t y = 0; y < XYZ_SIDE; y++, height_m += XYZ_SIDE) {
        const Posts row = row_of(globe, tile, y);
        TRY(mosaic_values(globe->ground, "height", row, height_m));
        for (int64_t x = 0; chart && x < XYZ_SIDE; x++) {
            const Vec3 at = local_from_map(&local, place_in(&row, x));
            if (bilinear_covers(chart, at.x, at.y))
                TRY(mosaic_values(globe->chart, "height", posts_at(at.x, at.y), &height_m[x]));
        }
    }
    return OK;
}

Status xyz_globe_paint(XyzGlobe *globe, int64_t zoom, Look look, Pool *pool) {
    const Frame *frame = mosaic_frame(globe->ground);
    const double *window_m = globe->window_m, pixel_m = xyz_globe_pixel_m(globe, zoom);
    /* Mercator draws the rows out toward the poles, so there are up to twice as many as it has. */
    const double step_m = fmax(clamp_d(frame->cell_m, pixel_m / 2, pixel_m), frame->cell_m / 2);
    const int64_t side = 2 * (int64_t)ceil(fmax(window_m[2], window_m[3]) / step_m / 2 - 1e-6);
    MapRaster *picture = &globe->picture;
    *picture = patch_over(frame, window_m, max_i64(side, 2));
    picture->globe = (Globe){round_m(globe), round_m(globe) / 2, -90, 90, true};
    globe->rgb = POOL_ARRAY(pool, uint8_t, 3 * frame_cells(&picture->frame));
    TRY(patch_read(globe->ground, xyz_extras(look) | PATCH_ICE, pool, picture));
    TRY(patch_generalise(frame->cell_m, pool, picture));
    paint_style(picture, look, globe->rgb);
    return OK;
}

/* Blends the four pixels round a place, and leaves `rgba` as it is off the picture. */
static void read_color(const MapRaster *picture, const uint8_t *rgb, Vec3 place_m, uint8_t *rgba) {
    const Vec2 spot = patch_spot(picture, place_m.x, place_m.y);
    const int64_t nearest = patch_pixel(picture, spot);
    if (nearest < 0 || spot.x < 0 || isnan(picture->height[nearest]))
        return;
    const double left = floor(spot.x - 0.5), top = floor(spot.y - 0.5);
    double factors[4], sums[3] = {0};
    bilinear_factors(spot.x - 0.5 - left, spot.y - 0.5 - top, factors);
    for (int k = 0; k < 4; k++) {
        const int64_t pixel =
            frame_nearest_cell(&picture->frame, (int64_t)left + k % 2, (int64_t)top + k / 2);
        for (int c = 0; c < 3; c++)
            sums[c] += factors[k] * rgb[3 * (isnan(picture->height[pixel]) ? nearest : pixel) + c];
    }
    for (int c = 0; c < 4; c++)
        rgba[c] = c < 3 ? (uint8_t)(sums[c] + 0.5) : 255;
}

/* A globe view draws the plane's outermost row on to the pole. In the mean colour of the ground
 * there, that is a plain cap, and not a fan of streaks. */
static void cap_pole(const XyzGlobe *globe, bool is_north, uint8_t *rgba) {
    const Frame *frame = &globe->picture.frame;
    const int64_t rows = 1 + (int64_t)((90 - XYZ_TOP_DEG) / 180 * (double)frame->height);
    int64_t sums[3] = {0}, total = 0;
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t pixel = (is_north ? y : frame->height - 1 - y) * frame->width + x;
            for (int c = 0; c < 3; c++)
                sums[c] += (2 * y + 1) * globe->rgb[3 * pixel + c];
            total += 2 * y + 1;
        }
    for (int x = 0; x < XYZ_SIDE; x++)
        for (int c = 0; c < 3; c++)
            rgba[4 * x + c] = (uint8_t)(sums[c] / max_i64(total, 1));
}

/* Paints a patch of the chart that holds those of a tile's pixels which have detail. */
static Status lay_detail(const XyzGlobe *globe, XyzTile tile, Look look, Pool *pool,
                         uint8_t *rgba) {
    const Local local = local_of(mosaic_frame(globe->chart));
    const double *detail_m = globe->detail_m;
    Vec3 *places = POOL_ARRAY(pool, Vec3, XYZ_PIXELS);
    TRY(pool_status(pool));
    Extent box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

    for (int64_t y = 0; y < XYZ_SIDE; y++) {
        const Posts row = row_of(globe, tile, y);
        for (int64_t x = 0; x < XYZ_SIDE; x++) {
            Vec3 *at = &places[y * XYZ_SIDE + x];
            *at = local_from_map(&local, place_in(&row, x));
            at->z = at->x >= detail_m[0] && at->x < detail_m[0] + detail_m[2] &&
                    at->y >= detail_m[1] && at->y < detail_m[1] + detail_m[3];
            if (at->z == 0)
                continue;
            box = (Extent){fmin(box.west, at->x), fmin(box.south, at->y), fmax(box.east, at->x),
                           fmax(box.north, at->y)};
        }
    }
    if (!(box.west <= box.east))
        return OK;
    /* One lattice serves every tile of a zoom, so that they meet. */
    const Vec3 middle_m = local_to_map(
        &local, (Vec3){detail_m[0] + detail_m[2] / 2, detail_m[1] + detail_m[3] / 2, 0});
    const double step_m =
        xyz_globe_pixel_m(globe, tile.zoom) *
        cos_deg(fmin(fabs(map_to_degrees(local.round_m, middle_m).y), XYZ_TOP_DEG));
    const double west = floor(box.west / step_m) - 2, north = ceil(box.north / step_m) + 2;
    MapRaster patch = {.frame =
                           frame_of_world((int64_t)(box.east / step_m - west) + 3,
                                          (int64_t)(north - box.south / step_m) + 3, step_m, false),
                       .west_m = west * step_m,
                       .north_m = north * step_m,
                       .row_m = step_m};
    uint8_t *rgb = POOL_ARRAY(pool, uint8_t, 3 * frame_cells(&patch.frame));
    TRY(patch_read(globe->chart, xyz_extras(look), pool, &patch));
    paint_style(&patch, look, rgb);
    for (int64_t i = 0; i < XYZ_PIXELS; i++)
        if (places[i].z != 0)
            read_color(&patch, rgb, places[i], rgba + 4 * i);
    return OK;
}

Status xyz_globe_colors(const XyzGlobe *globe, XyzTile tile, Look look, uint8_t *rgba) {
    const MapRaster *picture = &globe->picture;
    memset(rgba, 0, 4 * XYZ_PIXELS);
    for (int64_t y = 0; y < XYZ_SIDE; y++) {
        const Posts row = row_of(globe, tile, y);
        for (int64_t x = 0; x < XYZ_SIDE; x++) {
            Vec3 at = place_in(&row, x);
            at.x = picture->west_m + seam_wrap(at.x - picture->west_m, round_m(globe));
            read_color(picture, globe->rgb, at, rgba + 4 * (y * XYZ_SIDE + x));
        }
    }
    const bool is_whole = picture->frame.wrap && picture->frame.width == 2 * picture->frame.height;
    if (is_whole && tile.y == 0)
        cap_pole(globe, true, rgba);
    if (is_whole && tile.y + 1 == (int64_t)1 << tile.zoom)
        cap_pole(globe, false, rgba + 4 * (XYZ_PIXELS - XYZ_SIDE));
    Pool pool = {0};
    const Status status =
        is_of_chart(globe, tile) ? lay_detail(globe, tile, look, &pool, rgba) : OK;
    pool_free(&pool);
    return status;
}
