/* drape: lays smooth layers of the world, such as its climate, over a tile. */
#include "cli/inputs/tile_pass.h"
#include "cli/output.h"
#include "grid/read.h"
#include "tile/refine/window.h"

static const char *path;
static List names;

static const Option options[] = {
    {"world", OPTION_PATH(&path, "GRID"), "the coarse grid that the tile was cut from"},
    {"if-present", OPTION_TEXTS(&names, "LAYER"), "this layer too, if the world has it"},
    {0},
};

static const Tool tool = {"drape", "resample layers of the world onto a tile", "LAYER...",
                          TOOL_PASS, options};

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("world");
    if (!command->operands.count)
        die("name at least one layer of %s", path);
    output_refuse_terminal(command->out);
    output_refuse_input(command->out, path);
    Pass *pass = pass_read(command);
    const Grid *world = load_world_of(pass, path);
    const Frame *from = &world->frame, *to = pass->frame;
    const CoreBox rows = window_rows_read(from, window_source_box(from, to, 0));
    for (int64_t i = -command->operands.count; i < names.count; i++) {
        const Layer *layer =
            i < 0
                ? need_layer(world, path, word_at(&command->operands, command->operands.count + i))
                : grid_find(world, word_at(&names, i));
        if (!layer)
            continue;
        if (layer->type != LAYER_F32)
            die("%s: layer \"%s\" is of type %s, and only f32 can be blended", path, layer->name,
                layer_type_name(layer->type));
        Grid *one = tool_array(1, sizeof *one);
        one->frame = *from;
        check(grid_put(one, layer));
        check_in(path, grid_verify_rows(one, rows.top, rows.height));
        check(window_drape(from, layer->data, to, pass_make_like(pass, layer)));
    }
    return pass_end(pass);
}
