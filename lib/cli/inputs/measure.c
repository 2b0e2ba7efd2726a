#include "cli/inputs/measure.h"

#include "base/hash.h"
#include "cli/inputs/evidence.h"
#include "cli/output.h"
#include "cli/pass.h"

static double elevation_m[2] = {NAN, NAN}, window_m = NAN, channel_area_m2 = NAN;
static const char *painted_path;

static const Option options[] = {
    {"elevation-m", OPTION_REALS(elevation_m, "LOW,HIGH", -1e9, 1e9),
     "what 16-bit heights span, to see how much is used and how much clips"},
    {"painted", OPTION_PATH(&painted_path, "GRID"), "the painted land, from graben classify"},
    {"relief-window-m", OPTION_REAL(&window_m, 0, 1e9),
     "side of the square that local relief is taken over; by default 1000, or 5 cells if that is "
     "more"},
    {"channel-area-m2", OPTION_REAL(&channel_area_m2, 0, 1e18),
     "drainage area at which a channel starts; by default 250000, or 64 cells if that is more"},
};

const Option *measure_options_and(const Option *own) {
    int count = 0;
    while (own[count].name)
        count++;
    Option *all = tool_array(COUNT_OF(options) + count + 1, sizeof *all);
    memcpy(all, options, sizeof options);
    memcpy(all + COUNT_OF(options), own, (size_t)count * sizeof *own);
    return all;
}

void check_elevation(const double range_m[2]) {
    if (range_m[0] >= range_m[1])
        die("--elevation-m takes LOW,HIGH, but %g is not below %g", range_m[0], range_m[1]);
}

static const Layer *named_by_number(const Layer *classes, int count) {
    Layer *named = tool_array(1, sizeof *named);
    ClassLabel *labels = tool_array(count, sizeof *labels);
    for (int i = 0; i < count; i++)
        labels[i] = (ClassLabel){tool_format("class %d", i), hash_mix((uint32_t)i + 1) & 0xbfbfbf};
    *named = *classes;
    named->labels = labels;
    named->label_count = count;
    return named;
}

const Layer *pass_find_classes(const Pass *pass) {
    const Layer *classes = grid_find(&pass->in, "class");
    if (!classes)
        return NULL;
    if (classes->type != LAYER_U8)
        die("%s: layer \"class\" is not u8; make it with graben classify", pass->source);
    uint8_t top = 0;
    const uint8_t *values = classes->data;
    for (int64_t i = 0, cells = frame_cells(pass->frame); i < cells; i++)
        top = values[i] > top ? values[i] : top;
    if (!classes->label_count && top < GRID_MAX_CLASSES)
        return named_by_number(classes, top + 1);
    if (top >= classes->label_count)
        die("%s: layer \"class\" holds the value %d, but names only %d classes; make it with "
            "graben classify",
            pass->source, top, classes->label_count);
    return classes;
}

Pass *pass_read_other(const Command *command, const char *path) {
    Command *other = tool_array(1, sizeof *other);
    const char **paths = tool_array(1, sizeof *paths);
    output_refuse_input(command->out, path);
    paths[0] = path;
    *other = (Command){.tool = command->tool, .inputs = {.items = paths, .count = 1}};
    return pass_read(other);
}

static const uint8_t *read_painted(const Pass *pass) {
    Pass *painted = pass_read_other(pass->command, painted_path);
    Text *differences = tool_array(1, sizeof *differences);
    if (frame_differences(pass->frame, painted->frame, ", ", differences))
        die("%s and --painted %s cover different ground: %s", pass->source, painted->source,
            text_string(differences));
    need_layer(&painted->in, painted->source, "land");
    return pass_find_mask(painted, "land");
}

Measured *measure_pass(Pass *pass, double cell_m, bool with_painted) {
    check_elevation(elevation_m);
    StatsInputs inputs = {{.frame = pass->frame, .height = pass_need_f32(pass, "height")},
                          .history = text_string(&pass->in.history),
                          .elevation_m = {elevation_m[0], elevation_m[1]}};
    MeasuredGround *terrain = &inputs.terrain;
    terrain->land = pass_find_mask(pass, "land");
    terrain->classes = pass_find_classes(pass);
    terrain->water_m = pass_find_f32(pass, "water");
    terrain->cover = pass_find_codes(pass, "water_cover");
    terrain->window_m = isnan(window_m) ? usual_window_m(cell_m) : window_m;
    terrain->channel_area_m2 =
        isnan(channel_area_m2) ? usual_channel_area_m2(cell_m) : channel_area_m2;
    if (with_painted && painted_path)
        inputs.painted_land = read_painted(pass);
    Measured *measured = tool_array(1, sizeof *measured);
    check_in(pass->source, findings_make(&inputs, &measured->findings));
    measured->terrain = *terrain;
    measured->evidence = evidence_read(pass, &measured->terrain);
    check(judge_ground(&measured->evidence, &measured->findings, &measured->remarks));
    return measured;
}

void output_results(const Command *command, const Results *results, const Results *other,
                    bool json) {
    Text *text = tool_array(1, sizeof *text);
    check(results_status(results));
    (json ? results_add_json : results_add_text)(text, results, other);
    output_text(command->out, text);
}

void echo_warnings(const Command *command, const Results *results, bool json) {
    char *const lines = tool_format("%s", text_string(&results->warnings));
    for (char *rest = lines; *rest && (json || command->out);) {
        const WarningPlace place = results_warning_place(results, rest - lines);
        warn_at(place.east_m, place.north_m, "%s", next_field(&rest, '\n'));
    }
}
