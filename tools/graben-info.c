/* info: what a grid holds, and how it was made. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "cli/receipts/witness.h"
#include "cli/system.h"
#include "formats/vrt.h"
#include "grid/read.h"
#include "measure/report/describe.h"

static bool json, vrt, witness, with_history;
static List names;

static const Option options[] = {
    {"json", OPTION_FLAG(&json), "print JSON"},
    {"vrt", OPTION_FLAG(&vrt), "print a GDAL virtual raster that reads the grid file in place"},
    {"witness", OPTION_FLAG(&witness),
     "print text that changes when the frame or a layer does, but not with the history"},
    {"with-history", OPTION_FLAG(&with_history), "with --witness, add a line for the history"},
    {"layer", OPTION_TEXTS(&names, "NAME"), "describe only this layer; may be repeated"},
    {0},
};

static const Tool tool = {"info", "describe a grid", NULL, TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE,
                          options};

static const char *file_for_vrt(const Grid *grid, const char *path) {
    char resolved[PATH_MAX];
    if (!grid->mapping || !realpath(strcmp(path, "-") ? path : "/dev/stdin", resolved))
        die("--vrt points into a file, so name one: a pipe will not do");
    return tool_format("%s", resolved);
}

static void add_description(Text *text, const Grid *grid, const char *path) {
    Grid *shown = tool_array(1, sizeof *shown);
    shown->frame = grid->frame;
    shown->history = grid->history;
    for (int64_t i = 0; i < (names.count ? names.count : grid->layer_count); i++)
        check(grid_put(shown, names.count ? need_layer(grid, input_name(path), word_at(&names, i))
                                          : &grid->layers[i]));
    check_in(input_name(path), grid_verify_rows(shown, 0, shown->frame.height));
    for (int i = 0; vrt && i < shown->layer_count; i++)
        if (shown->layers[i].type == LAYER_COLUMNS)
            die("GDAL cannot read the rock columns of layer \"%s\"; name the others with --layer",
                shown->layers[i].name);
    if (vrt)
        vrt_format(text, grid, shown->layers, shown->layer_count, file_for_vrt(grid, path));
    else
        (json ? describe_in_json : describe_in_words)(text, shown);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (json + vrt + witness > 1)
        die("give only one of --json, --vrt and --witness");
    if (with_history)
        tool_require("witness");
    const char *path = only_input(command);
    const Grid *grid = load_grid_unverified(path);
    Text *text = tool_array(1, sizeof *text);
    if (witness)
        witnesses_add(text, grid, &names, with_history);
    else
        add_description(text, grid, path);
    output_text(command->out, text);
    return 0;
}
