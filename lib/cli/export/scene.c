#include "cli/export/scene.h"

#include <stdarg.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/jq.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "draw/map/raster.h"
#include "draw/relief/tint.h"

enum { MOST_FAULTS_SHOWN = 12, SURVEY_PIXELS = 256, MAX_MANIFEST_BYTES = 1 << 28 };

static int64_t faults;

static void find_tiles_window(const Mosaic *ground, const double whole_m[4], double window_m[4]) {
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int64_t i = 0; i < mosaic_tile_count(ground); i++) {
            const Frame frame = mosaic_tile_frame(ground, i);
            double tile_m[4];
            layout_window_of(&frame, tile_m);
            low = fmin(low, tile_m[axis]);
            high = fmax(high, tile_m[axis] + tile_m[axis + 2]);
        }
        const double end = whole_m[axis] + whole_m[axis + 2];
        window_m[axis] = isinf(low) ? whole_m[axis] : fmax(low, whole_m[axis]);
        window_m[axis + 2] = (isinf(low) ? end : fmin(high, end)) - window_m[axis];
    }
}

static void check_window(const Frame *frame, const double whole_m[4], const double window_m[4]) {
    if (window_m[2] < frame->cell_m / 2 || window_m[3] < frame->cell_m / 2)
        die("the window is %g by %g m; give WEST,SOUTH,WIDTH,HEIGHT, at least a cell of %g m each "
            "way",
            window_m[2], window_m[3], frame->cell_m);
    for (int axis = 0; axis < 2; axis++) {
        const double slack_m = axis == 0 && frame_wraps(frame) ? whole_m[2] : 0;
        const double start_m = window_m[axis] - whole_m[axis];
        if (start_m + window_m[axis + 2] <= -slack_m || start_m >= whole_m[axis + 2] + slack_m)
            die("the window lies off the ground, which covers %.10g,%.10g,%.10g,%.10g", whole_m[0],
                whole_m[1], whole_m[2], whole_m[3]);
        if (slack_m == 0 &&
            fmax(-start_m, start_m + window_m[axis + 2] - whole_m[axis + 2]) > frame->cell_m)
            warn("the window passes the ground's %s edge, which is drawn out to fill it; move the "
                 "window inside",
                 axis ? "south or north" : "west or east");
    }
}

Scene scene_within(Scene scene, const double window_m[4]) {
    if (isnan(window_m[0]))
        return scene;
    double whole_m[4];
    layout_window_of(mosaic_frame(scene.ground), whole_m);
    memcpy(scene.window_m, window_m, sizeof scene.window_m);
    window_on(mosaic_frame(scene.ground), scene.window_m);
    check_window(mosaic_frame(scene.ground), whole_m, scene.window_m);
    scene.is_given = true;
    return scene;
}

Scene scene_open(const Command *command, const double window_m[4]) {
    if (!command->out || strcmp(command->out, "-") == 0)
        die("this writes a folder; name it with --out");
    Scene scene = {.ground = open_ground(command), .source = input_name(only_input(command))};
    double whole_m[4];
    layout_window_of(mosaic_frame(scene.ground), whole_m);
    find_tiles_window(scene.ground, whole_m, scene.window_m);
    return scene_within(scene, window_m);
}

double scene_land_top_m(const Scene *scene, double given_m) {
    if (!isnan(given_m))
        return given_m;
    Pool pool = {0};
    MapRaster patch = patch_over(mosaic_frame(scene->ground), scene->window_m, SURVEY_PIXELS);
    check(patch_read(scene->ground, 0, &pool, &patch));
    check(tint_ceiling(&(Relief){.frame = &patch.frame, .height = patch.height}, &given_m));
    pool_free(&pool);
    return fmax(given_m, 1);
}

void scene_refuse_outside(const double range_m[2], double low_m, double high_m) {
    if (low_m < range_m[0] || high_m > range_m[1])
        die("the heights run from %g to %g m, outside elevation_m%s %g to %g; [%.0f, %.0f] would "
            "fit",
            low_m, high_m, by_hand(" (--elevation-m)"), range_m[0], range_m[1],
            floor(fmin(low_m, range_m[0])), ceil(fmax(high_m, range_m[1])));
}

void scene_begin_manifest(const Scene *scene, const char *kind, const char *world_to_map,
                          Json *json) {
    json_object(json, NULL);
    json_string(json_break(json, 2), "kind", kind);
    json_real(json_break(json, 2), "source_cell_m", NULL, mosaic_frame(scene->ground)->cell_m);
    json_reals(json_break(json, 2), "window_m", NULL, scene->window_m, 4);
    json_raw(json_break(json, 2), "world_to_map", "%s", world_to_map);
}

const char *scene_world_to_map(const Scene *scene, bool from_x_z) {
    const double *window_m = scene->window_m, north = from_x_z ? -1 : 1;
    Json *json = &(Json){.text = tool_array(1, sizeof(Text))};
    json_object(json, NULL);
    json_raw(json, "from", from_x_z ? "[\"x\", \"z\"]" : "[\"east\", \"north\"]");
    JSON_REALS(json, "east_m", NULL, 1, 0, 0);
    JSON_REALS(json, "north_m", NULL, 0, north, 0);
    JSON_REALS(json, "u", NULL, 1 / window_m[2], 0, -window_m[0] / window_m[2]);
    JSON_REALS(json, "v", NULL, 0, -north / window_m[3], 1 + window_m[1] / window_m[3]);
    json_end(json);
    return text_string(json->text);
}

const char *scene_ask(const char *question, const char *json, const char *name) {
    return jq_lines((Jq){"manifests.jq", .argument = question}, json, name);
}

const char *scene_ask_file(const char *question, const char *path) {
    return scene_ask(question, read_text_file(path, MAX_MANIFEST_BYTES), path);
}

Mosaic *scene_open_ground(const char *path, double cell_m) {
    if (!path)
        return NULL;
    Mosaic **source = tool_array(1, sizeof(Mosaic *));
    const char *coarse = tool_format("%s/world.grid", path);
    if (access(coarse, R_OK) == 0 && load_grid_unverified(coarse)->frame.cell_m == cell_m)
        path = coarse;
    check(mosaic_open(path, source));
    return *source;
}

bool scene_read(const char *folder, const char *name, Text *file) {
    Text path = {0};
    text_add(&path, "%s/%s", folder, name);
    const Status status = file_read(text_string(&path), MAX_MANIFEST_BYTES, file);
    list_free(&path);
    if (status.failed)
        scene_fault("%s: %s", name, status.cause);
    return !status.failed;
}

bool scene_read_picture(const char *folder, const char *name, int64_t width, int64_t height,
                        Pool *pool, Picture *picture) {
    Text file = {0};
    const bool is_read = scene_read(folder, name, &file);
    Status status = is_read ? picture_decode(&file, 8, pool, picture) : OK;
    list_free(&file);
    if (is_read && !status.failed && (picture->width != width || picture->height != height))
        status = FAIL("it is %lld by %lld pixels, not %lld by %lld", (long long)picture->width,
                      (long long)picture->height, (long long)width, (long long)height);
    if (status.failed)
        scene_fault("%s: %s", name, status.cause);
    return is_read && !status.failed;
}

void scene_fault(const char *format, ...) {
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
#pragma omp critical(scene_fault)
    if (faults++ < MOST_FAULTS_SHOWN)
        warn("%s", line);
}

int scene_verdict(const char *folder, const char *checked, bool has_source) {
    if (faults)
        warn("%s fails its check, with %lld fault%s", folder, (long long)faults,
             faults > 1 ? "s" : "");
    else
        note("%s is sound: %s%s", folder, checked,
             has_source ? "" : "; give --source to compare it with the ground");
    return faults ? EXIT_DIFFERENT : 0;
}
