/* init: a world folder that builds as it is, drafted from a painting, invented, or copied from the
 * demo. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/frame.h"
#include "world/paint/invent.h"

enum { PAINTING, LEGEND, PLANET, MARKS, FILES };
enum { AS_CLASSES, AS_UPLIFT };
enum { SEA_COLOR_RADIUS = 40 };

static const char *const NAMES[FILES] = {"painting.png", "legend.json", "planet.json",
                                         "marks.json"};

static const char *painting_path, *sea;
static Draft draft = {.width_km = 100, .cell_m = NAN, .seed = 1};
static bool no_wrap, is_random;
static double land_share = 0.32;
static int reading = -1;

static const Option options[] = {
    {"painting", OPTION_PATH(&painting_path, "PNG"),
     "the map; without one or --random, the world is a copy of the demo"},
    {"random", OPTION_FLAG(&is_random), "invent the map, from the plates that the seed gives"},
    {"land-share", OPTION_REAL(&land_share, 0.01, 0.9), "how much of an invented map is land"},
    {"sea", OPTION_TEXT(&sea, "COLOUR,..."),
     "the sea's colours in hex, in place of a guess; transparent and none are allowed too"},
    {"width-km", OPTION_REAL(&draft.width_km, 0.1, 1e6),
     "the map's width, or a planet's circumference"},
    {"cell-m", OPTION_REAL(&draft.cell_m, 0.1, FRAME_MAX_CELL_M),
     "the size of a cell; by default what builds in seconds"},
    {"wrap", OPTION_FLAG(&draft.wrap),
     "the east edge meets the west edge; by default a guess, and so with --random"},
    {"no-wrap", OPTION_FLAG(&no_wrap), "it does not"},
    {"as", OPTION_CHOICE(&reading, "classes|uplift"),
     "read the map as flat colours, or as greys that give the rate of uplift; by default a guess"},
    {"seed", OPTION_SEED(&draft.seed), "the world's seed"},
    {0},
};

static const Tool tool = {"init", "draft a world folder from a painting, or from nothing", "DIR", 0,
                          options};

static const Text *contents[FILES];
static const char *written[FILES]; /* until all are */

static void remove_written(void) {
    for (int i = 0; i < FILES; i++)
        if (written[i])
            unlink(written[i]);
}

static void write_world(const char *folder) {
    const char *paths[FILES];
    for (int i = 0; i < FILES; i++) {
        struct stat info;
        paths[i] = tool_format("%s/%s", folder, NAMES[i]);
        if (!contents[i] || lstat(paths[i], &info) != 0)
            continue;
        if (i != PAINTING || info.st_size != contents[i]->count ||
            memcmp(read_file(paths[i], info.st_size)->items, contents[i]->items,
                   (size_t)info.st_size) != 0)
            die("%s exists, and init replaces nothing; name a new folder", paths[i]);
        contents[i] = NULL; /* the painting is already in its place */
    }
    make_folders(folder);
    atexit(remove_written);
    for (int i = 0; i < FILES; i++)
        if (contents[i]) {
            output_text(paths[i], contents[i]);
            written[i] = paths[i];
        }
    memset(written, 0, sizeof written);
}

static void take_sea_as_given(Survey *survey) {
    survey->sea_reason = "what --sea names";
    for (char *rest = tool_format("%s", sea); *rest && strcmp(sea, "none") != 0;) {
        rest += strspn(rest, " ");
        const char *word = next_field(&rest, ',');
        uint32_t rgb = COLOR_CLEAR;
        if (strcmp(word, "transparent") != 0 && !parse_color(word, &rgb))
            die("--sea takes hex colours such as '#1b3a6b', not \"%s\"", word);
        const int nearest = survey_nearest(survey, rgb);
        if (nearest < 0)
            die("--sea names %s, but the painting has no such pixels", word);
        if (color_distance2(survey->classes[nearest].rgb, rgb) >
            SEA_COLOR_RADIUS * SEA_COLOR_RADIUS)
            die("--sea names %s, but the painting's nearest colour is #%06x", word,
                survey->classes[nearest].rgb);
        survey->classes[nearest].kind = GUESS_SEA;
    }
}

static void report_survey(const Survey *survey) {
    const char *seas = "";
    double land = 0;
    for (const Guess *guess = survey->classes; guess < survey->classes + survey->count; guess++) {
        land += guess->kind == GUESS_LAND ? guess->share : 0;
        if (guess->kind == GUESS_SEA)
            seas = tool_format("%s%s%s", seas, *seas ? "," : "",
                               guess->rgb == COLOR_CLEAR ? "transparent"
                                                         : tool_format("#%06x", guess->rgb));
        else if (guess->rgb == COLOR_CLEAR)
            note("took the transparent %.1f %% for unpainted land; add transparent to --sea if it "
                 "is water",
                 100 * guess->share);
    }
    note("took %s for sea (%s), which leaves %.1f %% land%s", *seas ? seas : "nothing",
         survey->sea_reason, 100 * land, sea ? "" : "; --sea overrules that");
    note("found %d class%s, and guessed their rates: tune them in legend.json", survey->count,
         survey->count == 1 ? "" : "es");
}

static Frame settle_scale(int64_t width_px, int64_t height_px) {
    Frame frame;
    draft_scale(&draft, width_px, height_px);
    check(frame_fit(width_px, height_px, 1000 * draft.width_km, draft.cell_m, draft.wrap, &frame));
    return frame;
}

/* With no survey, the painting is a greyscale map of uplift. */
static void write_draft(const char *folder, const Frame *frame, const Survey *survey) {
    static Text planet, legend;
    if (survey) {
        draft_legend(&legend, &draft, survey);
        contents[LEGEND] = &legend;
    }
    draft_planet(&planet, &draft, survey);
    contents[PLANET] = &planet;
    write_world(folder);
    note("%g km wide, %s, in %lld x %lld cells of %g m", draft.width_km,
         draft.wrap ? "wrapping" : "not wrapping", (long long)frame->width,
         (long long)frame->height, draft.cell_m);
}

static void invent_world(const char *folder) {
    static Survey survey;
    static Pool pool;
    static Text png;
    Picture picture;
    draft.wrap = !no_wrap;
    check(invent_painting(&draft, land_share, &pool, &picture, &survey));
    const Frame frame = settle_scale(picture.width, picture.height);
    check(picture_encode(&picture, &png));
    contents[PAINTING] = &png;
    write_draft(folder, &frame, &survey);
    note("painted the world of seed %lld; another --seed gives another", (long long)draft.seed);
}

static void draft_world(const char *folder) {
    static Survey survey;
    static Pool pool;
    Picture picture;
    Census census;
    contents[PAINTING] = read_file(painting_path, PICTURE_MAX_FILE_BYTES);
    check_in(painting_path, picture_decode(contents[PAINTING], 8, &pool, &picture));
    check(census_take(&picture, &pool, &census));
    draft.wrap = draft.wrap || (!no_wrap && survey_wraps(&census));
    const Frame frame = settle_scale(census.width, census.height);
    uint32_t rgb = 0;
    const bool sea_is_black = !sea || (parse_color(sea, &rgb) && rgb == 0);
    const bool has_classes =
        reading < 0 ? !sea_is_black || !survey_is_gradient(&census) : reading == AS_CLASSES;
    if (!has_classes && (!sea_is_black || !survey_is_grey(&census)))
        die("--as uplift needs a greyscale picture, whose sea is black");
    if (has_classes) {
        survey_classes(&census, &survey);
        (sea ? take_sea_as_given : survey_guess_sea)(&survey);
        check(survey_guess_relief(&census, &survey));
    }
    write_draft(folder, &frame, has_classes ? &survey : NULL);
    if (has_classes)
        report_survey(&survey);
    else
        note("took the greys for uplift, from sea at black (#000000) to %g mm/yr at white; --as "
             "overrules that",
             draft.top_uplift_mm_yr);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (command->operands.count != 1 || !*word_at(&command->operands, 0))
        die("name one folder, as in: graben init myworld --painting map.png");
    if (draft.wrap && no_wrap)
        die("give --wrap or --no-wrap, not both");
    const char *folder = word_at(&command->operands, 0);
    if (is_random && (painting_path || sea || reading >= 0))
        die("--random invents a painting, so it takes no --painting, --sea or --as");
    if (tool_given("land-share"))
        tool_require("random");
    if (is_random) {
        invent_world(folder);
    } else if (painting_path) {
        draft_world(folder);
    } else {
        for (const Option *option = options; option->name; option++)
            if (tool_given(option->name))
                die("--%s needs --painting or --random; without them, init copies the demo, whose "
                    "planet.json "
                    "you can edit",
                    option->name);
        for (int i = 0; i < FILES; i++)
            contents[i] =
                read_file(shared_file(tool_format("demo/%s", NAMES[i])), PICTURE_MAX_FILE_BYTES);
        write_world(folder);
    }
    Text *quoted = tool_array(1, sizeof *quoted);
    text_add_word(quoted, folder);
    note("now run: graben make -C %s", text_string(quoted));
    return 0;
}
