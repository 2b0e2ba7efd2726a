/* channel: cuts the rivers' beds and banks into a tile, and fills them. */
#include <string.h>

#include "cli/inputs/tile_pass.h"
#include "cli/output.h"
#include "cli/places.h"

static const char *rivers;

static const Option options[] = {
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "the table of reaches that graben rivers writes"},
    {0},
};

static const Tool tool = {"channel", "cut river channels into a tile", NULL, TOOL_PASS, options};

/* NULL unless the tile has that layer, and a dry bed to lay it in. */
static uint8_t *revise_sand(Pass *pass, const List *segments) {
    bool has_dry_bed = false;
    for (int64_t i = 0; i < segments->count; i++)
        has_dry_bed |= ((const ChannelSegment *)segments->items)[i].to.is_dry;
    const uint8_t *old = has_dry_bed ? pass_find_bytes(pass, "sand") : NULL;
    return old ? memcpy(pass_make_like(pass, grid_find(&pass->in, "sand")), old,
                        (size_t)frame_cells(pass->frame))
               : NULL;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("rivers");
    output_refuse_terminal(command->out);
    output_refuse_input(command->out, rivers);
    Pass *pass = pass_read(command);
    need_flat(pass->frame, pass->source);
    need_layer(&pass->in, pass->source, "height");
    float *water_m = pass_revise_metres(pass, "water");
    float *height_m = pass_revise_metres(pass, "height");
    const List *segments = load_channel_segments(rivers, pass->frame);
    check(channel_cut(pass->frame, segments, pass_find_bytes(pass, "calm"), height_m, water_m,
                      revise_sand(pass, segments)));
    return pass_end(pass);
}
