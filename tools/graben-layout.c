/* layout: zones in JSON to a painting, an overlay and the overlay's legend. */
#include "base/hash.h"
#include "cli/argfile.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "world/overlay/layout.h"

enum { PAINTING, OVERLAY, MARKS };
enum { MOST_PIXELS = 16384, SEED_STREAM = 0x7a6f6e65 };

#define ZONES "the zones"

static const char *legend, *source;
static int what = -1;
static double width_km = NAN;
static List class_flags;

static const Option options[] = {
    {"what", OPTION_CHOICE(&what, "painting|overlay|marks"), "which of the three to write"},
    {"legend", OPTION_PATH(&legend, "FILE"), "the legend of the zones' classes, in JSON"},
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "refuse zones for a map of another width"},
    {0},
};

static const Tool tool = {"layout", "draw a map that is described as zones", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static uint32_t color_of_class(const char *name) {
    const char *nearest = NULL;
    for (int64_t i = 0; i < class_flags.count; i++) {
        char *words = tool_format("%s", word_at(&class_flags, i));
        const char *flag = next_field(&words, ' ');
        char *colors = next_field(&words, ' ');
        if ((strcmp(flag, "--class=land") != 0 && strcmp(flag, "--class=sea") != 0) ||
            *colors != '#')
            continue;
        if (strcmp(words, name) == 0)
            return need_color(&colors, ',', ZONES);
        if (!nearest || edit_distance(name, words) < edit_distance(name, nearest))
            nearest = words;
    }
    die("%s: \"%s\" is no class with a colour in %s; the nearest is \"%s\"", source, name, legend,
        nearest ? nearest : "");
}

static void read_map(char *words, Layout *layout) {
    const double width_m = need_real(&words, ' ', ZONES), height_m = need_real(&words, ' ', ZONES);
    const double columns = fmax(1, floor(width_m / need_real(&words, ' ', ZONES) + 0.5));
    const double rows = fmax(1, floor(columns * height_m / width_m + 0.5));
    if (fmax(columns, rows) > MOST_PIXELS)
        die("%s: .pixel_m gives %.0f x %.0f pixels, past the limit of %d a side; raise it", source,
            columns, rows, MOST_PIXELS);
    if (fabs(1000 * width_km - width_m) > 1e-6 * width_m)
        die("%s: .size_m is %.10g m wide, and the world %.10g m; make them agree", source, width_m,
            1000 * width_km);
    layout->pixels = frame_of_world((int64_t)columns, (int64_t)rows, width_m / columns, false);
    layout->seed = hash_stream((uint64_t)need_real(&words, ' ', ZONES), SEED_STREAM);
    layout->background_rgb = color_of_class(words);
}

static void read_zone(char *words, Layout *layout) {
    Zone zone = {.parcel_rgb = need_color(&words, ' ', ZONES)};
    zone.centre_rgb = need_color(&words, ' ', ZONES);
    double *const numbers[] = {&zone.west,     &zone.south,    &zone.east,    &zone.north,
                               &zone.centre.x, &zone.centre.y, &zone.radius_m};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = need_real(&words, ' ', ZONES);
    zone.class_rgb = color_of_class(words);
    LIST_PUSH(&layout->zones, Zone, zone);
}

static void read_trail(char *words, bool is_river, Layout *layout) {
    Trail trail = {.rgb = need_color(&words, ' ', ZONES), .is_river = is_river};
    while (*words) {
        const double east = need_real(&words, ' ', ZONES);
        line_push(&trail.line, (Vec3){.x = east, .y = need_real(&words, ' ', ZONES)});
    }
    check(list_status(&trail.line));
    LIST_PUSH(&layout->trails, Trail, trail);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("what");
    tool_require("legend");
    output_refuse_input(command->out, legend);
    if (what != MARKS)
        output_refuse_terminal(command->out);
    const char *path = only_input(command);
    source = input_name(path);
    check(
        argfile_split(tool_format("%s", json_lines(json_flatten("legend.jq", legend), "classify")),
                      &class_flags));

    Layout *layout = tool_array(1, sizeof *layout);
    Text *marks = tool_array(1, sizeof *marks);
    for (char *rest = tool_format("%s", json_flatten("zones.jq", path)); *rest;) {
        char *words = next_field(&rest, '\n');
        const char *tag = next_field(&words, ' ');
        if (strcmp(tag, "map") == 0)
            read_map(words, layout);
        else if (strcmp(tag, "zone") == 0)
            read_zone(words, layout);
        else if (strcmp(tag, "legend") == 0)
            text_add(marks, "%s\n", words);
        else
            read_trail(words, strcmp(tag, "river") == 0, layout);
    }
    check(list_status(&layout->zones));
    check(list_status(&layout->trails));
    if (what == MARKS) {
        output_text(command->out, marks);
        return 0;
    }
    const Picture picture = {.width = layout->pixels.width,
                             .height = layout->pixels.height,
                             .channels = 4,
                             .bits = 8,
                             .pixels = tool_array(frame_cells(&layout->pixels), 4)};
    if (what == PAINTING)
        layout_paint(layout, picture.pixels);
    else
        check(layout_overlay(layout, picture.pixels));
    output_close(picture_write(&picture, output_open(command->out)));
    return 0;
}
