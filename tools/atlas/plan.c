#include "atlas/atlas.h"

#include "cli/inputs/waters.h"
#include "cli/json.h"
#include "mosaic/receipt.h"

#define MERGE_PENS 26
#define PLANET_FROM_M 5e6 /* round: a smaller cylinder is a game's level, and has no degrees */

const char *const STYLE_NAMES[] = {"relief",    "biome",  "satellite",
                                   "parchment", "koppen", "climate"};
const char *const PROJECTION_NAMES[] = {"plain", "equal_earth", "orthographic"};

/* What layers.jq makes of a file with no keys, and of the usual layers. */
static const char PLAIN_SHEET[] = "sheet 2048 -1 256 64 ";
#define WINDOW_LAYERS                                                                              \
    "0 1 0 1 0 0 0 0 0 0 -1 0 0 0 relief\n1 1 0 1 0 0 0 0 0 0 -1 0 0 0 biome\n"                    \
    "2 1 0 0 0 0 0 0 0 0 -1 0 0 0 satellite\n3 1 -2 1 1 1 1 1 -2 -2 -1 0 0 0 parchment\n"
static const char REGION_LAYERS[] =
    WINDOW_LAYERS "1 1 0 1 0 0 0 1 0 1 0 0 0 0 biomes\n4 1 0 0 0 0 0 1 0 1 0 0 0 0 koppen";
static const char PLANET_LAYERS[] =
    WINDOW_LAYERS "0 1 0 1 0 0 0 1 0 1 1 0 0 0 equal-earth\n2 1 0 0 0 0 0 1 0 0 2 0 0 0 globe\n"
                  "1 1 0 1 0 0 0 1 0 1 1 0 0 0 biomes\n4 1 0 0 0 0 0 1 0 1 1 0 0 0 koppen\n"
                  "5 1 0 0 0 0 0 1 0 1 1 0 0 0 climate";

/* A cylinder spans the latitudes that it is given, or else those that keep its equator true. */
static Globe globe_of(const Frame *world, const double latitude_deg[2]) {
    if (!frame_wraps(world) && !world->sphere)
        return (Globe){0};
    const double half_deg =
        fmin(180 * (double)world->world_height / (double)world->world_width, 90);
    const bool is_given = !world->sphere && latitude_deg[1] > latitude_deg[0];
    return (Globe){frame_world_width_m(world), frame_world_height_m(world),
                   is_given ? latitude_deg[0] : -half_deg, is_given ? latitude_deg[1] : half_deg,
                   world->sphere};
}

static AtlasLayer parse_layer(const Atlas *atlas, char *words, const char *path,
                              double land_top_m) {
    double n[14];
    need_reals(&words, COUNT_OF(n), n, path);
    return (AtlasLayer){.name = words,
                        .look = {(Style)n[0], land_top_m, n[1]},
                        .contour_m = n[2],
                        .rivers = n[3] != 0,
                        .roads = n[4] != 0,
                        .markers = n[5] != 0,
                        .woods = n[6] != 0,
                        .ornaments = n[7] != 0,
                        .mountains = (int)n[8],
                        .graticule =
                            n[9] == BY_THE_GROUND ? atlas->patch.globe.turn_m > 0 : n[9] != 0,
                        .is_plate = n[10] >= 0,
                        .projection = (ProjectionKind)fmax(n[10], 0),
                        .has_centre = n[11] != 0,
                        .centre_deg = {n[12], n[13]}};
}

/* What the layer shows and the ground lacks, or NULL. */
static const char *missing_subject(const Mosaic *ground, Style style) {
    if (style == STYLE_BIOME && !mosaic_layer(ground, "biome"))
        return "biomes";
    if (style == STYLE_KOPPEN && !mosaic_layer(ground, "koppen"))
        return "K\u00f6ppen classes";
    if (style == STYLE_CLIMATE &&
        !(mosaic_layer(ground, "temperature") && mosaic_layer(ground, "rain")))
        return "temperature and rain";
    return NULL;
}

static void read_layers(Atlas *atlas, const char *given, const char *path, double land_top_m) {
    const Scene *scene = atlas->scene;
    const bool is_whole =
        atlas->patch.frame.wrap && scene->window_m[3] > atlas->globe.height_m - atlas->patch.row_m;
    const char *usual = is_whole && atlas->patch.globe.turn_m > 0 ? PLANET_LAYERS : REGION_LAYERS;
    for (char *rest = tool_format("%s", *given ? given : usual); *rest;) {
        const AtlasLayer layer = parse_layer(atlas, next_field(&rest, '\n'), path, land_top_m);
        const char *missing = missing_subject(scene->ground, layer.look.style);
        if (layer.projection != PROJECTION_PLAIN && !is_whole)
            die("%s: the layer \"%s\" is in the projection %s, which needs the whole of a world "
                "that wraps; use \"plain\"",
                path, layer.name, PROJECTION_NAMES[layer.projection]);
        if (!missing)
            LIST_PUSH(&atlas->layers, AtlasLayer, layer);
        else if (*given)
            die("%s: the layer \"%s\" shows %s, and %s has none; run graben climate first", path,
                layer.name, missing, scene->source);
        else
            note("%s has no %s, so there is no %s.png", scene->source, missing, layer.name);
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
        const Vec2 place_m = {nearest_east_m(atlas, n[0]), n[1]};
        if (patch_pixel(&atlas->patch, patch_spot(&atlas->patch, place_m.x, place_m.y)) < 0)
            off++;
        else
            LIST_PUSH(&atlas->places, Marker,
                      (Marker){place_m, renamed(names, words), n[2] != 0, 1});
    }
    check(list_status(&atlas->places));
    if (atlas->places.count > MARKERS_MAX)
        die("%s: that makes %lld markers, and a map takes %d", path, (long long)atlas->places.count,
            MARKERS_MAX);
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
            LIST_PUSH(&atlas->roads, Vec2, (Vec2){at[0] + shift_m, at[1]});
        }
        LIST_PUSH(&atlas->roads, Vec2, (Vec2){NAN, NAN});
    }
    check(list_status(&atlas->roads));
}

void atlas_plan(Atlas *atlas, const char *layers, const char *overlay, const char *rivers,
                double land_top_m, const double latitude_deg[2]) {
    const char *plan = layers ? json_flatten("layers.jq", layers) : PLAIN_SHEET;
    const double *window_m = atlas->scene->window_m;
    char *words = tool_format("%s", json_lines(plan, "sheet"));
    double sheet[4];
    need_reals(&words, COUNT_OF(sheet), sheet, layers);
    atlas->patch = patch_over(mosaic_frame(atlas->scene->ground), window_m, (int64_t)sheet[0]);
    atlas->globe = globe_of(mosaic_frame(atlas->scene->ground), latitude_deg);
    if (atlas->globe.is_sphere || atlas->globe.turn_m >= PLANET_FROM_M)
        atlas->patch.globe = atlas->globe;
    atlas->merge_px = sheet[1] < 0 ? MERGE_PENS * patch_pen(&atlas->patch) : sheet[1];
    atlas->region_px = (int64_t)sheet[2];
    atlas->regions = (int)sheet[3];
    atlas->title = words;
    read_layers(atlas, json_lines(plan, "layer"), layers, land_top_m);
    const int64_t off = read_markers(atlas, plan, "", layers);
    if (off)
        warn("%s: %lld of its markers lie off the map; move them onto it", layers, (long long)off);
    if (overlay) {
        check(receipt_check(overlay));
        const char *marks = scene_ask_file("overlay", overlay);
        read_markers(atlas, marks, tool_format("\n%s", json_lines(plan, "name")), overlay);
        read_roads(atlas, marks, overlay);
    }
    if (!rivers)
        return;
    check(receipt_check(rivers));
    atlas->waters =
        waters_load(rivers, (Extent){window_m[0], window_m[1], window_m[0] + window_m[2],
                                     window_m[1] + window_m[3]});
}
