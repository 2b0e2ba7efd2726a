/* check: whether what graben made keeps its promises. The operand says which check applies. */
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/water.h"
#include "cli/export/bundle.h"
#include "cli/export/check.h"
#include "export/engines/picture_match.h"
#include "mosaic/receipt.h"

static WaterFiles water = {.tolerance_m = NAN};
static const char *source;
static double window_m[4] = {NAN}, agreement = MATCH_ENOUGH;

static const Option options[] = {
    {"source", OPTION_PATH(&source, "GROUND"),
     "the grid, list of tiles or build's folder that an export or a picture should show"},
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "the ground that a picture covers; by default its atlas's, or all of it"},
    {"agreement", OPTION_REAL(&agreement, 0, 1), "the share of a picture that must agree"},
    {"rivers", OPTION_PATH(&water.rivers, "FILE"), "the reaches to hold against a grid"},
    {"lakes", OPTION_PATH(&water.lakes, "FILE"), "the lakes to hold against a grid"},
    {"tolerance-m", OPTION_REAL(&water.tolerance_m, 0, 1e6),
     "how far a reach may lie off the ground; by default what graben rivers was given"},
    {0},
};

static const Tool tool = {"check", "verify an export, a picture or a world's water",
                          "FOLDER|PNG|GRID", 0, options};

/* The path of a file in a folder, or NULL if there is none. */
static const char *inside(const char *folder, const char *name) {
    const char *path = tool_format("%s/%s", folder, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

static void refuse_flags(const char *subject, const char *const *names) {
    for (; *names; names++)
        if (tool_given(*names))
            die("--%s does not apply to %s", *names, subject);
}

static bool check_world(const Command *command, const char *out) {
    water.grid = tool_format("%s/world.grid", out);
    water.rivers = water.rivers ? water.rivers : tool_format("%s/rivers.geojson", out);
    water.lakes = water.lakes ? water.lakes : tool_format("%s/lakes.geojson", out);
    water.table =
        tool_given("rivers") || tool_given("lakes") ? NULL : inside(out, "grids/rivers.table");
    for (int i = 0; i < 2; i++)
        check(receipt_check(i ? water.lakes : water.rivers));
    return water_check(command, &water);
}

static bool check_folder(const Command *command, const char *folder) {
    if (inside(folder, BUNDLE_LEDGER)) {
        refuse_flags("an export", (const char *[]){"window-m", "agreement", "rivers", "lakes",
                                                   "tolerance-m", NULL});
        return export_check(command, folder, source);
    }
    refuse_flags("a world's water", (const char *[]){"source", "window-m", "agreement", NULL});
    if (inside(folder, "world.grid"))
        return check_world(command, folder);
    if (inside(folder, "out/world.grid"))
        return check_world(command, inside(folder, "out"));
    die("%s holds no world.grid, and no export's " BUNDLE_LEDGER
        "; build it with graben make, and name its output folder",
        folder);
}

static bool check_file(const Command *command, const char *path) {
    if (source) {
        refuse_flags("a picture", (const char *[]){"rivers", "lakes", "tolerance-m", NULL});
        return picture_check(command, path, source, window_m, agreement);
    }
    if (!water.rivers)
        die("%s is not a folder; to check a grid, give its --rivers and --lakes, and for a picture "
            "its --source",
            path);
    water.grid = path;
    return water_check(command, &water);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (command->operands.count != 1)
        die("name one thing to check, as in: graben check out");
    const char *path = word_at(&command->operands, 0);
    struct stat info;
    const bool is_folder = stat(path, &info) == 0 && S_ISDIR(info.st_mode);
    return (is_folder ? check_folder : check_file)(command, path) ? 0 : EXIT_DIFFERENT;
}
