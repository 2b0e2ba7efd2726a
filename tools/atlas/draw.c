#include "atlas/atlas.h"

#include "cli/export/bundle.h"
#include "cli/inputs/fonts.h"
#include "draw/map/linework.h"
#include "draw/map/ornaments.h"
#include "draw/map/paper.h"
#include "draw/map/parchment.h"
#include "draw/map/regions.h"

#define BORDER_BAR_PENS 40

static void warn_of_missing_letters(const Lettering *lettering, const char *text) {
    if (!lettering_covers(lettering, text))
        warn("no font has every letter of \"%s\"; name one that does with --font", text);
}

static void draw_lettered(const Atlas *atlas, const AtlasLayer *layer, const Lettering *lettering,
                          Canvas *canvas) {
    const Marker *markers = atlas->markers.items;
    const double pen = patch_pen(&atlas->patch);
    if (layer->ornaments) {
        warn_of_missing_letters(lettering, atlas->title);
        paper_border(canvas, pen, BORDER_BAR_PENS * pen);
        check(draw_ornaments(&atlas->patch, lettering, atlas->title, layer->contour_m, canvas));
    }
    if (!layer->markers)
        return;
    for (int64_t i = 0; i < atlas->markers.count; i++)
        warn_of_missing_letters(lettering, markers[i].name);
    int64_t unnamed;
    check(markers_draw(canvas, lettering, markers, atlas->markers.count, pen, &unnamed));
    if (unnamed)
        note("%s.png has no room for %lld of its names; a larger size_px or merge_px makes some",
             layer->name, (long long)unnamed);
}

static void draw_ground(const Atlas *atlas, const AtlasLayer *layer, Canvas *canvas) {
    const MapRaster *patch = &atlas->patch;
    const bool inked = layer->look.style == STYLE_PARCHMENT;
    if (inked)
        check(parchment_ground(patch, layer->look, atlas->seed, canvas));
    else
        paint_style(patch, layer->look, canvas->rgb);
    if (layer->contour_m > 0)
        check(draw_contours(patch, layer->contour_m, canvas));
    if (layer->rivers)
        check(draw_waters(patch, &atlas->waters, inked, canvas));
    if (layer->woods)
        parchment_woods(patch, atlas->seed, canvas);
    if (layer->roads)
        draw_roads(patch, &atlas->roads, inked, canvas);
}

static void add_markers(const Atlas *atlas, Json *manifest) {
    json_array(json_break(manifest, 2), "markers");
    for (int64_t i = 0; i < atlas->markers.count; i++) {
        const Marker *marker = (const Marker *)atlas->markers.items + i;
        json_object(json_break(manifest, 4), NULL);
        JSON_REALS(manifest, "pixel", "%.2f", marker->spot.x, marker->spot.y);
        json_integer(manifest, "count", marker->count);
        json_string(manifest, "name", marker->name);
        json_end(manifest);
    }
    json_end(json_break(manifest, 2));
}

void atlas_put_layers(Atlas *atlas, const char *font, Json *manifest) {
    static const char *const STYLES[] = {"relief", "biome", "satellite", "parchment"};
    static const unsigned EXTRAS[] = {0, PATCH_BIOME, PATCH_GROUND, 0};
    AtlasLayer *layers = atlas->layers.items;
    const Frame *frame = &atlas->patch.frame;
    unsigned extras = 0;
    bool has_letters = false;
    for (int64_t i = 0; i < atlas->layers.count; i++) {
        extras |= EXTRAS[layers[i].look.style] | (layers[i].woods ? PATCH_WOODS : 0);
        has_letters |= layers[i].markers || layers[i].ornaments;
    }
    const Lettering *lettering = has_letters ? fonts_load(font) : NULL;
    check(patch_read(atlas->scene->ground, extras, &atlas->pool, &atlas->patch));
    Canvas canvas;
    check(canvas_make(frame->width, frame->height, frame->wrap, &atlas->pool, &canvas));
    json_integer(json_break(manifest, 2), "width_px", frame->width);
    json_integer(json_break(manifest, 2), "height_px", frame->height);
    json_bool(json_break(manifest, 2), "wrap", frame->wrap);
    json_array(json_break(manifest, 2), "layers");
    for (int64_t i = 0; i < atlas->layers.count; i++) {
        if (layers[i].contour_m < 0)
            layers[i].contour_m = contour_interval_m(&atlas->patch);
        draw_ground(atlas, &layers[i], &canvas);
        draw_lettered(atlas, &layers[i], lettering, &canvas);
        const char *name = tool_format("%s.png", layers[i].name);
        const Picture picture = {.width = frame->width,
                                 .height = frame->height,
                                 .channels = 3,
                                 .bits = 8,
                                 .pixels = canvas.rgb};
        bundle_put_picture(name, &picture);
        json_object(json_break(manifest, 4), NULL);
        json_string(manifest, "file", name);
        json_string(manifest, "style", STYLES[layers[i].look.style]);
        json_real(manifest, "contour_m", NULL, layers[i].contour_m);
        json_real(manifest, "agreement", "%.4f",
                  atlas_match(&picture, atlas->scene->ground, atlas->scene->window_m));
        json_end(manifest);
    }
    json_end(json_break(manifest, 2));
    add_markers(atlas, manifest);
}

void atlas_put_regions(Atlas *atlas, Json *manifest) {
    MapRaster patch =
        patch_over(mosaic_frame(atlas->scene->ground), atlas->scene->window_m, atlas->region_px);
    const Frame *frame = &patch.frame;
    uint8_t *ids = tool_array(frame_cells(frame), 1);
    int count;
    check(patch_read(atlas->scene->ground, 0, &atlas->pool, &patch));
    check(regions_make(&patch, atlas->regions, atlas->seed, ids, &count));
    bundle_put_picture("regions.png", &(Picture){.width = frame->width,
                                                 .height = frame->height,
                                                 .channels = 1,
                                                 .bits = 8,
                                                 .pixels = ids});
    int64_t pixels[REGIONS_MAX + 1] = {0}, sea[REGIONS_MAX + 1] = {0};
    bool(*meets)[REGIONS_MAX + 1] = tool_array(REGIONS_MAX + 1, sizeof *meets);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const int64_t x = i % frame->width,
                      east = i - x + extend_i64(x + 1, frame->width, frame->wrap);
        const int64_t south = i + frame->width < frame_cells(frame) ? i + frame->width : i;
        meets[ids[i]][ids[east]] = meets[ids[east]][ids[i]] = true;
        meets[ids[i]][ids[south]] = meets[ids[south]][ids[i]] = true;
        pixels[ids[i]]++;
        sea[ids[i]] += patch.sea[i];
    }
    json_object(json_break(manifest, 2), "regions");
    json_string(manifest, "file", "regions.png");
    json_integer(manifest, "width_px", frame->width);
    json_integer(manifest, "height_px", frame->height);
    json_array(manifest, "list");
    for (int id = 1; id <= count; id++) {
        json_object(json_break(manifest, 4), NULL);
        json_integer(manifest, "id", id);
        json_real(manifest, "area_m2", "%.0f", (double)pixels[id] * frame->cell_m * patch.row_m);
        json_real(manifest, "land_share", "%.3f", 1 - (double)sea[id] / (double)(255 * pixels[id]));
        json_array(manifest, "neighbours");
        for (int other = 1; other <= count; other++)
            if (other != id && meets[id][other])
                json_integer(manifest, NULL, other);
        json_end(manifest);
        json_end(manifest);
    }
    json_end(json_break(manifest, 2));
    json_end(manifest);
}
