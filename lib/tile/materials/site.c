#include "tile/materials/site.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "field/distance.h"

#define RIDGE_RADIUS_M 32.0 /* about the width of a gully */

static const char *const BUILT_IN[FIELDS_BUILT_IN] = {
    "height",         "land", "water",    "slope",       "sunward", "curvature", "ridge",
    "water_distance", "flow", "log_flow", "temperature", "warmth",  "rain",      "wetness",
    "sand",           "soil", "noise",    "patches",     "grain"};

/* Layers that rules may name though a grid lacks them. */
static const char *const USUAL[] = {"wear",  "deposit", "hardness", "exposure", "rocky",    "snow",
                                    "class", "rock",    "biome",    "mark",     "mark_kind"};

static const struct {
    double wavelength_m, gain;
    int octaves;
} NOISES[SITE_NOISES] = {{1800, 0.7, 3}, {230, 0.68, 4}, {16, 0.9, 2}};

static const Layer *numbers(const Grid *grid, const char *name) {
    const Layer *layer = grid_find(grid, name);
    return layer && layer->type != LAYER_RGB8 ? layer : NULL;
}

Status site_start(Site *site, const Grid *grid, SiteOptions options) {
    *site = (Site){.grid = grid, .options = options, .field_count = FIELDS_BUILT_IN};
    for (int i = 0; i < FIELDS_BUILT_IN; i++)
        site->fields[i] = (SiteField){BUILT_IN[i], numbers(grid, BUILT_IN[i]), 0, i <= FIELD_WATER};
    const Layer *height = site->fields[FIELD_HEIGHT].layer;
    if (!height)
        return FAIL("the ground has no layer \"height\"");
    if (!site->fields[FIELD_FLOW].layer)
        site->fields[FIELD_FLOW].layer = numbers(grid, "area");
    site->has_sediment = !site->fields[FIELD_SAND].layer && numbers(grid, "sediment");
    if (site->has_sediment)
        site->fields[FIELD_SAND].layer = numbers(grid, "sediment");
    site->water_cover = numbers(grid, "water_cover");
    site->summer_c =
        site->fields[FIELD_TEMPERATURE].layer ? numbers(grid, "temperature_summer") : NULL;
    site->height = height->data;
    if (height->type != LAYER_F32) {
        float *values = POOL_ARRAY(&site->pool, float, frame_cells(&grid->frame));
        TRY(pool_status(&site->pool));
        layer_read(height, 0, frame_cells(&grid->frame), values);
        site->height = values;
    }
    return OK;
}

static void keep_nearest(const char *name, const char *other, const char **nearest) {
    if (edit_distance(name, other) < edit_distance(name, *nearest))
        *nearest = other;
}

Status site_want(Site *site, const char *name, int *field) {
    const char *nearest = BUILT_IN[0];
    for (*field = 0; *field < site->field_count; ++*field) {
        if (strcmp(name, site->fields[*field].name) == 0) {
            site->fields[*field].wanted = true;
            return OK;
        }
        keep_nearest(name, site->fields[*field].name, &nearest);
    }
    const Layer *layer = numbers(site->grid, name);
    const char *known = layer ? layer->name : NULL;
    for (int i = 0; i < COUNT_OF(USUAL); i++) {
        known = strcmp(name, USUAL[i]) == 0 ? USUAL[i] : known;
        keep_nearest(name, USUAL[i], &nearest);
    }
    for (int i = 0; i < site->grid->layer_count; i++)
        if (site->grid->layers[i].type != LAYER_RGB8)
            keep_nearest(name, site->grid->layers[i].name, &nearest);
    if (!known)
        return FAIL("unknown layer \"%s\"; the nearest is \"%s\"", name, nearest);
    if (site->field_count == SITE_MAX_FIELDS)
        return FAIL("rules may name at most %d further layers", SITE_MAX_FIELDS - FIELDS_BUILT_IN);
    site->fields[site->field_count++] =
        (SiteField){known, layer, strcmp(name, "hardness") == 0 ? 128 : 0, true};
    return OK;
}

static Status measure_to_water(Site *site) {
    const Frame *frame = &site->grid->frame;
    const int64_t cells = frame_cells(frame);
    uint8_t *wet = POOL_ARRAY(&site->pool, uint8_t, cells);
    site->water_distance = POOL_ARRAY(&site->pool, float, cells);
    SitePiece *pieces = POOL_ARRAY(&site->pool, SitePiece, parallel_threads(cells));
    TRY(pool_status(&site->pool));
    PARALLEL_FOR(y, 0, frame->height, cells) {
        SitePiece *piece = &pieces[omp_get_thread_num()];
        for (piece->x = 0, piece->y = y; piece->x < frame->width; piece->x += SITE_PIECE) {
            piece->count = min_i64(SITE_PIECE, frame->width - piece->x);
            site_read_water(site, piece);
            for (int64_t i = 0; i < piece->count; i++)
                wet[y * frame->width + piece->x + i] = piece->values[FIELD_WATER][i] > 0;
        }
    }
    TRY(distance_to_mask(frame, wet, (float)site->options.reach, site->water_distance));
    pool_drop(&site->pool, wet);
    return OK;
}

Status site_prepare(Site *site) {
    const Frame *frame = &site->grid->frame;
    SiteField *fields = site->fields;
    const bool guesses_soil = fields[FIELD_SOIL].wanted && !fields[FIELD_SOIL].layer;
    fields[FIELD_RIDGE].wanted |= guesses_soil;
    fields[FIELD_WARMTH].wanted |= guesses_soil;
    fields[FIELD_FLOW].wanted |= fields[FIELD_LOG_FLOW].wanted;
    fields[FIELD_RAIN].wanted |= fields[FIELD_WETNESS].wanted;
    fields[FIELD_TEMPERATURE].wanted |= fields[FIELD_WETNESS].wanted || fields[FIELD_WARMTH].wanted;
    fields[FIELD_WATER_DISTANCE].wanted |= fields[FIELD_SAND].wanted && site->has_sediment;
    for (uint32_t i = 0; i < SITE_NOISES; i++) {
        const double cells = NOISES[i].wavelength_m / frame->cell_m;
        if (cells >= 2) /* a shorter wave would be lost in the cell's average */
            site->noises[i] = fractal_make(frame, cells, NOISES[i].octaves, NOISES[i].gain,
                                           hash_stream((uint64_t)site->options.seed, 0x5170 + i));
    }
    site->blur_radius =
        (int64_t)fmin(fmax(floor(RIDGE_RADIUS_M / frame->cell_m + 0.5), 3), SITE_MAX_BLUR);
    double bell[SITE_MAX_BLUR + 1], sum = 0;
    for (int64_t i = 0; i <= site->blur_radius; i++) {
        const double out = (double)i / (double)(site->blur_radius + 1);
        bell[i] = (1 - out * out) * (1 - out * out);
        sum += i ? 2 * bell[i] : bell[i];
    }
    for (int64_t i = 0; i <= site->blur_radius; i++)
        site->blur[i] = (float)(bell[i] / sum);
    return fields[FIELD_WATER_DISTANCE].wanted ? measure_to_water(site) : OK;
}
