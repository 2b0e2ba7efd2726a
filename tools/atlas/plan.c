#include "atlas/atlas.h"

#include "cli/inputs/waters.h"
#include "cli/json.h"
#include "mosaic/receipt.h"

#define MERGE_PENS 26

/* What layers.jq makes of a file with no keys, and of one with a layer of each style. */
static const char PLAIN_SHEET[] = "sheet 2048 -1 256 64 ";
static const char PLAIN_LAYERS[] = "0 1 0 1 0 0 0 0 relief\n1 1 0 1 0 0 0 0 biome\n"
                                   "2 1 0 0 0 0 0 0 satellite\n3 1 -1 1 1 1 1 1 parchment";

static void read_layers(Atlas *atlas, const char *given, const char *path, double land_top_m) {
    for (char *rest = tool_format("%s", *given ? given : PLAIN_LAYERS); *rest;) {
        char *words = next_field(&rest, '\n');
        double n[8];
        need_reals(&words, COUNT_OF(n), n, path);
        const AtlasLayer layer = {.name = words,
                                  .look = {(Style)n[0], land_top_m, n[1]},
                                  .contour_m = n[2],
                                  .rivers = n[3] != 0,
                                  .roads = n[4] != 0,
                                  .markers = n[5] != 0,
                                  .woods = n[6] != 0,
                                  .ornaments = n[7] != 0};
        if (layer.look.style != STYLE_BIOME || mosaic_layer(atlas->scene->ground, "biome"))
            LIST_PUSH(&atlas->layers, AtlasLayer, layer);
        else if (*given)
            die("%s: the layer \"%s\" shows biomes, and %s has none; run graben climate first",
                path, layer.name, atlas->scene->source);
        else
            note("%s has no biomes, so there is no map of them", atlas->scene->source);
    }
    check(list_status(&atlas->layers));
}

/* Of a place's copies round a world that wraps, the one nearest to the middle of the map. */
static double nearest_east_m(const Atlas *atlas, double east_m) {
    const Frame *frame = mosaic_frame(atlas->scene->ground);

    const double middle_m = atlas->scene->window_m[0] + atlas->scene->window_m[2] / 2;
    return seam_nearest(east_m, middle_m, frame_wraps(frame) ? frame_turn_m(frame) : 0);
}

/* `names` has "OLD\tNEW" after each of its line ends. */
static const char *renamed(const char *names, const char *name) {
    const char *line = strstr(names, tool_format("\n%s\t", name));
    const char *other = line ? line + strlen(name) + 2 : NULL;
    return other ? tool_format("%.*s", (int)strcspn(other, "\n"), other) : name;
}

/* Gives how many lie off the map. */
static int64_t read_markers(Atlas *atlas, const char *answer, const char *names, const char *path) {
    int64_t off = 0;
    for (char *rest = tool_format("%s", json_lines(answer, "marker")); *rest;) {
        char *words = next_field(&rest, '\n');
        double n[3];
        need_reals(&words, COUNT_OF(n), n, path);
        const Vec2 spot = patch_spot(&atlas->patch, nearest_east_m(atlas, n[0]), n[1]);
        if (patch_pixel(&atlas->patch, spot) < 0)
            off++;
        else
            LIST_PUSH(&atlas->markers, Marker, (Marker){spot, renamed(names, words), n[2] != 0, 1});
    }
    check(list_status(&atlas->markers));
    if (atlas->markers.count > MARKERS_MAX)
        die("%s: that makes %lld markers, and a map takes %d", path,
            (long long)atlas->markers.count, MARKERS_MAX);
    return off;
}

static void read_roads(Atlas *atlas, const char *answer, const char *path) {
    for (char *rest = tool_format("%s", json_lines(answer, "road")); *rest;) {
        double shift_m = NAN, at[2];
        for (char *words = next_field(&rest, '\n'); *words;) {
            need_reals(&words, 2, at, path);
            shift_m = isnan(shift_m) ? nearest_east_m(atlas, at[0]) - at[0] : shift_m;
            const Vec2 spot = patch_spot(&atlas->patch, at[0] + shift_m, at[1]);
            if (fabs(spot.x) > 1e8 || fabs(spot.y) > 1e8)
                die("%s: a road goes to [%g, %g], far off the map", path, at[0], at[1]);
            LIST_PUSH(&atlas->roads, Vec2, spot);
        }
        LIST_PUSH(&atlas->roads, Vec2, (Vec2){NAN, NAN});
    }
    check(list_status(&atlas->roads));
}

void atlas_plan(Atlas *atlas, const char *layers, const char *overlay, const char *rivers,
                double land_top_m) {
    const char *plan = layers ? json_flatten("layers.jq", layers) : PLAIN_SHEET;
    const double *window_m = atlas->scene->window_m;
    char *words = tool_format("%s", json_lines(plan, "sheet"));
    double sheet[4];
    need_reals(&words, COUNT_OF(sheet), sheet, layers);
    atlas->patch = patch_over(mosaic_frame(atlas->scene->ground), window_m, (int64_t)sheet[0]);
    atlas->merge_px = sheet[1] < 0 ? MERGE_PENS * patch_pen(&atlas->patch) : sheet[1];
    atlas->region_px = (int64_t)sheet[2];
    atlas->regions = (int)sheet[3];
    atlas->title = words;
    read_layers(atlas, json_lines(plan, "layer"), layers, land_top_m);
    const int64_t off = read_markers(atlas, plan, "", layers);
    if (off)
        warn("%s: %lld of its markers lie off the map", layers, (long long)off);
    if (overlay) {
        check(receipt_check(overlay));
        const char *marks = scene_ask_file("overlay", overlay);
        read_markers(atlas, marks, tool_format("\n%s", json_lines(plan, "name")), overlay);
        read_roads(atlas, marks, overlay);
    }
    const Canvas shape = {.width = atlas->patch.frame.width, .wrap = atlas->patch.frame.wrap};
    check(markers_merge(&shape, atlas->markers.items, &atlas->markers.count, atlas->merge_px));
    if (!rivers)
        return;
    check(receipt_check(rivers));
    atlas->waters =
        waters_load(rivers, (Extent){window_m[0], window_m[1], window_m[0] + window_m[2],
                                     window_m[1] + window_m[3]});
}
