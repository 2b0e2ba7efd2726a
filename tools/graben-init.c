/* init: a world folder that builds as it is, drafted from a painting, invented, or copied from the
 * demo. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/frame.h"
#include "init/guess.h"
#include "world/paint/invent.h"

enum { PAINTING, LEGEND, PLANET, MARKS, PROOF, FILES };

static const char *names[FILES] = {"painting.png", "legend.json", "planet.json", "marks.json",
                                   "guess.png"};

static Told told = {.sea_level = -1, .as = AS_GUESSED};
static Draft draft = {.width_km = 100, .cell_m = NAN, .seed = 1, .painting = "painting.png"};
static bool is_random;
static double land_share = 0.32;

static const Option options[] = {
    {"painting", OPTION_PATH(&told.path, "FILE"),
     "the map, as a PNG, JPEG, WebP, TIFF, BMP or GIF; without one or --random, the world is a "
     "copy of the demo"},
    {"random", OPTION_FLAG(&is_random), "invent the map, from the plates that the seed gives"},
    {"land-share", OPTION_REAL(&land_share, 0.01, 0.9), "how much of an invented map is land"},
    {"sea", OPTION_TEXT(&told.sea, "COLOUR,..."),
     "the sea's colours in hex, in place of a guess; transparent and none are allowed too"},
    {"sea-level", OPTION_INTEGER(&told.sea_level, 0, 65535),
     "the lightest grey of a grey map that is sea, of 255, or of 65535 in a 16-bit file"},
    {"width-km", OPTION_REAL(&draft.width_km, 0.1, 1e6),
     "the map's width, or a planet's circumference"},
    {"cell-m", OPTION_REAL(&draft.cell_m, 0.1, FRAME_MAX_CELL_M),
     "the size of a cell; by default what builds in seconds"},
    {"wrap", OPTION_FLAG(&draft.wrap),
     "the east edge meets the west edge; by default a guess, and so with --random"},
    {"no-wrap", OPTION_FLAG(&told.no_wrap), "it does not"},
    {"as", OPTION_CHOICE(&told.as, "classes|uplift"),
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
        paths[i] = tool_format("%s/%s", folder, names[i]);
        if (!contents[i] || lstat(paths[i], &info) != 0)
            continue;
        if ((i != PAINTING && i != PROOF) ||
            !file_holds(paths[i], contents[i]->items, contents[i]->count))
            die("%s exists, and init replaces nothing; name a new folder", paths[i]);
        contents[i] = NULL; /* the picture is already in its place */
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
    draft.wrap = !told.no_wrap;
    check(invent_painting(&draft, land_share, &pool, &picture, &survey));
    const Frame frame = settle_scale(picture.width, picture.height);
    check(picture_encode(&picture, &png));
    contents[PAINTING] = &png;
    write_draft(folder, &frame, &survey);
    note("painted the world of seed %lld; another --seed gives another", (long long)draft.seed);
}

/* STEM.png, or STEM-2.png and so on: the first that is free, or that holds this picture already. */
static const char *free_name(const char *folder, const char *stem, const Text *png) {
    for (int number = 1;; number++) {
        const char *name = tool_format(number > 1 ? "%s-%d.png" : "%s.png", stem, number);
        const char *path = tool_format("%s/%s", folder, name);
        struct stat info;
        if (lstat(path, &info) != 0 || file_holds(path, png->items, png->count))
            return name;
    }
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static void draft_world(const char *folder) {
    static Guessed guessed;
    guess_map(&told, &draft, &guessed);
    const Frame frame = settle_scale(guessed.width, guessed.height);
    const Text *painting = contents[PAINTING] = guessed.redrawn ? guessed.redrawn : guessed.png;
    const char *usual = tool_format("%s/%s", folder, names[PAINTING]);
    /* The author's own map may have the painting's name, and then it stays as it is. */
    if (is_same_file(usual, told.path) || file_holds(usual, guessed.png->items, guessed.png->count))
        draft.painting = names[PAINTING] = free_name(folder, "painting", painting);
    contents[PROOF] = &guessed.proof;
    draft.proof = names[PROOF] = free_name(folder, "guess", &guessed.proof);
    write_draft(folder, &frame, guessed.reading ? &guessed.reading->survey : NULL);
    report_guesses(&told, &draft, &guessed);
    note("look at %s/%s: it shows the map beside what was made of it", folder, names[PROOF]);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (command->operands.count != 1 || !*word_at(&command->operands, 0))
        die("name one folder, as in: graben init myworld --painting map.png");
    if (draft.wrap && told.no_wrap)
        die("give --wrap or --no-wrap, not both");
    const char *folder = word_at(&command->operands, 0);
    if (is_random && (told.path || told.sea || told.sea_level >= 0 || told.as != AS_GUESSED))
        die("--random invents a painting, so it takes no --painting, --sea, --sea-level or --as");
    if (told.sea && told.sea_level >= 0)
        die("give --sea or --sea-level, not both");
    if (tool_given("land-share"))
        tool_require("random");
    if (is_random) {
        invent_world(folder);
    } else if (told.path) {
        draft_world(folder);
    } else {
        for (const Option *option = options; option->name; option++)
            if (tool_given(option->name))
                die("--%s needs --painting or --random; without them, init copies the demo, whose "
                    "planet.json "
                    "you can edit",
                    option->name);
        for (int i = 0; i <= MARKS; i++)
            contents[i] =
                read_file(shared_file(tool_format("demo/%s", names[i])), PICTURE_MAX_FILE_BYTES);
        write_world(folder);
    }
    Text *quoted = tool_array(1, sizeof *quoted);
    text_add_word(quoted, folder);
    note("now run: graben make -C %s", text_string(quoted));
    return 0;
}
