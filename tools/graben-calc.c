/* calc: new layers from expressions over old ones. */
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "field/calc/expression.h"
#include "field/histogram.h"

static int type = LAYER_F32;
static const char *unit, *unnamed = "result", *names;

static const Option options[] = {
    {"layer", OPTION_TEXT(&unnamed, "NAME"), "the layer for an expression with no NAME ="},
    {"type", OPTION_CHOICE(&type, "u8|u16|f32|rgb8"), "the type of the new layers"},
    {"unit", OPTION_TEXT(&unit, "UNIT"),
     "their unit; by default that of the layer replaced, or what the name implies"},
    {"class-names", OPTION_TEXT(&names, "NAME,..."),
     "what 0, 1 and so on stand for in a new u8 layer named class"},
    {0},
};

static const Tool tool = {"calc", "make layers from expressions", "'NAME = EXPRESSION'...",
                          TOOL_PASS, options};

static void store_whole_numbers(const Frame *frame, const float *values, Layer *layer) {
    const int64_t bytes = layer_type_bytes(layer->type);
    const float top = (float)((1 << 8 * bytes) - 1);
    uint8_t *out = layer->data = tool_array(frame_cells(frame), (size_t)bytes);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        if (!(values[i] >= 0 && values[i] <= top && values[i] == floorf(values[i])))
            die("%s is %g at column %lld, row %lld, which %s cannot hold; use round, clamp or "
                "isnan",
                layer->name, values[i], (long long)(i % frame->width),
                (long long)(i / frame->width), layer_type_name(layer->type));
        /* Red comes first, but numbers are little-endian. */
        for (int64_t byte = 0; byte < bytes; byte++)
            *out++ =
                (uint8_t)((int32_t)values[i] >> 8 * (layer->type == LAYER_RGB8 ? 2 - byte : byte));
    }
}

static void name_classes(const Frame *frame, Layer *layer) {
    ClassLabel *labels = tool_array(GRID_MAX_CLASSES, sizeof *labels);
    layer->labels = labels;
    for (char *rest = tool_format("%s", names); *rest; layer->label_count++) {
        const char *name = next_field(&rest, ',');
        if (layer->label_count == GRID_MAX_CLASSES || !*name || !is_printable_line(name))
            die("--class-names takes up to %d names with commas between", GRID_MAX_CLASSES);
        labels[layer->label_count] = (ClassLabel){name, hash_at(0, layer->label_count, 1) >> 8};
    }
    if (summarise(layer, frame_cells(frame)).high >= (float)layer->label_count)
        die("class has values that --class-names does not name");
}

static void report_infinities(const Frame *frame, const Layer *layer) {
    const Summary summary = summarise(layer, frame_cells(frame));
    const int64_t infinite = frame_cells(frame) - summary.finite - summary.missing;
    if (infinite)
        warn("%s is infinite in %lld cells", layer->name, (long long)infinite);
}

/* `scope` has the inputs and all that earlier statements made. */
static void run_statement(Pass *pass, Grid *scope, const char *statement) {
    const char *start = statement + strspn(statement, " \t\r\n"),
               *end = start + strspn(start, LAYER_NAME_LETTERS);
    const char *equals = end + strspn(end, " \t");
    const bool is_named = equals[0] == '=' && equals[1] != '=';
    const char *name = is_named ? tool_format("%.*s", (int)(end - start), start) : unnamed;
    const bool is_scratch = *name == '_';
    const Layer *old = grid_find(scope, name);
    Layer layer;
    check(layer_describe(&layer, name, is_scratch ? LAYER_F32 : (LayerType)type,
                         unit  ? unit
                         : old ? old->unit
                               : layer_usual_unit(name)));

    static Expression expression;
    const char *text = is_named ? equals + 1 + strspn(equals + 1, " \t") : statement;
    check_in(tool_format("\"%.60s%s\"", text, strlen(text) > 60 ? "..." : ""),
             expression_parse(text, scope, &expression));
    float *values = layer.data = tool_array(frame_cells(pass->frame), sizeof(float));
    expression_run(&expression, pass->frame, values);
    if (layer.type != LAYER_F32)
        store_whole_numbers(pass->frame, values, &layer);
    else if (!is_scratch)
        report_infinities(pass->frame, &layer);
    if (names && layer.type == LAYER_U8 && strcmp(name, "class") == 0)
        name_classes(pass->frame, &layer);
    check(grid_put(scope, &layer));
    if (!is_scratch)
        check(grid_put(&pass->made, &layer));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (!command->operands.count)
        die("give an expression, as in: graben calc 'height = 2 * height'");
    output_refuse_terminal(command->out);
    Pass *pass = pass_read(command);
    Grid *scope = tool_array(1, sizeof *scope);
    *scope = pass->in;
    for (int64_t i = 0; i < command->operands.count; i++)
        run_statement(pass, scope, word_at(&command->operands, i));
    if (!pass->made.layer_count)
        die("nothing was made: a name that starts with _ is not written");
    return pass_end(pass);
}
