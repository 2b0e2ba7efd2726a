/* stake: the part of a world's works that reaches one window. */
#include "cli/inputs/marks.h"
#include "cli/output.h"

static double window_m[4] = {NAN};

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e10, 1e10),
     "in world metres, with any margin that will be carved too"},
    {0},
};

static const Tool tool = {"stake", "crop the file of earthworks to one window", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("window-m");
    if (window_m[2] <= 0 || window_m[3] <= 0)
        die("--window-m needs a width and a height above 0");
    Earthworks *works = earthworks_load(only_input(command));
    check(earthworks_keep(works, (Extent){window_m[0], window_m[1], window_m[0] + window_m[2],
                                          window_m[1] + window_m[3]}));
    Text *text = tool_array(1, sizeof *text);
    earthworks_add_text(text, works);
    output_text(command->out, text);
    return 0;
}
