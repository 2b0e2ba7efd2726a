#include "web/pyramids.h"

#include "base/parallel.h"
#include "cli/export/bundle.h"
#include "cli/json.h"
#include "web/maplibre.h"

static int compare_tiles(const void *a, const void *b) {
    const XyzTile *p = a, *q = b;
    const int64_t order = p->zoom != q->zoom ? p->zoom - q->zoom
                          : p->y != q->y     ? p->y - q->y
                                             : p->x - q->x;
    return (order > 0) - (order < 0);
}

static void add_tiles(List *tiles, const XyzArea *area, int64_t zoom) {
    const int64_t count = xyz_count(area, zoom);
    if (tiles->count + count > WEB_MAX_TILES)
        die("zoom %lld takes it past %d tiles; give --max-zoom %lld, or a smaller --window-m",
            (long long)zoom, WEB_MAX_TILES, (long long)zoom - 1);
    for (int64_t i = 0; i < count; i++)
        LIST_PUSH(tiles, XyzTile, xyz_tile(area, zoom, i));
    check(list_status(tiles));
}

/* Insets that lie side by side touch some of the same tiles. */
static void drop_repeats(List *tiles) {
    list_sort(tiles, sizeof(XyzTile), compare_tiles);
    XyzTile *items = tiles->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < tiles->count; i++)
        if (!kept || compare_tiles(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
    tiles->count = kept;
}

void web_list_tiles(Pyramid *pyramid) {
    if (!xyz_fits(&pyramid->area))
        die("a web map is at most %.0f km each way; give a --window-m within that",
            floor(2 * XYZ_REACH_M / 1000));
    for (int64_t zoom = pyramid->min_zoom; zoom <= pyramid->max_zoom; zoom++)
        add_tiles(&pyramid->tiles, &pyramid->area, zoom);
    for (int64_t zoom = pyramid->max_zoom + 1; zoom <= pyramid->inset_zoom; zoom++) {
        for (int64_t i = 0; i < pyramid->insets.count; i++)
            add_tiles(&pyramid->tiles, (const XyzArea *)pyramid->insets.items + i, zoom);
        drop_repeats(&pyramid->tiles);
    }
}

static XyzTile tile_at(const Pyramid *pyramid, int64_t index) {
    return ((const XyzTile *)pyramid->tiles.items)[index];
}

static const float *heights_of(Mosaic *ground, const Pyramid *pyramid, XyzTile tile, Pool *pool) {
    float *height_m = POOL_ARRAY(pool, float, XYZ_PIXELS);
    check(pool_status(pool));
    check(pyramid->globe
              ? xyz_globe_heights(pyramid->globe, tile, height_m)
              : mosaic_values(ground, "height", xyz_posts(&pyramid->area, tile), height_m));
    return height_m;
}

static void put_tile(Mosaic *ground, const Pyramid *pyramid, XyzTile tile, Look look,
                     double range_m[2]) {
    const XyzArea *area = &pyramid->area;
    Pool pool = {0};
    Picture picture = {.width = XYZ_SIDE, .height = XYZ_SIDE, .channels = 3, .bits = 8};
    picture.pixels = POOL_ARRAY(&pool, uint8_t, 4 * XYZ_PIXELS);
    check(xyz_terrarium(heights_of(ground, pyramid, tile, &pool), area, tile, picture.pixels,
                        range_m));
    bundle_put_picture(xyz_name("terrarium", tile).text, &picture);
    check(pyramid->globe ? xyz_globe_colors(pyramid->globe, tile, look, picture.pixels)
                         : xyz_colors(ground, area, tile, look, picture.pixels));
    picture.channels = 4;
    bundle_put_picture(xyz_name("color", tile).text, &picture);
    pool_free(&pool);
}

static void put_some(Mosaic *ground, const Pyramid *pyramid, Span some, Look look,
                     double range_m[2]) {
    double low_m = range_m[0], high_m = range_m[1];
    PARALLEL_JOBS_WITH((some.end - some.first) * XYZ_PIXELS, reduction(min
                                                                       : low_m) reduction(max
                                                                                          : high_m))
    for (int64_t i = some.first; i < some.end; i++) {
        double seen_m[2] = {low_m, high_m};
        put_tile(ground, pyramid, tile_at(pyramid, i), look, seen_m);
        low_m = seen_m[0];
        high_m = seen_m[1];
        if (omp_get_thread_num() == 0)
            show_progress((double)i / (double)pyramid->tiles.count);
    }
    range_m[0] = low_m;
    range_m[1] = high_m;
}

/* A globe's go a zoom at a time, and its inset with the last of them. */
void web_put_tiles(Mosaic *ground, const Pyramid *pyramid, Look look, double range_m[2]) {
    range_m[0] = INFINITY;
    range_m[1] = -INFINITY;
    for (Span some = {0, 0}; some.end < pyramid->tiles.count; some.first = some.end) {
        const int64_t zoom = tile_at(pyramid, some.first).zoom;
        some.end = pyramid->globe && zoom < pyramid->max_zoom
                       ? some.first + xyz_count(&pyramid->area, zoom)
                       : pyramid->tiles.count;
        Pool pool = {0};
        if (pyramid->globe)
            check(xyz_globe_paint(pyramid->globe, zoom, look, &pool));
        put_some(ground, pyramid, some, look, range_m);
        pool_free(&pool);
    }
    show_progress(1);
}

static void check_heights(const float *wanted, XyzTile tile, const Picture *picture) {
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

/* `answer` is what manifests.jq makes of the manifest at `path`. Gives the source's cell. */
static double read_pyramid(const char *answer, const char *path, Pyramid *pyramid) {
    char *words = tool_format("%s %s %s", json_lines(answer, "ground"), json_lines(answer, "zooms"),
                              json_lines(answer, "inset_zoom"));
    double n[10];
    need_reals(&words, COUNT_OF(n), n, path);
    if (n[5] < 0 || n[5] > n[6] || n[6] > n[9] || n[9] > XYZ_MAX_ZOOM || n[3] <= 0 || n[4] <= 0)
        die("%s: its zooms or its window make no sense; export it again", path);
    *pyramid = (Pyramid){{{n[1], n[2], n[3], n[4]}, {n[7], n[8]}},
                         (int64_t)n[5],
                         (int64_t)n[6],
                         .inset_zoom = (int64_t)n[9]};
    for (char *rest = tool_format("%s", json_lines(answer, "inset")); *rest;) {
        XyzArea inset = pyramid->area;
        words = next_field(&rest, '\n');
        need_reals(&words, 4, inset.window_m, path);
        if (inset.window_m[2] <= 0 || inset.window_m[3] <= 0 || !xyz_fits(&inset))
            die("%s: an inset's window makes no sense; export it again", path);
        LIST_PUSH(&pyramid->insets, XyzArea, inset);
    }
    web_list_tiles(pyramid);
    return n[0];
}

/* Gives whether the page has a MapLibre to load. */
static bool check_page(const char *folder, bool loads_own) {
    scene_read(folder, "index.html", tool_array(1, sizeof(Text)));
    scene_read(folder, "map.js", tool_array(1, sizeof(Text)));
    return !loads_own || maplibre_check(folder);
}

/* An inset was made from the chart in the build's folder. */
static XyzGlobe *globe_of_source(Mosaic *source, const char *path, const Pyramid *pyramid) {
    XyzGlobe *globe = tool_array(1, sizeof *globe);
    *globe = (XyzGlobe){.ground = source, .max_zoom = pyramid->max_zoom};
    if (!mosaic_frame(source)->sphere)
        die("the map is of a sphere, and %s is not that sphere", path);
    if (pyramid->insets.count)
        check(mosaic_open(path, &globe->chart));
    return globe;
}

int web_check(const char *folder, const char *source_path) {
    static Pyramid pyramid;
    const char *path = tool_format("%s/" SCENE_MANIFEST, folder),
               *answer = scene_ask_file("web", path);
    Mosaic *source = scene_open_ground(source_path, read_pyramid(answer, path, &pyramid));
    if (source && *json_lines(answer, "globe"))
        pyramid.globe = globe_of_source(source, source_path, &pyramid);
    for (char *rest = tool_format("%s", json_lines(answer, "features")); *rest;)
        scene_read(folder, next_field(&rest, '\n'), tool_array(1, sizeof(Text)));
    const int64_t count = pyramid.tiles.count;
    PARALLEL_JOBS(count * XYZ_PIXELS)
    for (int64_t i = 0; i < count; i++) {
        const XyzTile tile = tile_at(&pyramid, i);
        Pool pool = {0};
        Picture picture;
        if (scene_read_picture(folder, xyz_name("terrarium", tile).text, XYZ_SIDE, XYZ_SIDE, &pool,
                               &picture) &&
            source)
            check_heights(heights_of(source, &pyramid, tile, &pool), tile, &picture);
        scene_read_picture(folder, xyz_name("color", tile).text, XYZ_SIDE, XYZ_SIDE, &pool,
                           &picture);
        pool_free(&pool);
    }
    const bool is_flat = !check_page(folder, *json_lines(answer, "maplibre"));
    return scene_verdict(
        folder,
        tool_format("%lld tiles of each set are whole%s%s", (long long)count,
                    source ? ", and within half a step of the source" : "",
                    is_flat ? "; the page has no MapLibre, so it shows them flat" : ""),
        source);
}
