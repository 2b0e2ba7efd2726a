/* chart: the flat world round a window of a globe, and the globe's rivers and marks on it. */
#include "base/records.h"
#include "cli/inputs/keeps.h"
#include "cli/inputs/marks.h"
#include "cli/inputs/waters.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/system.h"
#include "mosaic/water/table.h"
#include "tile/chart/features.h"
#include "tile/chart/ground.h"

/* How far a window's scale may be from true before that is said. */
#define NOTABLE_ERROR 0.01

static double window_m[4] = {NAN}, centre_deg[2] = {NAN};
static const char *rivers, *works_path, *overlay;
static List lock_paths;

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "the ground to serve: its middle is on the map, and its size is true"},
    {"chart-deg", OPTION_REALS(centre_deg, "LONGITUDE,LATITUDE", -360, 360),
     "the chart's centre; by default the nearest of a fixed set"},
    {"lock", OPTION_PATHS(&lock_paths, "FILE"),
     "a lock whose chart to use, if it has detail near the window"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "the input is a chart: write this table on it"},
    {"works", OPTION_PATH(&works_path, "FILE"), "likewise these earthworks"},
    {"overlay", OPTION_PATH(&overlay, "FILE"), "likewise this overlay.json"},
    {0},
};

static const Tool tool = {"chart", "flat ground in true metres, from a globe", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static Vec2 choose_centre(const Frame *globe) {
    const double round_m = frame_world_width_m(globe);
    const Vec2 place_deg = map_to_degrees(
        round_m, (Vec3){window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0});
    if (fabs(centre_deg[1]) > 90)
        die("--chart-deg gives the longitude first, and a latitude from -90 to 90");
    if (tool_given("window-m") && (window_m[2] <= 0 || window_m[3] <= 0))
        die("--window-m needs a width and a height above 0");
    if (fabs(place_deg.y) > 90 + 1e-6)
        die("the middle of --window-m is past a pole: the map runs from 0 to %.10g m north",
            round_m / 2);
    if (tool_given("chart-deg"))
        return (Vec2){centre_deg[0], centre_deg[1]};
    return keeps_chart_centre(&lock_paths, globe, window_m);
}

static void judge_scale(const Frame *chart) {
    const Local local = local_of(chart);
    const double error = chart_scale_error(&local, window_m);
    if (error > CHART_GREATEST_ERROR)
        die("a window of %.6g x %.6g km is too much of a globe %.6g km round to lie flat%s; "
            "--window-m may be about %.2g km square",
            window_m[2] / 1000, window_m[3] / 1000, local.round_m / 1000,
            tool_given("chart-deg") ? ", or is too far from --chart-deg" : "",
            local.round_m / CHART_WINDOWS_ROUND / 1000);
    if (error > NOTABLE_ERROR)
        warn("the globe curves so much under --window-m that lengths at its corners are %.1f %% "
             "too long; make the window smaller",
             100 * error / (1 - error));
}

static int cut_ground(const Command *command) {
    if (!tool_given("chart-deg"))
        tool_require("window-m");
    output_refuse_terminal(command->out);
    const Pass *globe = pass_read(command);
    if (!frame_as_world(globe->frame).sphere)
        die("%s is not a whole globe; any other ground is flat already", globe->source);
    static LocalCrs crs;
    const Frame frame = local_frame(globe->frame, choose_centre(globe->frame), &crs);
    if (tool_given("window-m"))
        judge_scale(&frame);
    Pass *pass = pass_create(command, &frame, &globe->in);
    check_in(globe->source, chart_ground(&globe->in, &pass->made));
    return pass_end(pass);
}

static void move_rivers(const Frame *chart, Text *file) {
    static Waters globe, waters;
    globe = waters_load(rivers, WATER_EVERYWHERE);
    if (globe.wrap_m == 0)
        die("%s is not of a globe", rivers);
    check(chart_waters(chart, &globe, &waters));
    check(water_table_encode(&waters, file));
}

static void move_works(const Frame *chart, Text *file) {
    Earthworks *works = earthworks_load(works_path);
    if (!works->map.wrap)
        die("%s is not of a globe", works_path);
    check(chart_works(chart, works));
    earthworks_add_text(file, works);
}

/* jq lists the places, and then puts them back as they are moved. */
static void move_overlay(const Frame *chart, Text *file) {
    const Local local = local_of(chart);
    const char *json = read_text_file(overlay, EARTHWORKS_MAX_FILE_BYTES);
    Text *both = tool_array(1, sizeof *both);
    text_add(both, "%s [[%.10g,%.10g]", json, frame_world_width_m(chart),
             frame_world_height_m(chart));
    for (char *rest = jq_lines((Jq){"charted.jq", .argument = "list"}, json, overlay); *rest;) {
        char *line = next_line(&rest);
        double place[2];
        need_reals(&line, 2, place, overlay);
        const Vec3 at = local_from_map(&local, (Vec3){place[0], place[1], 0});
        text_add(both, ",[%.2f,%.2f]", at.x, at.y);
    }
    text_add(both, "]");
    check(list_status(both));
    text_add(file, "%s", jq_lines((Jq){"charted.jq", .argument = "put"}, both->items, overlay));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    const char *moved = rivers ? rivers : works_path ? works_path : overlay;
    if (!moved)
        return cut_ground(command);
    if (!!rivers + !!works_path + !!overlay > 1 || tool_given("window-m") ||
        tool_given("chart-deg"))
        die("give one of --window-m, --rivers, --works and --overlay at a time");
    output_refuse_input(command->out, moved);
    const char *path = only_input(command);
    const Frame *chart = &load_grid_unverified(path)->frame;
    if (!local_of(chart).is_chart || chart->width != chart->world_width)
        die("%s is not a chart; graben chart --window-m cuts one", input_name(path));
    Text *file = tool_array(1, sizeof *file);
    (rivers ? move_rivers : works_path ? move_works : move_overlay)(chart, file);
    output_text(command->out, file);
    return 0;
}
