#include "cli/inputs/marks.h"

#include "cli/inputs/classes.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/system.h"

enum {
    COLOR,
    WIDTH,
    GRADE,
    STRAY,
    PAD,
    JITTER,
    GENERATE,
    COVER,
    TREELINE,
    PATCH,
    COUNT,
    SPACING,
    SLOPE,
    HEIGHT
};

/* overlay.jq has checked the ranges. */
const SpecKey MARK_KEYS[] = {
    {"color", 0, 0},          {"width_m", 0.5, 200},     {"max_grade_deg", 1, 35},
    {"stray_m", 0, 1e5},      {"pad_radius_m", 0, 5000}, {"coast_jitter", 0, 1},
    {"generate", 0, 1},       {"cover", 0, 1},           {"treeline", 0, 1},
    {"patch_m", 1e-3, 1e9},   {"count", 0, 2000},        {"spacing_m", 1e-3, 1e9},
    {"max_slope_deg", 0, 89}, {"height_m", 1, 1e6},      {0}};

static Mark parse_mark(char *line) {
    const MarkKind kind = mark_kind_named(next_field(&line, ' '));
    const Spec spec = spec_parse("marks", line, MARK_KEYS);
    return (Mark){.name = spec.name,
                  .kind = kind,
                  .rgb = (uint32_t)spec.values[COLOR],
                  .width_m = spec_value_or(&spec, WIDTH, 6),
                  .grade = tan_deg(spec_value_or(&spec, GRADE, 12)),
                  .stray_m = spec_value_or(&spec, STRAY, 0),
                  .pad_radius_m = spec.values[PAD],
                  .height_m = spec.values[HEIGHT],
                  .coast_jitter = spec_value_or(&spec, JITTER, kind == MARK_COAST ? 0 : 1),
                  .generate = {.is_on = spec.values[GENERATE] > 0,
                               .cover = spec_value_or(&spec, COVER, 0.35),
                               .treeline = spec_value_or(&spec, TREELINE, 0.85),
                               .patch_m = spec.values[PATCH],
                               .count = spec_value_or(&spec, COUNT, 12),
                               .spacing_m = spec.values[SPACING],
                               .max_slope = tan_deg(
                                   spec_value_or(&spec, SLOPE, kind == MARK_FOREST ? 42 : 10))}};
}

static void bar_class(const char *path, Mark *mark, const Layer *classes, const char *name) {
    if (!classes->label_count)
        die("%s: \"%s\" has not_classes, but the ground has no named classes", path, mark->name);
    int nearest = 0;
    for (int c = 0; c < classes->label_count; c++) {
        if (strcmp(name, classes->labels[c].name) == 0) {
            mark->generate.not_class[c] = true;
            return;
        }
        if (edit_distance(name, classes->labels[c].name) <
            edit_distance(name, classes->labels[nearest].name))
            nearest = c;
    }
    die("%s: the not_classes of \"%s\" name \"%s\", which is no class; the nearest is \"%s\"", path,
        mark->name, name, classes->labels[nearest].name);
}

static void add_place(const char *path, Mark *mark, bool is_generated, char *words) {
    double at[2];
    need_reals(&words, COUNT_OF(at), at, path);
    LIST_PUSH(&mark->places, ListedPlace, (ListedPlace){words, {at[0], at[1], 0}, is_generated});
    check(list_status(&mark->places));
}

/* Whether a mark's "generated" is of this seed and this world. overlay.jq has compared its recipe.
 */
static bool is_current(const OverlayFiles *files, const Frame *world, char *words) {
    double width_km;
    const int64_t seed = need_integer(&words, -1, INT64_MAX, files->marks);
    need_reals(&words, 1, &width_km, files->marks);
    return (!files->seed || *files->seed == seed) &&
           fabs(1000 * width_km - map_size(world).width_m) <= world->cell_m;
}

static const Marks *marks_load(const OverlayFiles *files, const Frame *world,
                               const Layer *classes) {
    const char *path = files->marks;
    Marks *marks = tool_array(1, sizeof *marks);
    marks->items[marks->count++] = (Mark){.name = "none", .coast_jitter = 1};
    for (char *rest = tool_format("%s", path ? json_flatten("overlay.jq", path) : ""); *rest;) {
        char *line = next_field(&rest, '\n');
        const char *tag = next_field(&line, ' ');
        Mark *last = &marks->items[marks->count - 1];
        if (strcmp(tag, "mark") == 0)
            marks->items[marks->count++] = parse_mark(line);
        else if (strcmp(tag, "data") == 0)
            last->data = line;
        else if (strcmp(tag, "avoid") == 0 && classes)
            bar_class(path, last, classes, line);
        else if (strcmp(tag, "place") == 0)
            add_place(path, last, false, line);
        else if (strcmp(tag, "generated") == 0)
            last->generate.is_listed = is_current(files, world, line);
        else if (strcmp(tag, "town") == 0 && last->generate.is_listed)
            add_place(path, last, true, line);
    }
    return marks;
}

void overlay_refuse_output(const OverlayFiles *files, const char *out) {
    const char *const paths[] = {files->marks, files->overlay, files->painting};
    for (int i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            output_refuse_input(out, paths[i]);
}

static PictureHead read_head(const char *path) {
    PictureHead head;
    check_in(path, picture_read_head(read_file(path, PICTURE_MAX_FILE_BYTES), &head));
    return head;
}

Frame overlay_pixels(const OverlayFiles *files, const Frame *otherwise) {
    if (!files->painting && !files->overlay)
        return *otherwise;
    const PictureHead head = read_head(files->painting ? files->painting : files->overlay);
    return frame_of_world(head.width, head.height, 1, false);
}

static void check_overlay(const OverlayFiles *files, const Frame *pixels, const Frame *world) {
    if (!files->marks)
        die("--overlay needs its legend; give --marks too");
    const PictureHead head = read_head(files->overlay);
    if (head.width != pixels->width || head.height != pixels->height)
        die("%s: the overlay is %lld x %lld pixels, and the painting %lld x %lld; make them the "
            "same size",
            files->overlay, (long long)head.width, (long long)head.height, (long long)pixels->width,
            (long long)pixels->height);
    const double rows = (double)(world->width * head.height) / (double)head.width;
    if (fabs(rows - (double)world->height) > 1)
        die("%s: the overlay is %lld x %lld pixels, which is not the shape of the world's %lld x "
            "%lld cells; give it the painting's size",
            files->overlay, (long long)head.width, (long long)head.height, (long long)world->width,
            (long long)world->height);
    if (!head.has_alpha)
        die("%s: the overlay has no alpha channel, and only transparency is blank; export it as "
            "RGBA with no background",
            files->overlay);
}

Overlay *overlay_load(const OverlayFiles *files, const Frame *world, const Layer *classes) {
    Overlay *overlay = tool_array(1, sizeof *overlay);
    overlay->marks = marks_load(files, world, classes);
    overlay->map = map_size(world);
    const Frame size = overlay_pixels(files, world);
    overlay->pixels = frame_of_world(size.width, size.height,
                                     overlay->map.width_m / (double)size.width, world->wrap);
    overlay->pixels.sphere = world->sphere && size.width == 2 * size.height;
    if (!files->overlay) {
        check(overlay_read(overlay, NULL));
        return overlay;
    }
    check_overlay(files, &overlay->pixels, world);
    Pool *pool = tool_array(1, sizeof *pool);
    Picture picture;
    check_in(files->overlay,
             picture_decode(read_file(files->overlay, PICTURE_MAX_FILE_BYTES), 8, pool, &picture));
    check_in(files->overlay, overlay_read(overlay, &picture));
    pool_free(pool);
    return overlay;
}

Earthworks *earthworks_load(const char *path) {
    Earthworks *works = tool_array(1, sizeof *works);
    check_in(input_name(path),
             earthworks_parse(tool_format("%s", read_text_file(path, EARTHWORKS_MAX_FILE_BYTES)),
                              works));
    return works;
}

Earthworks *earthworks_load_for(const char *path, const Frame *tile) {
    Earthworks *works = earthworks_load(path);
    const MapSize map = map_size(tile);
    if (fabs(map.width_m - works->map.width_m) > tile->cell_m ||
        fabs(map.height_m - works->map.height_m) > tile->cell_m || map.wrap != works->map.wrap)
        die("%s is for a world of %.10g x %.10g m%s, and the input is of one of %.10g x %.10g m%s; "
            "run graben mark on this world",
            path, works->map.width_m, works->map.height_m, works->map.wrap ? " that wraps" : "",
            map.width_m, map.height_m, map.wrap ? " that wraps" : "");
    return works;
}
