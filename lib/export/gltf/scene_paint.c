#include "export/gltf/scene_paint.h"

#include "base/parallel.h"
#include "draw/map/styles.h"
#include "formats/color.h"
#include "formats/picture.h"

enum { BAND_ROWS = 32, SHALLOW_BED = 0x8f8a68, DEEP_BED = 0x14485f, DEEP_M = 8 };

typedef struct {
    Mosaic *mosaic;
    const SceneGround *scene;
    double land_top_m;
    Picture shape;
    int count; /* of pictures */
    int64_t band_count;
    PictureBand *bands; /* a picture's after another's */
    bool *is_blank;     /* for each of those */
} Bake;

/* Compresses one band of each picture. `centres` are those of its pixels. */
typedef Status BakeBand(const Bake *bake, int64_t band, Posts centres, Pool *pool);

static void compress(const Bake *bake, int picture, int64_t band, int64_t rows,
                     const uint8_t *pixels) {
    const int64_t index = picture * bake->band_count + band;
    bake->is_blank[index] = !pixels;
    picture_compress_band(&bake->shape, pixels, band * BAND_ROWS, rows, &bake->bands[index]);
}

static Status bake_all(Bake bake, BakeBand *bake_band, int channels, Text *pngs) {
    const Posts posts = bake.scene->posts;
    bake.shape = (Picture){posts.width, posts.height, channels, .bits = 8};
    bake.band_count = ceil_div(bake.shape.height, BAND_ROWS);
    Pool pool = {0};
    bake.bands = POOL_ARRAY(&pool, PictureBand, bake.count * bake.band_count);
    bake.is_blank = POOL_ARRAY(&pool, bool, bake.count *bake.band_count);
    Status status = pool_status(&pool);
    const int64_t band_count = status.failed ? 0 : bake.band_count;
    PARALLEL_JOBS(posts.width * posts.height)
    for (int64_t band = 0; band < band_count; band++) {
        Posts centres = posts;
        centres.row += band * BAND_ROWS;
        centres.height = min_i64(BAND_ROWS, posts.height - band * BAND_ROWS);
        Pool scratch = {0};
        const Status baked = bake_band(&bake, band, centres, &scratch);
        pool_free(&scratch);
        if (baked.failed) {
#pragma omp critical(scene_paint_failure)
            status = baked;
        }
    }
    for (int i = 0; i < bake.count && !status.failed; i++)
        if (memchr(bake.is_blank + i * band_count, false, (size_t)band_count))
            status =
                picture_assemble(&bake.shape, bake.bands + i * band_count, band_count, &pngs[i]);
    for (int64_t i = 0; i < bake.count * band_count; i++)
        list_free(&bake.bands[i].bytes);
    pool_free(&pool);
    return status;
}

static void paint_plainly(const Bake *bake, int64_t x, int64_t y, uint8_t *rgb) {
    const SceneGround *scene = bake->scene;
    const int64_t post = y * scene->ground.stride + x;
    const float height_m = scene->ground.height[post];
    float normal[3];
    scene_normal(scene, x, y, normal);
    plain_ground(max_f(height_m, 0) / (float)bake->land_top_m,
                 sqrtf(normal[0] * normal[0] + normal[2] * normal[2]) / normal[1], rgb);
    const float depth_m = scene->water.height[post] - height_m;
    if (depth_m > 0)
        color_write(color_mix(color_hex(SHALLOW_BED), color_hex(DEEP_BED), depth_m / DEEP_M), rgb);
}

/* A pixel that spans several cells takes the mean of its quarters. */
static Status color_band(const Bake *bake, int64_t band, Posts centres, Pool *pool) {
    const int64_t count = centres.width * centres.height;
    const int samples = bake->scene->is_coarsened ? 4 : 1;
    uint8_t *rgb = pool_take(pool, samples * count, 3);
    TRY(pool_status(pool));
    const bool has_color = mosaic_layer(bake->mosaic, "color");
    const bool is_plain = !has_color || mosaic_is_partial(bake->mosaic, "color");
    for (int64_t i = 0; i < (has_color ? samples : 1) * count && is_plain; i++)
        paint_plainly(bake, i % centres.width, band * BAND_ROWS + i % count / centres.width,
                      rgb + 3 * i);
    for (int i = 0; i < samples && has_color; i++) {
        const double aside_m = samples > 1 ? centres.step_m / 4 : 0;
        Posts moved = centres;
        moved.east_m += i & 1 ? aside_m : -aside_m;
        moved.north_m += i & 2 ? aside_m : -aside_m;
        TRY(mosaic_colors_over(bake->mosaic, "color", moved, rgb + 3 * count * i));
    }
    for (int64_t i = 0; i < 3 * count && has_color && samples > 1; i++)
        rgb[i] =
            (uint8_t)((rgb[i] + rgb[i + 3 * count] + rgb[i + 6 * count] + rgb[i + 9 * count] + 2) /
                      4);
    compress(bake, 0, band, centres.height, rgb);
    return OK;
}

static Status weight_band(const Bake *bake, int64_t band, Posts centres, Pool *pool) {
    const int64_t count = centres.width * centres.height;
    Mix *mixes = POOL_ARRAY(pool, Mix, count);
    uint8_t *weights = pool_take(pool, count, (size_t)bake->count);
    TRY(pool_status(pool));
    TRY(mosaic_materials(bake->mosaic, centres, mixes));
    bool is_used[UINT8_MAX + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            if (mixes[i].weight[slot] && mixes[i].material[slot] < bake->count) {
                weights[mixes[i].material[slot] * count + i] = mixes[i].weight[slot];
                is_used[mixes[i].material[slot]] = true;
            }
    for (int i = 0; i < bake->count; i++)
        compress(bake, i, band, centres.height, is_used[i] ? weights + i * count : NULL);
    return OK;
}

Status scene_texture(Mosaic *mosaic, const SceneGround *scene, double land_top_m, Text *png) {
    return bake_all((Bake){mosaic, scene, land_top_m, .count = 1}, color_band, 3, png);
}

Status scene_weights(Mosaic *mosaic, const SceneGround *scene, int count, Text *pngs) {
    return bake_all((Bake){mosaic, scene, .count = count}, weight_band, 1, pngs);
}
