/* splat: material weights and a satellite colour, from rules over the ground. */
#include "cli/json.h"
#include "cli/output.h"
#include "cli/rulebook.h"
#include "surface/splat.h"

static const Option options[] = {
    RULEBOOK_OPTIONS,
    {0},
};

static const Tool tool = {"splat", "material weights and colour from rules", NULL, TOOL_PASS,
                          options};

static int read_materials(const Rulebook *book, Material *materials, ClassLabel *labels) {
    int count = 0;
    for (char *rest = tool_format("%s", json_lines(book->flattened, "material")); *rest; count++) {
        char *fields = next_field(&rest, '\n');
        labels[count].name = next_field(&fields, '\t');
        labels[count].rgb = materials[count].rgb = rulebook_color(&fields);
        materials[count].mottle = (float)rulebook_number(&fields);
        materials[count].grain = (float)rulebook_number(&fields);
    }
    return count;
}

int main(int argc, char **argv) {
    static Material materials[SPLAT_MAX_MATERIALS];
    static ClassLabel labels[SPLAT_MAX_MATERIALS];
    const Command *command = tool_start(argc, argv, &tool);
    Rulebook *book = rulebook_read(command);
    output_refuse_terminal(command->out);
    Pass *pass = pass_read(command);
    rulebook_bind(book, pass);
    const int count = read_materials(book, materials, labels);

    Splat splat = {.materials = materials, .rules = book->rules, .rule_count = book->rule_count};
    for (int i = 0; i < COUNT_OF(MIX_LAYERS); i++) {
        Layer model;
        check(layer_describe(&model, MIX_LAYERS[i], LAYER_U8, "1"));
        model.labels = i < MIX_SLOTS ? labels : NULL;
        model.label_count = i < MIX_SLOTS ? count : 0;
        splat.mix[i] = pass_make_like(pass, &model);
    }
    splat.color = pass_make(pass, "color", LAYER_RGB8, "1");
    check(splat_paint(&book->site, &splat));
    return pass_end(pass);
}
