#include "atlas/atlas.h"

#include "base/hash.h"
#include "cli/json.h"
#include "draw/map/regions.h"
#include "export/engines/picture_match.h"

enum { PROBES = 48 };
#define PROBE_STEP_M 0.001

/* Ink and lettering on the shore lower a true map's score, so each is held to the score that it had
 * when it was drawn, less this, where that is under the usual mark. */
#define MATCH_SLACK 0.01

double atlas_match(const Picture *picture, Mosaic *ground, const double window_m[4]) {
    PictureMatch found;
    return picture_match(picture, ground, window_m, &found).failed
               ? 0
               : fmin(found.overall, found.shore);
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

/* `stated` holds the window, and then the size in pixels. */
static void check_layer(const char *folder, char *words, const double stated[6], Mosaic *source) {
    double drawn;
    need_reals(&words, 1, &drawn, folder);
    const double needed = fmin(MATCH_ENOUGH, drawn - MATCH_SLACK);
    Pool pool = {0};
    Picture picture;
    if (scene_read_picture(folder, words, (int64_t)stated[4], (int64_t)stated[5], &pool,
                           &picture) &&
        source && needed > 0) {
        const double found = atlas_match(&picture, source, stated);
        if (found < needed)
            scene_fault("%s: it does not show this ground: land and sea agree on %.1f %% of its "
                        "shore, where %.1f %% is needed",
                        words, 100 * found, 100 * needed);
    }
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
    check_regions(folder, tool_format("%s", json_lines(answer, "regions")), path);
    if (source)
        check_probes(source, tool_format("%s", json_lines(answer, "probe")), path);
    return scene_verdict(
        folder, source ? "its maps show this ground" : "its maps and regions are whole", source);
}
