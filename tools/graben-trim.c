/* trim: cuts a tile's apron off. */
#include "cli/inputs/tile_pass.h"

static const Option options[] = {{0}};

static const Tool tool = {"trim", "cut the apron off a tile", NULL, TOOL_READS | TOOL_WRITES,
                          options};

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    const uint8_t *margin = pass_find_bytes(pass, "margin");
    const CoreBox box =
        grid_find(&pass->in, "core") ? pass_core(pass) : core_inside_margin(pass->frame, margin);
    return pass_end(pass_cut(pass, box, (const char *[]){"core", "margin", NULL}));
}
