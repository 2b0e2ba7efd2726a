/* section: a cross-section of a volume, or a plan of each level of its cavities. */
#include <string.h>

#include "cli/inputs/fonts.h"
#include "cli/inputs/mosaic.h"
#include "cli/inputs/points.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "draw/section/drawing.h"

static SectionDrawing drawing = {.width_px = 1600};
static Transect transect = {.range_m = {NAN, NAN}, .exaggeration = NAN};
static double window_m[4] = {NAN};
static List at_texts, level_texts;
static const char *points_path, *font;
static bool plan;

static const Option options[] = {
    {"at", OPTION_TEXTS(&at_texts, "EAST,NORTH"),
     "a point of the section's line; give two or more; by default it runs east through the middle"},
    {"points", OPTION_PATH(&points_path, "FILE"), "a table of such points"},
    {"range-m", OPTION_REALS(transect.range_m, "LOW,HIGH", -1e6, 1e6),
     "the heights that a section shows"},
    {"exaggeration", OPTION_REAL(&transect.exaggeration, 0.01, 100), "of a section's heights"},
    {"plan", OPTION_FLAG(&plan), "draw a plan of each level, and not a section"},
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e9, 1e9),
     "the ground that a plan looks under; by default all the tiles"},
    {"level-m", OPTION_TEXTS(&level_texts, "HEIGHT"),
     "once for each level of a plan; by default the heights at which most floor lies"},
    {"title", OPTION_TEXT(&drawing.title, "TEXT"), "the heading"},
    {"width-px", OPTION_INTEGER(&drawing.width_px, 300, 6000), "the picture's width"},
    {"font", OPTION_PATH(&font, "FILE"), "a TrueType or OpenType font to letter in"},
    {0},
};

static const Tool tool = {"section", "draw a cross-section, or a plan of each level", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static Extent extent_of_tiles(const Mosaic *ground) {
    Extent all = EXTENT_EMPTY;
    for (int64_t i = 0; i < mosaic_tile_count(ground); i++) {
        const Frame frame = mosaic_tile_frame(ground, i);
        const Extent one = extent_of_frame(&frame);
        all = extent_with(extent_with(all, one.west, one.south, 0), one.east, one.north, 0);
    }
    return all;
}

static void draw_section(const Command *command, const Mosaic *ground) {
    static List points;
    for (int64_t i = 0; i < at_texts.count; i++)
        points_add_flag(&points, "at", word_at(&at_texts, i));
    if (points_path) {
        output_refuse_input(command->out, points_path);
        points_add_file(&points, points_path);
    }
    if (points.count == 1 || points.count > DRAWING_MAX_POINTS)
        die("a line has 2 to %d points, not %lld", DRAWING_MAX_POINTS, (long long)points.count);
    const Extent all = extent_of_tiles(ground);
    Vec2 *line = tool_array(points.count + 2, sizeof *line);
    line[0] = (Vec2){all.west, (all.south + all.north) / 2};
    line[1] = (Vec2){all.east, line[0].y};
    for (int64_t i = 0; i < points.count; i++) {
        const Vec3 *point = (const Vec3 *)points.items + i;
        line[i] = (Vec2){point->x, point->y};
        mosaic_from_map(ground, &line[i].x, &line[i].y);
    }
    transect.points = line;
    transect.count = points.count ? points.count : 2;
    check(section_draw(&drawing, &transect));
    note("heights from %g to %g m, exaggerated %g times", transect.range_m[0], transect.range_m[1],
         transect.exaggeration);
}

static void draw_plan(const Mosaic *ground) {
    Storeys storeys = {.window = extent_of_tiles(ground), .count = (int)level_texts.count};
    window_on(mosaic_frame(ground), window_m);
    if (tool_given("window-m"))
        storeys.window = (Extent){window_m[0], window_m[1], window_m[0] + window_m[2],
                                  window_m[1] + window_m[3]};
    if (level_texts.count > DRAWING_MAX_LEVELS)
        die("a sheet has at most %d levels", DRAWING_MAX_LEVELS);
    for (int i = 0; i < storeys.count; i++)
        if (!parse_real(word_at(&level_texts, i), &storeys.levels_m[i]))
            die("--level-m takes a height in metres, not \"%s\"", word_at(&level_texts, i));
    check(storeys_draw(&drawing, &storeys));
    const char *heights = "";
    for (int i = 0; i < storeys.count; i++)
        heights = tool_format("%s%s%.0f", heights, i ? ", " : "", storeys.levels_m[i]);
    note("levels at %s m", heights);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (plan ? at_texts.count || points_path || tool_given("range-m") || tool_given("exaggeration")
             : tool_given("window-m") || level_texts.count)
        die("--window-m and --level-m are for a --plan; --at, --points, --range-m and "
            "--exaggeration are for a section");
    if (transect.range_m[1] - transect.range_m[0] < 1)
        die("--range-m must rise by a metre or more");
    if (tool_given("window-m") && (window_m[2] <= 0 || window_m[3] <= 0))
        die("--window-m needs a width and a height above 0");
    const char *title = drawing.title = drawing.title ? drawing.title : plan ? "Plan" : "Section";
    if (strlen(title) > 200 || !is_printable_line(title))
        die("--title takes one line of UTF-8, of up to 200 bytes");
    output_refuse_terminal(command->out);
    Mosaic *ground = open_ground(command);
    check(underground_open(ground, &drawing.underground));
    if (!drawing.underground)
        die("%s has no volume; run graben volume, or set \"volumes\" in planet.json",
            input_name(only_input(command)));
    drawing.lettering = fonts_load(font);
    if (!lettering_covers(drawing.lettering, drawing.title))
        warn("the fonts lack some letters of the title%s",
             by_hand("; name one that has them with --font"));
    if (plan)
        draw_plan(ground);
    else
        draw_section(command, ground);
    Picture picture;
    check(drawing_finish(&drawing, &picture));
    output_close(picture_write(&picture, output_open(command->out)));
    return 0;
}
