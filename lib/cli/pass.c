#include "cli/pass.h"

#include <stdlib.h>
#include <string.h>

#include "cli/late.h"
#include "cli/output.h"
#include "cli/places.h"
#include "cli/system.h"
#include "grid/read.h"

static const char MANY_INPUTS[] = "the input"; /* a list of them would bury the cause */

Grid *load_grid_unverified(const char *path) {
    Grid *grid = tool_array(1, sizeof *grid);
    FILE *file = open_input(path);
    check_in(input_name(path), grid_read(fileno(file), grid));
    if (file != stdin)
        fclose(file);
    warnings_lie_on(&grid->frame);
    return grid;
}

Grid *load_grid(const char *path) {
    Grid *grid = load_grid_unverified(path);
    check_in(input_name(path), grid_verify_rows(grid, 0, grid->frame.height));
    return grid;
}

const char *only_input(const Command *command) {
    if (command->takes.count)
        die("reads one whole file, so --take does not apply");
    if (command->inputs.count > 1)
        die("takes one input, but got both %s and %s", word_at(&command->inputs, 0),
            word_at(&command->inputs, 1));
    const char *path = command->inputs.count ? word_at(&command->inputs, 0) : "-";
    output_refuse_input(command->out, path);
    return path;
}

Pass *pass_create(const Command *command, const Frame *frame, const Grid *from) {
    Pass *pass = tool_array(1, sizeof *pass);
    check(frame_check(frame));
    pass->command = command;
    pass->in.frame = pass->made.frame = *frame;
    pass->frame = &pass->made.frame;
    const char *listed = getenv(PASS_HISTORY);
    for (char *rest = tool_format("%s", listed ? listed : ""); *rest;) {
        Grid *earlier = load_grid_unverified(next_field(&rest, ' '));
        grid_merge_history(&pass->in, earlier);
        grid_free(earlier);
    }
    if (from && !listed)
        grid_merge_history(&pass->in, from);
    return pass;
}

static void add_layer(Pass *pass, const Layer *layer, const char *source) {
    const Layer *old = grid_find(&pass->in, layer->name);
    const size_t bytes = (size_t)layer_bytes(pass->frame, layer);
    const bool is_meant = pass->command->takes.count > 0; /* --take names what it replaces */
    if (old && !is_meant &&
        (old->type != layer->type || old->column_bytes != layer->column_bytes ||
         memcmp(old->data, layer->data, bytes) != 0))
        warn("layer \"%s\" of %s replaces a different one from an earlier input", layer->name,
             source);
    check(grid_put(&pass->in, layer));
}

/* `pass` is NULL before the first input. */
static Pass *add_input(Pass *pass, const Command *command, const Grid *grid, const char *source) {
    if (!pass)
        pass = pass_create(command, &grid->frame, NULL);
    Text *differences = tool_array(1, sizeof *differences);
    if (frame_differences(pass->frame, &grid->frame, ", ", differences))
        die("%s and %s cover different ground: %s", pass->source, source, text_string(differences));
    pass->source = !pass->source                       ? source
                   : strcmp(pass->source, source) == 0 ? source
                   : strstr(pass->source, " + ") || pass->source == MANY_INPUTS
                       ? MANY_INPUTS
                       : tool_format("%s + %s", pass->source, source);
    for (int i = 0; i < grid->layer_count; i++)
        add_layer(pass, &grid->layers[i], source);
    if (grid->layer_count && !getenv(PASS_HISTORY))
        grid_merge_history(&pass->in, grid);
    return pass;
}

static const char *path_of_take(const char *take) {
    const char *equals = strchr(take, '=');
    if (!equals || equals == take || !equals[1])
        die("--take takes LAYER,...=FILE, not \"%s\"", take);
    return equals + 1;
}

static const Grid *load_taken(const char *take) {
    const char *path = path_of_take(take);
    const Grid *whole = load_grid_unverified(path);
    Grid *taken = tool_array(1, sizeof *taken);
    taken->frame = whole->frame;
    taken->history = whole->history;
    for (char *names = tool_format("%.*s", (int)(path - 1 - take), take); *names;) {
        const Layer *layer = grid_find(whole, next_field(&names, ','));
        if (layer)
            check(grid_put(taken, layer));
    }
    check_in(input_name(path), grid_verify_rows(taken, 0, taken->frame.height));
    return taken;
}

Pass *pass_read(const Command *command) {
    Pass *pass = NULL;
    for (int64_t i = 0; i < command->inputs.count; i++) {
        const char *path = word_at(&command->inputs, i);
        pass = add_input(pass, command, load_grid(path), input_name(path));
    }
    for (int64_t i = 0; i < command->takes.count; i++) {
        const char *take = word_at(&command->takes, i);
        pass = add_input(pass, command, load_taken(take), input_name(path_of_take(take)));
    }
    if (!pass)
        return add_input(NULL, command, load_grid("-"), input_name("-"));
    if (!pass->in.layer_count)
        die("%s has none of the layers that --take names", pass->source);
    return pass;
}

void refuse_replacing_inputs(const Command *command) {
    for (int64_t i = 0; i < command->inputs.count; i++)
        output_refuse_input(command->out, word_at(&command->inputs, i));
    for (int64_t i = 0; i < command->takes.count; i++)
        output_refuse_input(command->out, path_of_take(word_at(&command->takes, i)));
    if (!command->inputs.count && !command->takes.count)
        output_refuse_input(command->out, "-");
}

Pass *pass_begin(int argc, char **argv, const Tool *tool) {
    const Command *command = tool_start(argc, argv, tool);
    output_refuse_terminal(command->out);
    return pass_read(command);
}

const Layer *need_layer(const Grid *grid, const char *source, const char *name) {
    static const char *const makers[][2] = {
        {"class", "classify"},  {"land", "classify"}, {"uplift", "uplift"},   {"height", "solve"},
        {"discharge", "solve"}, {"area", "mfd"},      {"shade", "hillshade"}, {"volume", "volume"}};
    const Layer *layer = grid_find(grid, name);
    if (layer)
        return layer;
    const char *names = "", *advice = "";
    for (int i = 0; i < grid->layer_count; i++)
        names = tool_format("%s%s%s", names, i ? ", " : "", grid->layers[i].name);
    for (int i = 0; i < COUNT_OF(makers); i++)
        if (strcmp(name, makers[i][0]) == 0)
            advice = tool_format("; run graben %s first", makers[i][1]);
    die("%s has no layer \"%s\" (it has: %s)%s", source, name, names, advice);
}

const float *layer_as_f32(const Frame *frame, const Layer *layer) {
    if (layer->type == LAYER_F32)
        return layer->data;
    float *values = tool_array(frame_cells(frame), sizeof *values);
    layer_read(layer, 0, frame_cells(frame), values);
    return values;
}

const Layer *layer_of_samples(const Frame *frame, const Layer *layer) {
    if (layer->type != LAYER_COLUMNS)
        return layer;
    Layer *tops = tool_array(1, sizeof *tops);
    check(layer_describe(tops, layer->name, LAYER_F32, layer->unit));
    tops->data = (void *)layer_as_f32(frame, layer);
    return tops;
}

const float *pass_need_f32(Pass *pass, const char *name) {
    const Layer *layer = need_layer(&pass->in, pass->source, name);
    if (layer->type == LAYER_RGB8)
        die("%s: layer \"%s\" holds colours, not numbers", pass->source, name);
    return layer_as_f32(&pass->in.frame, layer);
}

const float *pass_find_f32(Pass *pass, const char *name) {
    return grid_find(&pass->in, name) ? pass_need_f32(pass, name) : NULL;
}

const uint8_t *pass_find_mask(Pass *pass, const char *name) {
    const Layer *layer = grid_find(&pass->in, name);
    if (!layer)
        return NULL;
    const int64_t cells = frame_cells(&pass->in.frame);
    uint8_t bits = layer->type != LAYER_U8 ? 0xff : 0;
    for (int64_t i = 0; layer->type == LAYER_U8 && i < cells; i++)
        bits |= ((const uint8_t *)layer->data)[i];
    if (bits <= 1)
        return layer->data;
    const float *values = pass_need_f32(pass, name);
    uint8_t *mask = tool_array(cells, 1);
    for (int64_t i = 0; i < cells; i++)
        mask[i] = values[i] > 0;
    return mask;
}

const uint8_t *pass_find_codes(Pass *pass, const char *name) {
    const Layer *layer = grid_find(&pass->in, name);
    if (!layer || layer->type == LAYER_U8)
        return layer ? layer->data : NULL;
    const float *values = pass_need_f32(pass, name);
    uint8_t *codes = tool_array(frame_cells(pass->frame), 1);
    for (int64_t i = 0; i < frame_cells(pass->frame); i++) {
        codes[i] = values[i] >= 0 && values[i] <= UINT8_MAX ? (uint8_t)values[i] : 0;
        if (values[i] != (float)codes[i])
            die("%s: layer \"%s\" holds %g, which is not a whole number from 0 to 255",
                pass->source, name, values[i]);
    }
    return codes;
}

const uint8_t *pass_find_bytes(Pass *pass, const char *name) {
    const Layer *layer = grid_find(&pass->in, name);
    if (layer && layer->type != LAYER_U8)
        die("%s: layer \"%s\" must be of type u8, not %s; graben calc --type u8 makes one",
            pass->source, name, layer_type_name(layer->type));
    return layer ? layer->data : NULL;
}

void pass_release(Pass *pass, const char *name) {
    const Layer *layer = grid_find(&pass->in, name);
    if (layer)
        grid_release_layer(&pass->in, layer);
}

void *pass_make_like(Pass *pass, const Layer *model) {
    void *data = NULL;
    check(grid_make(&pass->made, model, &data));
    return data;
}

void *pass_make(Pass *pass, const char *name, LayerType type, const char *unit) {
    Layer model;
    check(layer_describe(&model, name, type, unit));
    return pass_make_like(pass, &model);
}

static void add_own_history(Text *history, const Command *command) {
    Text line = {0};
    text_add(&line, "%s", command->tool->name);
    options_add_provenance(&line, command->tool->options);
    for (int64_t i = 0; i < command->operands.count; i++) {
        text_add(&line, " ");
        text_add_word(&line, word_at(&command->operands, i));
    }
    check(list_status(&line));
    if (!is_printable_line(text_string(&line)))
        die("an argument is not UTF-8 text, so it cannot be recorded in the grid");
    text_add(history, "%s\n", text_string(&line));
    list_free(&line);
}

const Grid *pass_result(Pass *pass) {
    Grid *result = tool_array(1, sizeof *result);
    result->frame = *pass->frame;
    for (int i = 0; i < pass->in.layer_count && !pass->command->made_only; i++)
        check(grid_put(result, &pass->in.layers[i]));
    for (int i = 0; i < pass->made.layer_count; i++)
        check(grid_put(result, &pass->made.layers[i]));
    grid_merge_history(result, &pass->in);
    add_own_history(&result->history, pass->command);
    return result;
}

static void write_late(Pass *pass, const char *path, LateFill late) {
    const Grid *result = pass_result(pass);
    output_refuse_terminal(path);
    FILE *file = output_open(path);
    output_close(grid_write_late(result, file, output_will_sync(), late));
}

void pass_write(Pass *pass, const char *path) {
    write_late(pass, path, (LateFill){0});
}

int pass_end(Pass *pass) {
    return pass_end_late(pass, (LateFill){0});
}

int pass_end_late(Pass *pass, LateFill late) {
    Grid *made = &pass->made;
    for (Layer *layer = made->layers; layer < made->layers + made->layer_count; layer++) {
        layer->is_spent = pool_holds(&made->pool, layer->data);
        for (Layer *earlier = made->layers; earlier < layer; earlier++)
            earlier->is_spent &= earlier->data != layer->data;
    }
    write_late(pass, pass->command->out, late);
    return 0;
}

void need_in_world(const Frame *frame, const char *flag, const char *text, double east_m,
                   double north_m) {
    const double width_m = frame_world_width_m(frame), height_m = frame_world_height_m(frame);
    if (east_m < 0 || east_m > width_m || north_m < 0 || north_m > height_m)
        die("%s %.80s lies outside the world, which runs from 0,0 to %g,%g m", flag, text, width_m,
            height_m);
}
