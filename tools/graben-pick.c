/* pick: keeps, renames or drops layers. */
#include <string.h>

#include "cli/output.h"
#include "cli/pass.h"

static bool drop;

static const Option options[] = {
    {"drop", OPTION_FLAG(&drop), "keep all but the named layers"},
    {0},
};

static const Tool tool = {"pick", "keep, rename or drop layers", "[NEW=]LAYER...",
                          TOOL_READS | TOOL_WRITES, options};

static void choose(const Pass *in, char *word, Grid *chosen) {
    const char *name = next_field(&word, '=');
    const Layer *old = need_layer(&in->in, in->source, *word ? word : name);
    if (drop && *word)
        die("--drop takes names, and renames nothing");
    if (grid_find(chosen, name))
        die("the layer \"%s\" is named twice", name);
    Layer layer = *old, renamed;
    check(layer_describe(&renamed, name, old->type, old->unit));
    memcpy(layer.name, renamed.name, sizeof layer.name);
    check(grid_put(chosen, &layer));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (!command->operands.count)
        die("name the layers, as in: graben pick height land");
    output_refuse_terminal(command->out);
    const Pass *in = pass_read(command);
    Pass *pass = pass_create(command, in->frame, &in->in);
    Grid *chosen = drop ? tool_array(1, sizeof *chosen) : &pass->made;
    for (int64_t i = 0; i < command->operands.count; i++)
        for (char *rest = tool_format("%s", word_at(&command->operands, i)); *rest;)
            choose(in, next_field(&rest, ','), chosen);
    for (int i = 0; drop && i < in->in.layer_count; i++)
        if (!grid_find(chosen, in->in.layers[i].name))
            check(grid_put(&pass->made, &in->in.layers[i]));
    if (!pass->made.layer_count)
        die("that would leave no layers");
    return pass_end(pass);
}
