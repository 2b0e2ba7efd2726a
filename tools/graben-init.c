/* init: a world folder that builds as it is, drafted from a painting or a heightmap, invented, or
 * copied from the demo. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/inputs/projection.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/frame.h"
#include "init/guess.h"
#include "init/heightmap.h"
#include "world/paint/invent.h"

enum { PAINTING, LEGEND, PLANET, MARKS, PROOF, HEIGHTS, FILES };

static const char *names[FILES] = {"painting.png", "legend.json", "planet.json",
                                   "marks.json",   "guess.png",   "heightmap.heights"};

static Told told = {.sea_level = -1, .as = AS_GUESSED, .projection = -1};
static Draft draft = {.width_km = 100, .cell_m = NAN, .seed = 1, .painting = "painting.png"};
static bool is_random;
static double land_share = 0.32;

static RasterRequest raster = {.range = {NAN, NAN}};
static HeightmapDraft map = {.erosion = NAN, .sea = -1};
static const char *format, *byte_order, *variable, *unit, *crs;
static int64_t band, columns, rows;
static double nodata = NAN;
static bool keep_markers, fill_voids, smooth_terraces, small_cells;

static const Option options[] = {
    {"heightmap", OPTION_PATH(&raster.path, "FILE"),
     "the ground, as a grid or any raster that graben import reads"},
    {"painting", OPTION_PATH(&told.path, "FILE"),
     "the map, as a PNG, JPEG, WebP, TIFF, BMP or GIF; with no map and no --random, the world is a "
     "copy of the demo"},
    {"random", OPTION_FLAG(&is_random), "invent the map, from the plates that the seed gives"},
    {"land-share", OPTION_REAL(&land_share, 0.01, 0.9), "how much of an invented map is land"},
    {"sea", OPTION_TEXT(&told.sea, "COLOUR,..."),
     "the sea's colours in hex, in place of a guess; transparent and none are allowed too; for a "
     "heightmap, open, all or none"},
    {"sea-level", OPTION_INTEGER(&told.sea_level, 0, 65535),
     "the lightest grey of a grey map that is sea, of 255, or of 65535 in a 16-bit file"},
    {"width-km", OPTION_REAL(&draft.width_km, 0.1, 1e6),
     "the map's width, or a planet's circumference"},
    {"cell-m", OPTION_REAL(&draft.cell_m, 0.1, FRAME_MAX_CELL_M),
     "the size of a cell; by default what builds in seconds"},
    {"wrap", OPTION_FLAG(&draft.wrap),
     "the east edge meets the west edge; by default a guess, and so with --random"},
    {"no-wrap", OPTION_FLAG(&told.no_wrap), "it does not"},
    {"projection", OPTION_CHOICE(&told.projection, "flat|sphere"),
     "sphere takes the map for an equirectangular one of a globe; by default so is one that wraps, "
     "is twice as wide as it is high, and is 2000 km round or more"},
    {"as", OPTION_CHOICE(&told.as, "classes|uplift"),
     "read the map as flat colours, or as greys that give the rate of uplift; by default a guess"},
    {"seed", OPTION_SEED(&draft.seed), "the world's seed"},
    {"erosion", OPTION_REAL(&map.erosion, 0, 1),
     "how much to erode the heightmap: 0 for real ground, 1 for a blockout; by default a guess"},
    {"range", OPTION_REALS(raster.range, "LOW,HIGH", -1e6, 1e6),
     "the heights of black and white, or of 0 and 1 in floats"},
    {"format", OPTION_TEXT(&format, "NAME"), "as in graben import, as are all that follow"},
    {"band", OPTION_INTEGER(&band, 1, UINT16_MAX), "the band to read"},
    {"variable", OPTION_TEXT(&variable, "NAME"), "the raster to read, of a NetCDF file's"},
    {"width", OPTION_INTEGER(&columns, 1, FRAME_MAX_SIDE), "columns of a raw file"},
    {"height", OPTION_INTEGER(&rows, 1, FRAME_MAX_SIDE), "rows of a raw file"},
    {"byte-order", OPTION_TEXT(&byte_order, "little|big"), "of a raw file"},
    {"unit", OPTION_TEXT(&unit, "UNIT"), "of the heights, such as ft"},
    {"nodata", OPTION_REAL(&nodata, -1e39, 1e39), "the stored value that means no data"},
    {"keep-markers", OPTION_FLAG(&keep_markers), "take -9999 and the like as heights"},
    {"fill-voids", OPTION_FLAG(&fill_voids), "fill every hole, even one that looks like sea"},
    {"smooth-terraces", OPTION_FLAG(&smooth_terraces), "make slopes of the steps between codes"},
    {"crs", OPTION_TEXT(&crs, "TEXT"), "the coordinate system, such as EPSG:32611"},
    {"small-cells", OPTION_FLAG(&small_cells), "the cell size is in metres, and not degrees"},
    {0},
};

static const Tool tool = {"init", "draft a world folder from a painting, a heightmap or nothing",
                          "DIR", 0, options};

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
        if ((i != PAINTING && i != PROOF && i != HEIGHTS) ||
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
    check(projection_fit(draft.sphere ? PROJECTION_SPHERE : PROJECTION_FLAT, width_px, height_px,
                         1000 * draft.width_km, draft.cell_m, draft.wrap, &frame));
    return frame;
}

static void tell_size(const Frame *frame) {
    if (draft.sphere && told.projection < 0)
        note("took the map for a globe, in longitude and latitude; --projection flat overrules "
             "that");
    note("%g km wide, %s, in %lld x %lld cells of %g m", draft.width_km,
         draft.sphere ? "a sphere"
         : draft.wrap ? "wrapping"
                      : "not wrapping",
         (long long)frame->width, (long long)frame->height, draft.cell_m);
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
    tell_size(frame);
}

static void invent_world(const char *folder) {
    static Survey survey;
    static Pool pool;
    static Text png;
    Picture picture;
    draft.wrap = !told.no_wrap;
    draft.sphere = told.projection < 0 ? draft.wrap && draft_is_planet(draft.width_km, 2, 1)
                                       : told.projection == PROJECTION_SPHERE;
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

static void place_painting(const char *folder, const Guessed *guessed) {
    const Text *painting = contents[PAINTING] = guessed->redrawn ? guessed->redrawn : guessed->png;
    const char *usual = tool_format("%s/%s", folder, names[PAINTING]);
    /* The author's own map may have the painting's name, and then it stays as it is. */
    if (is_same_file(usual, told.path) ||
        file_holds(usual, guessed->png->items, guessed->png->count))
        draft.painting = names[PAINTING] = free_name(folder, "painting", painting);
    contents[PROOF] = &guessed->proof;
    draft.proof = names[PROOF] = free_name(folder, "guess", &guessed->proof);
}

static void draft_world(const char *folder) {
    static Guessed guessed;
    guess_map(&told, &draft, &guessed);
    const Frame frame = settle_scale(guessed.width, guessed.height);
    place_painting(folder, &guessed);
    write_draft(folder, &frame, guessed.reading ? &guessed.reading->survey : NULL);
    report_guesses(&told, &draft, &guessed);
    note("look at %s/%s: it shows the map beside what was made of it", folder, names[PROOF]);
}

static const Option *options_from(const char *name) {
    const Option *option = options;
    while (strcmp(option->name, name) != 0)
        option++;
    return option;
}

static void take_heightmap_flags(void) {
    if (is_random || told.as != AS_GUESSED)
        die("--heightmap gives the ground, so it takes no --random or --as");
    if (told.sea_level >= 0 && tool_given("range"))
        die("give --range or --sea-level, not both; the sea is at 0 m of the range");
    const Option sea = {"sea", OPTION_CHOICE(&map.sea, HEIGHTS_SEAS), ""};
    if (told.sea)
        check(option_set(&sea, told.sea));
    raster.import_options = map.import_options = options_from("format");
    raster.width_km = tool_given("width-km") ? draft.width_km : NAN;
    raster.cell_m = draft.cell_m;
    raster.sea_level = told.sea_level;
    raster.wrap = draft.wrap;
    raster.projection = told.no_wrap ? PROJECTION_FLAT : told.projection;
}

static const Survey *guess_classes(const char *folder) {
    static Guessed guessed;
    Draft spare = draft;
    guess_map(&(Told){told.path, .sea_level = -1, .as = AS_CLASSES,
                      .projection = draft.sphere ? PROJECTION_SPHERE : PROJECTION_FLAT,
                      .no_wrap = true},
              &spare, &guessed);
    const Frame *frame = &map.raster.frame;
    check_in(input_name(told.path), heights_check_shape(frame, guessed.width, guessed.height));
    place_painting(folder, &guessed);
    note("found %d classes in %s, as %s shows; name them in legend.json",
         guessed.reading->survey.count, input_name(told.path), names[PROOF]);
    return &guessed.reading->survey;
}

static void draft_heightmap(const char *folder) {
    static Survey plain;
    static Text legend;
    take_heightmap_flags();
    raster_load(&raster, &map.raster);
    map.raster.frame.wrap &= !told.no_wrap;
    heightmap_study(&map, &draft);
    draft.has_heightmap = true;
    contents[HEIGHTS] = heightmap_file(&map);
    if (map.raster.png)
        names[HEIGHTS] = free_name(folder, "heightmap", map.raster.png);
    map.name = names[HEIGHTS];
    if (!told.path) {
        contents[PAINTING] = heightmap_painting(&map, &plain);
        draft.painting = names[PAINTING] = free_name(folder, "painting", contents[PAINTING]);
    }
    draft_legend(&legend, &draft, told.path ? guess_classes(folder) : &plain);
    contents[LEGEND] = &legend;
    contents[PLANET] = heightmap_planet(&map, &draft);
    contents[MARKS] = heightmap_marks(&map);
    write_world(folder);
    tell_size(&map.world);
    if (map.raster.png)
        note("each build reads %s/%s afresh, so edit that one", folder, map.name);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (command->operands.count != 1 || !*word_at(&command->operands, 0))
        die("name one folder, as in: graben init myworld --painting map.png");
    if (draft.wrap && told.no_wrap)
        die("give --wrap or --no-wrap, not both");
    if (told.projection == PROJECTION_SPHERE && told.no_wrap)
        die("a sphere wraps, so it takes no --no-wrap");
    draft.wrap |= told.projection == PROJECTION_SPHERE;
    const char *folder = word_at(&command->operands, 0);
    if (is_random && (told.path || told.sea || told.sea_level >= 0 || told.as != AS_GUESSED))
        die("--random invents a painting, so it takes no --painting, --sea, --sea-level or --as");
    if (told.sea && told.sea_level >= 0)
        die("give --sea or --sea-level, not both");
    if (tool_given("land-share"))
        tool_require("random");
    for (const Option *option = options_from("erosion"); option->name; option++)
        if (tool_given(option->name) && !raster.path)
            die("--%s needs --heightmap", option->name);
    if (raster.path) {
        draft_heightmap(folder);
    } else if (is_random) {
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
