#include "atlas/atlas.h"

#include "base/hash.h"
#include "cli/json.h"
#include "draw/map/regions.h"
#include "export/engines/picture_match.h"

enum { PROBES = 48, UNPROJECTED_PX = 640, PANEL_TURN_PX = 16 };
#define PROBE_STEP_M 0.001
#define CLEAR_OF_RIM 0.9 /* of a globe's radius: beyond it the shore is crushed and hazy */

/* Ink and lettering on the shore lower a true map's score, so each is held to the score that it had
 * when it was drawn, less this, where that is under the usual mark. */
#define MATCH_SLACK 0.01

double atlas_match(const Picture *picture, Mosaic *ground, const double window_m[4]) {
    PictureMatch found;
    return picture_match(picture, ground, window_m, &found).failed
               ? 0
               : fmin(found.overall, found.shore);
}

/* The panels take turns, so that each of them counts. The pixel stays clear if none shows it. */
static void unproject(const Picture *plate, const Panel *panels, int count, int first, Vec2 place_m,
                      uint8_t rgba[4]) {
    for (int i = 0; i < count; i++) {
        const Panel *panel = &panels[(first + i) % count];
        const Projection *projection = &panel->projection;
        const Vec2 spot = projection_spot(projection, place_m);
        const double half = (double)projection->width / 2;
        if (!(spot.x >= 0 && spot.x < 2 * half && spot.y >= 0 &&
              spot.y < (double)projection->height) ||
            (projection->lens.is_disc &&
             vec2_distance(spot, (Vec2){half, half}) > CLEAR_OF_RIM * half))
            continue;
        memcpy(rgba,
               plate->pixels + plate->channels * ((panel->top + (int64_t)spot.y) * plate->width +
                                                  panel->left + (int64_t)spot.x),
               3);
        rgba[3] = 255;
        return;
    }
}

double atlas_match_plate(const Picture *plate, const Panel *panels, int count, Mosaic *ground) {
    const Projection *first = &panels->projection;
    const MapRaster patch = patch_over(mosaic_frame(ground), first->window_m,
                                       min_i64(UNPROJECTED_PX, first->width * count));
    Pool pool = {0};
    const Picture flat = {patch.frame.width, patch.frame.height, 4, 8,
                          .pixels = POOL_ARRAY(&pool, uint8_t, 4 * frame_cells(&patch.frame))};
    check(pool_status(&pool));
    for (int64_t y = 0; y < flat.height; y++)
        for (int64_t x = 0; x < flat.width; x++)
            unproject(plate, panels, count, (int)((x / PANEL_TURN_PX + y / PANEL_TURN_PX) % count),
                      (Vec2){patch.west_m + ((double)x + 0.5) * patch.frame.cell_m,
                             patch.north_m - ((double)y + 0.5) * patch.row_m},
                      flat.pixels + 4 * (y * flat.width + x));
    const double found = atlas_match(&flat, ground, first->window_m);
    pool_free(&pool);
    return found;
}

void atlas_add_probes(const Atlas *atlas, Json *manifest) {
    const double *window_m = atlas->scene->window_m;
    json_array(json_break(manifest, 2), "probes_m");
    for (int i = 0; i < PROBES; i++) {
        const double east_m = floor(window_m[0] + window_m[2] * (i + 0.5) / PROBES);
        const double north_m = floor(window_m[1] + window_m[3] * hash_unit(hash_at(0, i, 1)));
        float height_m;
        check(mosaic_values(atlas->scene->ground, "height", posts_at(east_m, north_m), &height_m));
        if (isfinite(height_m))
            json_raw(manifest, NULL, "[%.0f, %.0f, %.3f]", east_m, north_m, height_m);
    }
    json_end(manifest);
}

static void check_probes(Mosaic *source, char *rest, const char *path) {
    int count = 0, wrong = 0;
    for (; *rest; count++) {
        char *words = next_field(&rest, '\n');
        double at[3];
        float height_m;
        need_reals(&words, 3, at, path);
        check(mosaic_values(source, "height", posts_at(at[0], at[1]), &height_m));
        wrong += !(fabs(height_m - at[2]) <= PROBE_STEP_M);
    }
    if (wrong)
        scene_fault(
            "the maps are of other ground: %d of the manifest's %d heights are not the source's",
            wrong, count);
}

static void hold_to(const char *name, double found, double needed) {
    if (found < needed)
        scene_fault("%s: it does not show this ground: land and sea agree on %.1f %% of its "
                    "shore, where %.1f %% is needed",
                    name, 100 * found, 100 * needed);
}

/* `stated` holds the window, and then the size in pixels. */
static void check_layer(const char *folder, char *words, const double stated[6], Mosaic *source) {
    double drawn;
    need_reals(&words, 1, &drawn, folder);
    const double needed = fmin(MATCH_ENOUGH, drawn - MATCH_SLACK);
    Pool pool = {0};
    Picture picture;
    if (scene_read_picture(folder, words, (int64_t)stated[4], (int64_t)stated[5], &pool,
                           &picture) &&
        source && needed > 0)
        hold_to(words, atlas_match(&picture, source, stated), needed);
    pool_free(&pool);
}

typedef struct {
    double agreement, width, height, projection, south_deg, north_deg, panels;
} PlateEntry;

static void open_panel(char **words, const PlateEntry *entry, const double window_m[4],
                       const char *path, Panel *panel) {
    double n[5]; /* its left, top and width, and its centre */
    need_reals(words, COUNT_OF(n), n, path);
    const Globe globe = {window_m[2], window_m[3], entry->south_deg, entry->north_deg, false};
    const bool starts_inside = n[0] >= 0 && n[1] >= 0 && n[2] >= 1 && n[0] + n[2] <= entry->width;
    if (starts_inside)
        check(projection_open((ProjectionKind)entry->projection, (Vec2){n[3], n[4]}, globe,
                              window_m, (int64_t)n[2], &panel->projection));
    if (!starts_inside || n[1] + (double)panel->projection.height > entry->height)
        die("%s: a panel lies off its plate", path);
    panel->left = (int64_t)n[0];
    panel->top = (int64_t)n[1];
}

static void check_plate(const char *folder, char *words, const double window_m[4], const char *path,
                        Mosaic *source) {
    double n[7];
    need_reals(&words, COUNT_OF(n), n, path);
    const PlateEntry entry = {n[0], n[1], n[2], n[3], n[4], n[5], n[6]};
    if (!(entry.panels >= 1 && entry.panels <= MOST_PANELS))
        die("%s: a plate has %g panels, and may have from 1 to %d", path, entry.panels,
            MOST_PANELS);
    Panel panels[MOST_PANELS];
    const int count = (int)entry.panels;
    for (int i = 0; i < count; i++)
        open_panel(&words, &entry, window_m, path, &panels[i]);
    const double needed = fmin(MATCH_ENOUGH, entry.agreement - MATCH_SLACK);
    Pool pool = {0};
    Picture picture;
    if (scene_read_picture(folder, words, (int64_t)entry.width, (int64_t)entry.height, &pool,
                           &picture) &&
        source && needed > 0)
        hold_to(words, atlas_match_plate(&picture, panels, count, source), needed);
    for (int i = 0; i < count; i++)
        projection_close(&panels[i].projection);
    pool_free(&pool);
}

static void check_regions(const char *folder, char *words, const char *path) {
    double stated[3];
    need_reals(&words, 3, stated, path);
    Pool pool = {0};
    Picture mask;
    if (scene_read_picture(folder, words, (int64_t)stated[0], (int64_t)stated[1], &pool, &mask)) {
        bool is_used[REGIONS_MAX + 1] = {false};
        for (int64_t i = 0; i < mask.width * mask.height; i++)
            is_used[mask.pixels[4 * i]] = true;
        for (int id = 0; id <= REGIONS_MAX; id++)
            if (is_used[id] != (id > 0 && id <= stated[2]))
                scene_fault("%s: region %d is %s", words, id,
                            is_used[id] ? "not in the manifest" : "missing");
    }
    pool_free(&pool);
}

int atlas_check(const char *folder, const char *source_path) {
    const char *path = tool_format("%s/" SCENE_MANIFEST, folder),
               *answer = scene_ask_file("atlas", path);
    char *words = tool_format("%s %s", json_lines(answer, "ground"), json_lines(answer, "size"));
    double stated[7];
    need_reals(&words, COUNT_OF(stated), stated, path);
    Mosaic *source = scene_open_ground(source_path, stated[0]);
    for (char *rest = tool_format("%s", json_lines(answer, "layer")); *rest;)
        check_layer(folder, next_field(&rest, '\n'), stated + 1, source);
    for (char *rest = tool_format("%s", json_lines(answer, "plate")); *rest;)
        check_plate(folder, next_field(&rest, '\n'), stated + 1, path, source);
    check_regions(folder, tool_format("%s", json_lines(answer, "regions")), path);
    if (source)
        check_probes(source, tool_format("%s", json_lines(answer, "probe")), path);
    return scene_verdict(
        folder, source ? "its maps show this ground" : "its maps and regions are whole", source);
}
