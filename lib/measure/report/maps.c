/* The maps of the page, as inline PNGs. */

#include "base/parallel.h"
#include "draw/relief/hillshade.h"
#include "draw/relief/ramp.h"
#include "draw/relief/tint.h"
#include "field/shrink.h"
#include "formats/picture.h"
#include "grid/read.h"
#include "measure/report/page.h"

enum { RELIEF_SIDE = 1280, RELIEF_CELLS = 1 << 20, MAP_SIDE = 512, RAMP_STOPS = 20 };

/* Ground is shaded as if its top lay at least this share of the map's width up, since a continent
 * at its true scale is as flat as paper. */
#define LEAST_TOP_SHARE 0.015

static void add_base64(Text *html, const uint8_t *bytes, size_t count) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    for (size_t i = 0; i < count; i += 3) {
        const bool has_second = i + 1 < count, has_third = i + 2 < count;
        const int bits =
            bytes[i] << 16 | (has_second ? bytes[i + 1] << 8 : 0) | (has_third ? bytes[i + 2] : 0);
        const char group[4] = {letters[bits >> 18], letters[bits >> 12 & 63],
                               letters[has_second ? bits >> 6 & 63 : 64],
                               letters[has_third ? bits & 63 : 64]};
        text_add_bytes(html, group, sizeof group);
    }
}

static Status add_image(Text *html, const Picture *picture, const char *name) {
    Text png = {0};
    const Status status = picture_encode(picture, &png);
    text_add(html, "<img alt='%s' src='data:image/png;base64,", name);
    add_base64(html, png.items, (size_t)png.count);
    text_add(html, "'/>");
    list_free(&png);
    return status;
}

static void mean_color(const Frame *from, const uint8_t *rgb, const Picture *picture, int64_t x,
                       int64_t y) {
    int64_t sums[3] = {0}, count = 0;
    for (int64_t row = y * from->height / picture->height;
         row < (y + 1) * from->height / picture->height; row++)
        for (int64_t column = x * from->width / picture->width;
             column < (x + 1) * from->width / picture->width; column++, count++)
            for (int i = 0; i < 3; i++)
                sums[i] += rgb[3 * (row * from->width + column) + i];
    for (int i = 0; i < 3; i++)
        picture->pixels[3 * (y * picture->width + x) + i] =
            (uint8_t)((sums[i] + count / 2) / max_i64(count, 1));
}

/* NULL if there is no such layer, or no memory. */
static float *shrunk(const Shrinking *shrinking, const Layer *layer, Pool *pool) {
    float *values = layer ? POOL_ARRAY(pool, float, frame_cells(&shrinking->to)) : NULL;
    if (values)
        shrink_layer(shrinking, layer, values);
    return values;
}

static Status shade_ground(const PageMaps *atlas, const Frame *to, const Picture *picture,
                           Pool *pool) {
    const Grid *grid = atlas->grid;
    const Shrinking shrinking = {&grid->frame, *to, .rule = SHRINK_MEAN};
    const int64_t cells = frame_cells(to);
    const Layer mask = {.type = LAYER_U8, .data = (void *)atlas->land};
    const float *height = shrunk(&shrinking, grid_find(grid, "height"), pool),
                *depth = shrunk(&shrinking, grid_find(grid, "depth"), pool),
                *water = shrunk(&shrinking, grid_find(grid, "water"), pool),
                *land_share = shrunk(&shrinking, atlas->land ? &mask : NULL, pool),
                *covered = shrunk(&shrinking, grid_find(grid, "water_cover"), pool);
    uint8_t *land = POOL_ARRAY(pool, uint8_t, cells), *cover = POOL_ARRAY(pool, uint8_t, cells),
            *shade = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++) {
        land[i] = land_share && land_share[i] >= 0.5F;
        cover[i] = covered && covered[i] > 0 ? (uint8_t)min_f(covered[i] + 0.5F, UINT8_MAX) : 0;
    }
    const Relief relief = {.frame = to,
                           .height = height,
                           .land = land_share ? land : NULL,
                           .depth = depth,
                           .water = water,
                           .cover = covered ? cover : NULL,
                           .shade = shade,
                           .altitude_deg = 45};
    double top_m;
    TRY(tint_ceiling(&relief, &top_m));
    const double width_m = (double)max_i64(to->width, to->height) * to->cell_m;
    hillshade(to, height,
              (Light){.azimuth_deg = 315,
                      .altitude_deg = relief.altitude_deg,
                      .exaggeration = fmax(LEAST_TOP_SHARE * width_m / fmax(top_m, 1), 1)},
              shade);
    return tint_relief(&relief, top_m, picture->pixels);
}

static Status draw_relief(Text *html, const PageMaps *atlas, Pool *pool) {
    const Frame *frame = &atlas->grid->frame, to = shrunk_frame(frame, RELIEF_SIDE, RELIEF_CELLS);
    const Picture picture = {to.width, to.height, 3, 8,
                             .pixels = POOL_ARRAY(pool, uint8_t, 3 * frame_cells(&to))};
    TRY(pool_status(pool));
    const Layer *relief = grid_find(atlas->grid, "relief");
    if (relief && relief->type == LAYER_RGB8) {
        PARALLEL_FOR(y, 0, to.height, frame_cells(frame))
            for (int64_t x = 0; x < to.width; x++)
                mean_color(frame, relief->data, &picture, x, y);
    } else {
        TRY(shade_ground(atlas, &to, &picture, pool));
    }
    return add_image(html, &picture, "shaded relief");
}

Status page_add_relief(Text *html, const PageMaps *atlas) {
    Pool pool = {0};
    const Status status = draw_relief(html, atlas, &pool);
    pool_free(&pool);
    return status;
}

static void add_ramp_key(Text *html, const Scale *scale) {
    text_add(html, "<div class='ramp' style='background:linear-gradient(90deg");
    for (int i = 0; i <= RAMP_STOPS; i++) {
        const Color color = ramp_at(scale->ramp, (float)i / RAMP_STOPS);
        text_add(html, ",#%02x%02x%02x", (unsigned)color.channel[0], (unsigned)color.channel[1],
                 (unsigned)color.channel[2]);
    }
    const double middle =
        scale->logarithmic ? sqrt(scale->low * scale->high) : (scale->low + scale->high) / 2;
    Digits digits[3];
    text_add(
        html, ")'></div><small class='ends'><span>%s</span><span>%s</span><span>%s</span></small>",
        value_shown(REAL(scale->low), "", &digits[0]), value_shown(REAL(middle), "", &digits[1]),
        value_shown(REAL(scale->high), "", &digits[2]));
}

static void add_class_key(Text *html, const Layer *layer) {
    text_add(html, "<small class='key'>");
    for (int i = 0; i < layer->label_count; i++) {
        text_add(html, "<span><i style='background:#%06x'></i>", layer->labels[i].rgb);
        text_add_xml(html, layer->labels[i].name);
        text_add(html, "</span>");
    }
    text_add(html, "</small>");
}

typedef enum { PART_SEA, PART_LAND, PART_ALL } Part;

typedef struct {
    Shrinking shrinking;
    float *values;
    uint8_t *pixels;
} Canvas;

/* Paints the canvas's values, which are those of `layer` as layer_read gives them. */
static void paint_own_colors(const Canvas *canvas, const Layer *layer) {
    for (int64_t i = 0; i < frame_cells(&canvas->shrinking.to); i++) {
        const int32_t value = (int32_t)canvas->values[i];
        const uint32_t rgb = !layer->label_count          ? (uint32_t)value
                             : value < layer->label_count ? layer->labels[value].rgb
                                                          : 0;
        memcpy(canvas->pixels + 4 * i,
               (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255}, 4);
    }
}

static Status add_map(Text *html, Canvas canvas, const Layer *layer, Part part) {
    const Frame *to = &canvas.shrinking.to;
    const bool has_colors = layer->label_count || layer->type == LAYER_RGB8;
    const bool logarithmic = layer_is_logarithmic(layer);
    canvas.shrinking.rule = has_colors    ? SHRINK_CENTRE
                            : logarithmic ? SHRINK_GREATEST
                                          : SHRINK_MEAN;
    canvas.shrinking.mask = part == PART_ALL || has_colors ? NULL : canvas.shrinking.mask;
    canvas.shrinking.wanted = part == PART_LAND;
    shrink_layer(&canvas.shrinking, layer, canvas.values);
    Layer small = *layer;
    small.type = LAYER_F32;
    small.data = canvas.values;
    Scale scale = scale_for(&small, frame_cells(to), logarithmic);
    if (part == PART_SEA && scale.low == 0 && scale.high == 0)
        return OK;
    if (part == PART_SEA || layer->type == LAYER_U8)
        scale.ramp = part == PART_SEA ? RAMP_HEAT : RAMP_GREY;
    if (has_colors)
        paint_own_colors(&canvas, layer);
    else
        paint_layer(&small, frame_cells(to), &scale, canvas.pixels);
    Picture picture = {to->width, to->height, .bits = 8, .pixels = canvas.pixels};
    picture_pack(&picture);
    text_add(html, "<figure><h3>%s <small>", layer->name);
    text_add_xml(html, strcmp(layer->unit, "1") ? layer->unit : "");
    text_add(html, "%s%s</small></h3>", part == PART_SEA ? " (sea floor)" : "",
             logarithmic ? " (logarithmic)" : "");
    TRY(add_image(html, &picture, layer->name));
    if (layer->label_count)
        add_class_key(html, layer);
    else if (!has_colors)
        add_ramp_key(html, &scale);
    text_add(html, "</figure>\n");
    return OK;
}

/* The sea's values would take up the ramp of these, and say nothing. */
static bool is_of_land(const Layer *layer) {
    static const char *const names[] = {"height", "uplift", "erodibility", "area", "discharge"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(layer->name, names[i]) == 0)
            return true;
    return false;
}

static Status draw_maps(Text *html, const PageMaps *atlas, Pool *pool) {
    const Grid *grid = atlas->grid;
    const Frame to = shrunk_frame(&grid->frame, MAP_SIDE, (int64_t)MAP_SIDE * MAP_SIDE);
    const Canvas canvas = {{&grid->frame, to, .mask = atlas->land},
                           POOL_ARRAY(pool, float, frame_cells(&to)),
                           POOL_ARRAY(pool, uint8_t, 4 * frame_cells(&to))};
    TRY(pool_status(pool));
    for (int i = 0; i < grid->layer_count; i++)
        grid_release_layer(grid, &grid->layers[i]);
    const bool has_sea = atlas->land && memchr(atlas->land, 0, (size_t)frame_cells(&grid->frame));
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        TRY(add_map(html, canvas, layer, has_sea && is_of_land(layer) ? PART_LAND : PART_ALL));
        if (has_sea && strcmp(layer->name, "height") == 0)
            TRY(add_map(html, canvas, layer, PART_SEA));
        grid_release_layer(grid, layer);
    }
    return OK;
}

Status page_add_maps(Text *html, const PageMaps *atlas) {
    Pool pool = {0};
    const Status status = draw_maps(html, atlas, &pool);
    pool_free(&pool);
    return status;
}
