#include "web/pyramids.h"

#include "base/parallel.h"
#include "cli/export/bundle.h"
#include "cli/json.h"

int64_t web_count(const Pyramid *pyramid) {
    const double *window_m = pyramid->window_m;
    for (int axis = 0; axis < 2; axis++)
        if (window_m[axis] < -XYZ_REACH_M || window_m[axis] + window_m[axis + 2] > XYZ_REACH_M)
            die("a web map reaches %.0f km from the world's corner; give a --window-m within that",
                XYZ_REACH_M / 1000);
    int64_t count = 0;
    for (int64_t zoom = pyramid->min_zoom; zoom <= pyramid->max_zoom; zoom++)
        if ((count += xyz_count(window_m, zoom)) > WEB_MAX_TILES)
            die("zoom %lld takes it past %d tiles; give --max-zoom %lld, or a smaller --window-m",
                (long long)zoom, WEB_MAX_TILES, (long long)zoom - 1);
    return count;
}

static XyzTile tile_at(const Pyramid *pyramid, int64_t index) {
    int64_t zoom = pyramid->min_zoom;
    for (; index >= xyz_count(pyramid->window_m, zoom); zoom++)
        index -= xyz_count(pyramid->window_m, zoom);
    return xyz_tile(pyramid->window_m, zoom, index);
}

static void put_tile(Mosaic *ground, const double window_m[4], XyzTile tile, Look look,
                     double range_m[2]) {
    Pool pool = {0};
    Picture picture = {.width = XYZ_SIDE, .height = XYZ_SIDE, .channels = 3, .bits = 8};
    picture.pixels = POOL_ARRAY(&pool, uint8_t, 4 * XYZ_PIXELS);
    check(pool_status(&pool));
    check(xyz_terrarium(ground, window_m, tile, picture.pixels, range_m));
    bundle_put_picture(xyz_name("terrarium", tile).text, &picture);
    check(xyz_colors(ground, window_m, tile, look, picture.pixels));
    picture.channels = 4;
    bundle_put_picture(xyz_name("color", tile).text, &picture);
    pool_free(&pool);
}

void web_put_tiles(Mosaic *ground, const Pyramid *pyramid, Look look, double range_m[2]) {
    const int64_t count = web_count(pyramid);
    double low_m = INFINITY, high_m = -INFINITY;
    PARALLEL_JOBS_WITH(count * XYZ_PIXELS, reduction(min : low_m) reduction(max : high_m))
    for (int64_t i = 0; i < count; i++) {
        double seen_m[2] = {low_m, high_m};
        put_tile(ground, pyramid->window_m, tile_at(pyramid, i), look, seen_m);
        low_m = seen_m[0];
        high_m = seen_m[1];
        if (omp_get_thread_num() == 0)
            show_progress((double)i / (double)count);
    }
    show_progress(1);
    range_m[0] = low_m;
    range_m[1] = high_m;
}

static void check_heights(Mosaic *source, XyzTile tile, const Picture *picture, Pool *pool) {
    float *wanted = POOL_ARRAY(pool, float, XYZ_PIXELS);
    check(pool_status(pool));
    check(mosaic_values(source, "height", xyz_posts(tile), wanted));
    for (int64_t i = 0; i < XYZ_PIXELS; i++) {
        const uint8_t *rgb = picture->pixels + 4 * i;
        const double height_m =
            (rgb[0] << 16 | rgb[1] << 8 | rgb[2]) * TERRARIUM_STEP_M - TERRARIUM_OFFSET_M;
        if (fabs(height_m - (isnan(wanted[i]) ? 0 : wanted[i])) > TERRARIUM_STEP_M / 2 + 1e-9) {
            scene_fault("%s: column %d, row %d is at %.7g m, and the source at %.7g m",
                        xyz_name("terrarium", tile).text, (int)(i % XYZ_SIDE), (int)(i / XYZ_SIDE),
                        height_m, wanted[i]);
            return;
        }
    }
}

int web_check(const char *folder, const char *source_path) {
    const char *path = tool_format("%s/" SCENE_MANIFEST, folder),
               *answer = scene_ask_file("web", path);
    char *words = tool_format("%s %s", json_lines(answer, "ground"), json_lines(answer, "zooms"));
    double n[7];
    need_reals(&words, COUNT_OF(n), n, path);
    if (n[5] < 0 || n[5] > n[6] || n[6] > XYZ_MAX_ZOOM || n[3] <= 0 || n[4] <= 0)
        die("%s: its zooms or its window make no sense; export it again", path);
    const Pyramid pyramid = {{n[1], n[2], n[3], n[4]}, (int64_t)n[5], (int64_t)n[6]};
    const int64_t count = web_count(&pyramid);
    Mosaic *source = scene_open_ground(source_path, n[0]);
    PARALLEL_JOBS(count * XYZ_PIXELS)
    for (int64_t i = 0; i < count; i++) {
        const XyzTile tile = tile_at(&pyramid, i);
        Pool pool = {0};
        Picture picture;
        if (scene_read_picture(folder, xyz_name("terrarium", tile).text, XYZ_SIDE, XYZ_SIDE, &pool,
                               &picture) &&
            source)
            check_heights(source, tile, &picture, &pool);
        scene_read_picture(folder, xyz_name("color", tile).text, XYZ_SIDE, XYZ_SIDE, &pool,
                           &picture);
        pool_free(&pool);
    }
    return scene_verdict(folder,
                         tool_format("%lld tiles of each set are whole%s", (long long)count,
                                     source ? ", and within half a step of the source" : ""),
                         source);
}
