#include "draw/map/raster.h"

#include "base/parallel.h"
#include "draw/relief/clay.h"
#include "tile/materials/aerial.h"
#include "world/climate/biome.h"

enum { BAND_ROWS = 32, MOST_TAPS = 3 };
#define WET_FROM_M 0.02F

/* Some rows of a patch, with `taps` samples each way in a pixel. */
typedef struct {
    Mosaic *ground;
    MapRaster *patch;
    const char *layer; /* of the classes or the values */
    int64_t first, pixels, taps;
    Posts posts;
    float *values;
    uint8_t *labels, *bytes;
} Band;

MapRaster patch_over(const Frame *world, const double window_m[4], int64_t side) {
    const double step_m = fmax(window_m[2], window_m[3]) / (double)side;
    const int64_t width = max_i64((int64_t)(window_m[2] / step_m + 0.5), 1);
    const int64_t height = max_i64((int64_t)(window_m[3] / step_m + 0.5), 1);
    const double turn_m = frame_world_width_m(world);
    const bool wrap = frame_wraps(world) && fabs(window_m[2] - turn_m) < step_m / 100;
    return (MapRaster){.frame = frame_of_world(width, height, window_m[2] / (double)width, wrap),
                       .west_m = window_m[0],
                       .north_m = window_m[1] + window_m[3],
                       .row_m = window_m[3] / (double)height};
}

/* Takes the mean of each pixel's samples in `bytes`. */
static void shrink_bytes(const Band *band, int64_t channels, uint8_t *out) {
    const int64_t width = band->patch->frame.width, taps = band->taps;
    out += channels * band->first;
    for (int64_t y = 0; y < band->pixels / width; y++)
        for (int64_t x = 0; x < width; x++)
            for (int64_t c = 0; c < channels; c++) {
                uint32_t sum = 0;
                for (int64_t row = y * taps; row < (y + 1) * taps; row++)
                    for (int64_t column = x * taps; column < (x + 1) * taps; column++)
                        sum += band->bytes[channels * (row * band->posts.width + column) + c];
                *out++ = (uint8_t)((float)sum / (float)(taps * taps) + 0.5F);
            }
}

static void shrink_values(const Band *band, float *out) {
    const int64_t width = band->patch->frame.width, taps = band->taps;
    for (int64_t y = 0; y < band->pixels / width; y++)
        for (int64_t x = 0; x < width; x++) {
            float sum = 0;
            for (int64_t row = y * taps; row < (y + 1) * taps; row++)
                for (int64_t column = x * taps; column < (x + 1) * taps; column++)
                    sum += band->values[row * band->posts.width + column];
            out[band->first + y * width + x] = sum / (float)(taps * taps);
        }
}

/* The four cells round a sample. */
static Posts corners_of(const Band *band, int64_t x, int64_t y) {
    const Posts *posts = &band->posts;
    const double cell_m = mosaic_frame(band->ground)->cell_m;
    return (Posts){.east_m = posts->east_m + (double)x * posts->step_m - cell_m / 2,
                   .north_m = posts->north_m - (double)y * posts->step_m + cell_m / 2,
                   .step_m = cell_m,
                   .width = 2,
                   .height = 2};
}

/* The shore is where the heights pass through 0, but ground below that with no sea cell at any of
 * its corners is a dry basin or a lake. */
static Status find_sea(const Band *band) {
    const Posts posts = band->posts;
    const bool has_land = mosaic_layer(band->ground, "land");
    if (has_land)
        TRY(mosaic_labels(band->ground, "land", posts, band->labels));
    for (int64_t i = 0; i < posts.width * posts.height; i++) {
        bool is_sea = band->values[i] <= 0;
        if (is_sea && has_land && band->labels[i]) {
            uint8_t land[4];
            TRY(mosaic_labels(band->ground, "land",
                              corners_of(band, i % posts.width, i / posts.width), land));
            is_sea = !(land[0] && land[1] && land[2] && land[3]);
        }
        band->bytes[i] = is_sea ? 255 : 0;
    }
    shrink_bytes(band, 1, band->patch->sea);
    return OK;
}

/* A coarse grid says how much of each cell is wet. In tiles the rivers have their own width. */
static Status find_wet(const Band *band) {
    const Posts posts = band->posts;
    const Frame first = mosaic_tile_frame(band->ground, 0), *frame = mosaic_frame(band->ground);
    const bool has_cover = mosaic_layer(band->ground, "water_cover");
    const bool is_coarse = has_cover && frame_cells(&first) == frame_cells(frame);
    if (!is_coarse && !mosaic_layer(band->ground, "water"))
        return OK;
    if (has_cover) {
        TRY(mosaic_values(band->ground, "water_cover", posts, band->values));
        for (int64_t i = 0; i < posts.width * posts.height; i++)
            band->labels[i] = (uint8_t)(band->values[i] > 0 ? min_f(band->values[i], 255) : 0);
    }
    if (!is_coarse)
        TRY(mosaic_values(band->ground, "water", posts, band->values));
    for (int64_t i = 0; i < posts.width * posts.height; i++) {
        const int64_t row = i / posts.width, column = i % posts.width;
        const bool is_wet = !band->bytes[i] && (is_coarse || band->values[i] > WET_FROM_M);
        const bool is_share =
            is_coarse ||
            (is_wet && has_cover &&
             mosaic_cell_m(band->ground, posts.east_m + (double)column * posts.step_m,
                           posts.north_m - (double)row * posts.step_m) > frame->cell_m);
        band->bytes[i] = !is_wet ? 0 : is_share ? band->labels[i] : 255;
    }
    shrink_bytes(band, 1, band->patch->wet);
    return OK;
}

bool label_is_blank(const ClassLabel *label) {
    return strcmp(label->name, "sea") == 0 || strcmp(label->name, "sea_ice") == 0 ||
           strcmp(label->name, "no_data") == 0;
}

/* Land that is nearest to a sea cell is a strip of shore, and takes the label of the land by it. */
static Status read_land_labels(const Band *band, const char *name) {
    const Layer *layer = mosaic_layer(band->ground, name);
    const int64_t width = band->patch->frame.width;
    bool is_blank[256] = {false};
    for (int i = 0; i < layer->label_count; i++)
        is_blank[i] = label_is_blank(&layer->labels[i]);
    TRY(mosaic_labels(band->ground, name, band->posts, band->labels));
    for (int64_t y = 0; y < band->posts.height; y++)
        for (int64_t x = 0; x < band->posts.width; x++) {
            uint8_t *label = &band->labels[y * band->posts.width + x], corners[4];
            if (!is_blank[*label] ||
                band->patch->sea[band->first + y / band->taps * width + x / band->taps] == 255)
                continue;
            TRY(mosaic_labels(band->ground, name, corners_of(band, x, y), corners));
            for (int i = 0; i < COUNT_OF(corners) && is_blank[*label]; i++)
                *label = corners[i];
        }
    return OK;
}

static Status read_classes(const Band *band) {
    const Layer *layer = mosaic_layer(band->ground, band->layer);
    uint32_t colors[256];
    for (int i = 0; i < COUNT_OF(colors); i++)
        colors[i] = i >= layer->label_count             ? 0x808080
                    : label_is_blank(&layer->labels[i]) ? BIOME_LABELS[BIOME_DESERT].rgb
                                                        : layer->labels[i].rgb;
    TRY(read_land_labels(band, band->layer));
    for (int64_t i = 0; i < band->posts.width * band->posts.height; i++)
        for (int c = 0; c < 3; c++)
            band->bytes[3 * i + c] = (uint8_t)(colors[band->labels[i]] >> (16 - 8 * c));
    shrink_bytes(band, 3, band->patch->classes);
    return OK;
}

/* The biomes are in `labels`. */
static void find_ice(const Band *band) {
    const int64_t count = band->posts.width * band->posts.height;
    if (!memchr(band->labels, BIOME_ICE, (size_t)count))
        return;
    for (int64_t i = 0; i < count; i++)
        band->bytes[i] = band->labels[i] == BIOME_ICE ? 255 : 0;
    shrink_bytes(band, 1, band->patch->ice);
}

static uint8_t woods_of(const char *label) {
    if (strcmp(label, "rainforest") == 0 || strcmp(label, "seasonal_forest") == 0)
        return WOODS_PALM;
    return strstr(label, "taiga") ? WOODS_CONIFER : strstr(label, "forest") ? WOODS_BROADLEAF : 0;
}

/* The layer is in `labels`. */
static void find_woods(const Band *band, const Layer *layer, bool are_marked) {
    uint8_t kinds[256] = {0};
    for (int i = 0; i < layer->label_count; i++) {
        kinds[i] = woods_of(layer->labels[i].name);
        kinds[i] = kinds[i] && are_marked ? WOODS_MARKED : kinds[i];
    }
    const int64_t width = band->patch->frame.width;
    for (int64_t y = 0; y < band->pixels / width; y++)
        for (int64_t x = 0; x < width; x++) {
            const uint8_t kind = kinds[band->labels[band->taps * (y * band->posts.width + x)]];
            uint8_t *woods = &band->patch->woods[band->first + y * width + x];
            *woods = kind ? kind : *woods;
        }
}

static Status read_cover(const Band *band) {
    const MapRaster *patch = band->patch;
    const Layer *biomes = mosaic_layer(band->ground, "biome"),
                *marks = mosaic_layer(band->ground, "mark_kind");
    if (patch->classes)
        TRY(read_classes(band));
    else if (biomes && (patch->ice || patch->woods))
        TRY(read_land_labels(band, "biome"));
    if (patch->ice)
        find_ice(band);
    if (patch->woods && biomes)
        find_woods(band, biomes, false);
    if (patch->woods && marks) {
        TRY(mosaic_labels(band->ground, "mark_kind", band->posts, band->labels));
        find_woods(band, marks, true);
    }
    return OK;
}

static Status read_colors(const Band *band) {
    const MapRaster *patch = band->patch;
    for (int64_t y = 0; y < band->posts.height; y++)
        for (int64_t x = 0; x < band->posts.width; x++) {
            const int64_t pixel =
                band->first + y / band->taps * patch->frame.width + x / band->taps;
            paint_clay(patch->sea[pixel] + patch->wet[pixel] > 127,
                       band->bytes + 3 * (y * band->posts.width + x));
        }
    TRY(mosaic_colors_over(band->ground, "color", band->posts, band->bytes));
    shrink_bytes(band, 3, patch->ground);
    return OK;
}

static Status read_layers(const Band *band) {
    MapRaster *patch = band->patch;
    TRY(mosaic_values(band->ground, "height", band->posts, band->values));
    shrink_values(band, patch->height);
    TRY(find_sea(band));
    TRY(find_wet(band));
    TRY(read_cover(band));
    return patch->ground ? read_colors(band) : OK;
}

static Status read_values(const Band *band) {
    TRY(mosaic_values(band->ground, band->layer, band->posts, band->values));
    shrink_values(band, band->patch->values);
    return OK;
}

typedef struct {
    Status (*read)(const Band *band);
    const char *layer;
    int64_t least_taps;
} Reading;

static Status read_band(Mosaic *ground, MapRaster *patch, Reading reading, int64_t top) {
    const Frame *frame = &patch->frame;
    const double cells = frame->cell_m / mosaic_frame(ground)->cell_m;
    const int64_t taps = clamp_i64((int64_t)(cells + 0.5), reading.least_taps, MOST_TAPS);
    const int64_t rows = min_i64(BAND_ROWS, frame->height - top);
    const double step_m = frame->cell_m / (double)taps;
    const double middle_m = patch->north_m - ((double)top + (double)rows / 2) * patch->row_m;
    const int64_t count = frame->width * rows * taps * taps;
    Pool pool = {0};
    const Band band = {.ground = ground,
                       .patch = patch,
                       .layer = reading.layer,
                       .first = top * frame->width,
                       .pixels = rows * frame->width,
                       .taps = taps,
                       .posts = {.east_m = patch->west_m + step_m / 2,
                                 .north_m = middle_m + (double)(rows * taps - 1) * step_m / 2,
                                 .step_m = step_m,
                                 .width = frame->width * taps,
                                 .height = rows * taps},
                       .values = POOL_ARRAY(&pool, float, count),
                       .labels = POOL_ARRAY(&pool, uint8_t, count),
                       .bytes = POOL_ARRAY(&pool, uint8_t, 3 * count)};
    Status status = pool_status(&pool);
    if (!status.failed)
        status = reading.read(&band);
    pool_free(&pool);
    return status;
}

static Status read_bands(Mosaic *ground, MapRaster *patch, Reading reading, const Pool *pool) {
    Status status = pool_status(pool);
    TRY(status);
    PARALLEL_JOBS(frame_cells(&patch->frame))
    for (int64_t top = 0; top < patch->frame.height; top += BAND_ROWS) {
        const Status read = read_band(ground, patch, reading, top);
        if (read.failed) {
#pragma omp critical(patch_failure)
            status = read;
        }
    }
    return status;
}

static Status read_washes(Mosaic *ground, Pool *pool, MapRaster *patch) {
    const Frame *frame = &patch->frame;
    const double height_m = (double)frame->height * patch->row_m;
    const double window_m[4] = {patch->west_m, patch->north_m - height_m,
                                (double)frame->width * frame->cell_m, height_m};
    const Frame coarse = patch_over(mosaic_frame(ground), window_m, WASH_BLOCKS).frame;
    const Posts posts = {patch->west_m + coarse.cell_m / 2, patch->north_m - coarse.cell_m / 2,
                         coarse.cell_m, .width = coarse.width, .height = coarse.height};
    uint8_t *biome = POOL_ARRAY(pool, uint8_t, frame_cells(&coarse));
    uint8_t *months =
        mosaic_layer(ground, "sea_ice") ? POOL_ARRAY(pool, uint8_t, frame_cells(&coarse)) : NULL;
    patch->washes = POOL_ARRAY(pool, uint8_t, 2 * frame_cells(frame));
    TRY(pool_status(pool));
    TRY(mosaic_labels(ground, "biome", posts, biome));
    if (months)
        TRY(mosaic_labels(ground, "sea_ice", posts, months));
    patch->pack_ice = 1 - (float)aerial_share_for(mosaic_frame(ground)->cell_m);
    Washes washes;
    TRY(washes_make(&coarse, biome, months, pool, &washes));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const Wash wash = wash_at(&washes, frame, x, y);
            uint8_t *bytes = patch->washes + 2 * (y * frame->width + x);
            bytes[0] = (uint8_t)(255 * clamp_f(wash.frozen, 0, 1) + 0.5F);
            bytes[1] = (uint8_t)(127 * clamp_f(wash.harsh, -1, 1) + 127.5F);
        }
    return OK;
}

Status patch_read(Mosaic *ground, unsigned extras, Pool *pool, MapRaster *patch) {
    const int64_t count = frame_cells(&patch->frame);
    patch->height = POOL_ARRAY(pool, float, count);
    patch->sea = POOL_ARRAY(pool, uint8_t, count);
    patch->wet = POOL_ARRAY(pool, uint8_t, count);
    if (extras & PATCH_WOODS)
        patch->woods = POOL_ARRAY(pool, uint8_t, count);
    if (extras & PATCH_GROUND && mosaic_layer(ground, "color"))
        patch->ground = POOL_ARRAY(pool, uint8_t, 3 * count);
    if (extras & PATCH_BIOME && mosaic_layer(ground, "biome"))
        patch->classes = POOL_ARRAY(pool, uint8_t, 3 * count);
    if (extras & PATCH_ICE && mosaic_layer(ground, "biome")) {
        patch->ice = POOL_ARRAY(pool, uint8_t, count);
        TRY(read_washes(ground, pool, patch));
    }
    const bool is_smooth = extras == PATCH_GROUND && patch->ground;
    return read_bands(ground, patch, (Reading){read_layers, "biome", is_smooth ? 1 : 2}, pool);
}

Status patch_read_classes(Mosaic *ground, const char *layer, Pool *pool, MapRaster *patch) {
    patch->classes = POOL_ARRAY(pool, uint8_t, 3 * frame_cells(&patch->frame));
    return read_bands(ground, patch, (Reading){read_classes, layer, 2}, pool);
}

Status patch_read_values(Mosaic *ground, const char *layer, Pool *pool, MapRaster *patch) {
    patch->values = POOL_ARRAY(pool, float, frame_cells(&patch->frame));
    return read_bands(ground, patch, (Reading){read_values, layer, 1}, pool);
}

void patch_trace(const MapRaster *patch, Vec2 place_m, List *spots) {
    const Vec2 spot = patch_spot(patch, place_m.x, place_m.y);
    if (patch->lens && spots->count &&
        fabs(spot.x - ((Vec2 *)spots->items)[spots->count - 1].x) > (double)patch->frame.width / 2)
        LIST_PUSH(spots, Vec2, (Vec2){NAN, NAN});
    LIST_PUSH(spots, Vec2, spot);
}
