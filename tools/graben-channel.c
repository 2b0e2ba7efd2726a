/* channel: cuts the rivers' beds and banks into a tile, and fills them. */
#include "cli/inputs/tile_pass.h"
#include "cli/output.h"

static const char *rivers;

static const Option options[] = {
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "the table of reaches that graben rivers writes"},
    {0},
};

static const Tool tool = {"channel", "cut river channels into a tile", NULL, TOOL_PASS, options};

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("rivers");
    output_refuse_terminal(command->out);
    output_refuse_input(command->out, rivers);
    Pass *pass = pass_read(command);
    need_layer(&pass->in, pass->source, "height");
    float *water_m = pass_revise_metres(pass, "water");
    float *height_m = pass_revise_metres(pass, "height");
    check(channel_cut(pass->frame, load_channel_segments(rivers, pass->frame),
                      pass_find_bytes(pass, "calm"), height_m, water_m));
    return pass_end(pass);
}
