#include "atlas/atlas.h"

#include "cli/export/bundle.h"
#include "cli/inputs/fonts.h"
#include "draw/map/graticule.h"
#include "draw/map/linework.h"
#include "draw/map/mountains.h"
#include "draw/map/ornaments.h"
#include "draw/map/paper.h"
#include "draw/map/parchment.h"

#define BORDER_BAR_PENS 40
#define BORDER_BAR_DEG 5

/* Slopes that need this much exaggeration are too small on the sheet to be read by their shading
 * and contours, and the parchment gives them symbols. */
#define SYMBOLS_FROM 2.0

static void warn_of_missing_letters(const Lettering *lettering, const char *text) {
    if (!lettering_covers(lettering, text))
        warn("no font has every letter of \"%s\"; name one that does with --font", text);
}

void atlas_read(const Atlas *atlas, Pool *pool, MapRaster *patch) {
    const AtlasLayer *layers = atlas->layers.items;
    unsigned extras = PATCH_ICE;
    for (int64_t i = 0; i < atlas->layers.count; i++)
        extras |= (layers[i].look.style == STYLE_SATELLITE ? PATCH_GROUND : 0) |
                  (layers[i].look.style == STYLE_BIOME ? PATCH_BIOME : 0) |
                  (layers[i].woods ? PATCH_WOODS : 0);
    check(patch_read(atlas->scene->ground, extras, pool, patch));
    check(patch_generalise(mosaic_frame(atlas->scene->ground)->cell_m, pool, patch));
}

MapRaster atlas_view(const Atlas *atlas, const AtlasLayer *layer, MapRaster patch, Pool *pool) {
    const Style style = layer->look.style;
    const uint8_t *woods = patch.woods;
    patch.ground = style == STYLE_SATELLITE ? patch.ground : NULL;
    patch.classes = style == STYLE_BIOME ? patch.classes : NULL;
    if (!layer->mountains &&
        (style == STYLE_SATELLITE || style == STYLE_KOPPEN || style == STYLE_CLIMATE))
        patch.ice = NULL;
    if (!patch.ice && !(patch.ground && patch.pack_ice > 0))
        patch.washes = NULL;
    patch.slopes = style == STYLE_CLIMATE ? NULL : patch.slopes;
    patch.woods = layer->woods ? POOL_ARRAY(pool, uint8_t, frame_cells(&patch.frame)) : NULL;
    check(pool_status(pool));
    if (patch.woods) /* a copy, since mountains clear them */
        memcpy(patch.woods, woods, (size_t)frame_cells(&patch.frame));
    if (style == STYLE_KOPPEN)
        check(patch_read_classes(atlas->scene->ground, "koppen", pool, &patch));
    return patch;
}

List atlas_markers(const Atlas *atlas, const MapRaster *patch) {
    List markers = {0};
    for (int64_t i = 0; i < atlas->places.count; i++) {
        Marker marker = ((const Marker *)atlas->places.items)[i];
        marker.spot = patch_spot(patch, marker.spot.x, marker.spot.y);
        if (patch_pixel(patch, marker.spot) >= 0)
            LIST_PUSH(&markers, Marker, marker);
    }
    check(list_status(&markers));
    const Canvas shape = {.width = patch->frame.width, .wrap = patch->frame.wrap};
    check(markers_merge(&shape, markers.items, &markers.count, atlas->merge_px));
    return markers;
}

void atlas_draw_markers(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                        Canvas *canvas) {
    if (!layer->markers)
        return;
    List markers = atlas_markers(atlas, patch);
    int64_t unnamed;
    check(markers_draw(canvas, atlas->lettering, markers.items, markers.count, patch_pen(patch),
                       &unnamed));
    if (unnamed)
        note("%s.png has no room for %lld of its names; a larger size_px or merge_px makes some",
             layer->name, (long long)unnamed);
    list_free(&markers);
}

static void draw_symbols(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                         Canvas *canvas) {
    List peaks = {0};
    if (layer->mountains)
        check(mountains_place(patch, atlas->seed, &peaks));
    if (layer->woods)
        parchment_woods(patch, atlas->seed, canvas);
    mountains_draw(patch, &peaks, canvas);
    list_free(&peaks);
}

void atlas_draw_map(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                    const Bands *bands, Canvas *canvas) {
    const Style style = layer->look.style;
    const bool inked = style == STYLE_PARCHMENT, is_dark = style == STYLE_SATELLITE;
    if (inked)
        check(parchment_ground(patch, layer->look, canvas));
    else if (bands)
        paint_bands(patch, bands, canvas->rgb);
    else
        paint_style(patch, layer->look, canvas->rgb);
    if (layer->is_plate && !inked && !is_dark)
        draw_shore(patch, style == STYLE_RELIEF ? 0x27506e : 0x20262c, bands ? 0.85F : 0.55F,
                   canvas);
    if (layer->contour_m > 0)
        check(draw_contours(patch, layer->contour_m, canvas));
    if (layer->rivers)
        check(draw_waters(patch, &atlas->waters, inked, canvas));
    if (layer->graticule)
        check(stencil_graticule(patch, canvas));
    canvas_paint(canvas,
                 inked     ? INK_BROWN
                 : is_dark ? 0xffffff
                           : 0x14283c,
                 inked     ? 0.5F
                 : is_dark ? 0.2F
                           : 0.33F);
    draw_symbols(atlas, layer, patch, canvas);
    if (layer->roads)
        check(draw_roads(patch, &atlas->roads, inked, canvas));
}

static void letter_window(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                          Canvas *canvas) {
    const double pen = patch_pen(patch),
                 degree_px = patch->globe.turn_m / 360 / patch->frame.cell_m;
    const bool in_degrees = patch->frame.wrap && degree_px > 0;
    if (layer->ornaments)
        paper_border(canvas, pen,
                     in_degrees ? BORDER_BAR_DEG * degree_px * 0.999 : BORDER_BAR_PENS * pen);
    for (int coat = 0; layer->graticule && coat < 2; coat++) {
        const Labelling how = {.inset = layer->ornaments ? paper_margin(pen) : 0,
                               .spread = (coat ? 0.12 : 2) * pen};
        stencil_graticule_labels(patch, atlas->lettering, how, canvas);
        canvas_paint(canvas, coat ? INK_BLACK : PAPER_PALE, coat ? 1 : 0.7F);
    }
    if (layer->ornaments)
        check(draw_ornaments(patch, atlas->lettering, atlas->title, layer->contour_m, canvas));
    atlas_draw_markers(atlas, layer, patch, canvas);
}

Picture atlas_put_canvas(const AtlasLayer *layer, const Canvas *canvas, Json *manifest) {
    const char *name = tool_format("%s.png", layer->name);
    const Picture picture = {.width = canvas->width,
                             .height = canvas->height,
                             .channels = 3,
                             .bits = 8,
                             .pixels = canvas->rgb};
    bundle_put_picture(name, &picture);
    json_object(json_break(manifest, 4), NULL);
    json_string(manifest, "file", name);
    json_string(manifest, "style", STYLE_NAMES[layer->look.style]);
    json_real(manifest, "contour_m", NULL, layer->contour_m);
    return picture;
}

static void put_window(const Atlas *atlas, const AtlasLayer *layer, Json *manifest) {
    Pool pool = {0};
    const MapRaster patch = atlas_view(atlas, layer, atlas->patch, &pool);
    Canvas canvas;
    check(canvas_make(patch.frame.width, patch.frame.height, patch.frame.wrap, &pool, &canvas));
    if (layer->look.style == STYLE_PARCHMENT)
        check(paper_lay(&canvas, patch_pen(&patch), atlas->seed));
    atlas_draw_map(atlas, layer, &patch, NULL, &canvas);
    letter_window(atlas, layer, &patch, &canvas);
    const Picture picture = atlas_put_canvas(layer, &canvas, manifest);
    json_real(manifest, "agreement", "%.4f",
              atlas_match(&picture, atlas->scene->ground, atlas->scene->window_m));
    json_end(manifest);
    pool_free(&pool);
}

static void add_markers(const Atlas *atlas, Json *manifest) {
    List markers = atlas_markers(atlas, &atlas->patch);
    json_array(json_break(manifest, 2), "markers");
    for (int64_t i = 0; i < markers.count; i++) {
        const Marker *marker = (const Marker *)markers.items + i;
        json_object(json_break(manifest, 4), NULL);
        JSON_REALS(manifest, "pixel", "%.2f", marker->spot.x, marker->spot.y);
        json_integer(manifest, "count", marker->count);
        json_string(manifest, "name", marker->name);
        json_end(manifest);
    }
    json_end(json_break(manifest, 2));
    list_free(&markers);
}

static void load_lettering(Atlas *atlas, const char *font) {
    bool has_title = false, has_names = false, has_figures = false;
    for (int64_t i = 0; i < atlas->layers.count; i++) {
        const AtlasLayer *layer = (const AtlasLayer *)atlas->layers.items + i;
        has_title |= layer->ornaments;
        has_names |= layer->markers;
        has_figures |= layer->graticule || layer->is_plate;
    }
    atlas->lettering = has_title || has_names || has_figures ? fonts_load(font) : NULL;
    if (has_title)
        warn_of_missing_letters(atlas->lettering, atlas->title);
    for (int64_t i = 0; has_names && i < atlas->places.count; i++)
        warn_of_missing_letters(atlas->lettering, ((const Marker *)atlas->places.items)[i].name);
}

static void settle_choices(const MapRaster *patch, AtlasLayer *layer) {
    if (layer->mountains == BY_THE_GROUND)
        layer->mountains = patch->emphasis.land >= SYMBOLS_FROM;
    if (layer->contour_m == BY_THE_GROUND)
        layer->contour_m = layer->mountains ? 0 : ROUND_INTERVAL;
    if (layer->contour_m == ROUND_INTERVAL)
        layer->contour_m = contour_interval_m(patch);
}

void atlas_put_layers(Atlas *atlas, const char *font, Json *manifest) {
    AtlasLayer *layers = atlas->layers.items;
    const MapRaster *patch = &atlas->patch;
    load_lettering(atlas, font);
    atlas_read(atlas, &atlas->pool, &atlas->patch);
    json_integer(json_break(manifest, 2), "width_px", patch->frame.width);
    json_integer(json_break(manifest, 2), "height_px", patch->frame.height);
    json_bool(json_break(manifest, 2), "wrap", patch->frame.wrap);
    json_real(json_break(manifest, 2), "land_exaggeration", "%.4g", patch->emphasis.land);
    json_real(json_break(manifest, 2), "floor_exaggeration", "%.4g", patch->emphasis.floor);
    for (int plates = 0; plates < 2; plates++) {
        json_array(json_break(manifest, 2), plates ? "plates" : "layers");
        for (int64_t i = 0; i < atlas->layers.count; i++) {
            settle_choices(patch, &layers[i]);
            if (layers[i].is_plate == plates)
                (plates ? atlas_put_plate : put_window)(atlas, &layers[i], manifest);
        }
        json_end(json_break(manifest, 2));
    }
    add_markers(atlas, manifest);
}
