/* diff: whether two grids differ, where, and by how much. Provenance never counts. */
#include <string.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "draw/relief/ramp.h"
#include "field/compare.h"
#include "formats/picture.h"

static double tolerance;
static List names;
static const char *grid_path, *picture_path;

static const Option options[] = {
    {"tolerance", OPTION_REAL(&tolerance, 0, 1e30),
     "the largest difference that does not count, in each layer's own unit"},
    {"layer", OPTION_TEXTS(&names, "NAME"), "compare only this layer; may be repeated"},
    {"grid", OPTION_PATH(&grid_path, "FILE"), "write B - A of each shared layer, as a grid"},
    {"picture", OPTION_PATH(&picture_path, "FILE"),
     "write B - A of the last layer that differs, as a PNG: blue is lower, red higher"},
    {0},
};

static const Tool tool = {"diff", "compare two grids", NULL, TOOL_READS | TOOL_NO_TAKE, options};

static Text report;
static bool differ;

static bool is_wanted(const char *name) {
    for (int64_t i = 0; i < names.count; i++)
        if (strcmp(word_at(&names, i), name) == 0)
            return true;
    return names.count == 0;
}

static bool have_same_labels(const Layer *a, const Layer *b) {
    bool same = a->label_count == b->label_count;
    for (int i = 0; same && i < a->label_count; i++)
        same = a->labels[i].rgb == b->labels[i].rgb &&
               strcmp(a->labels[i].name, b->labels[i].name) == 0;
    return same;
}

static void compare_headers(const Grid *const grids[2], const char *const sources[2]) {
    if (frame_differences(&grids[0]->frame, &grids[1]->frame, "\n", &report))
        text_add(&report, "\n");
    for (int side = 0; side < 2; side++)
        for (const Layer *a = grids[side]->layers;
             a < grids[side]->layers + grids[side]->layer_count; a++) {
            const Layer *b = grid_find(grids[1 - side], a->name);
            if (!is_wanted(a->name) || (b && side == 1))
                continue;
            if (!b)
                text_add(&report, "%s: only in %s\n", a->name, sources[side]);
            if (b && a->type != b->type)
                text_add(&report, "%s: type %s vs %s\n", a->name, layer_type_name(a->type),
                         layer_type_name(b->type));
            if (b && strcmp(a->unit, b->unit) != 0)
                text_add(&report, "%s: unit %s vs %s\n", a->name, a->unit, b->unit);
            if (b && !have_same_labels(a, b))
                text_add(&report, "%s: the classes' names or colours differ\n", a->name);
        }
    differ = report.count > 0;
}

static void report_layer(const Frame *frame, const char *name, Difference d) {
    if (!d.count && d.maximum > 0)
        text_add(&report, "%s: within the tolerance; max %g, rms %g\n", name, d.maximum, d.rms);
    if (!d.count)
        return;
    differ = true;
    text_add(&report, "%s: %lld of %lld cells differ; max %g", name, (long long)d.count,
             (long long)frame_cells(frame), d.maximum);
    if (d.maximum > 0)
        text_add(&report, " at %lld,%lld", (long long)(d.maximum_at % frame->width),
                 (long long)(d.maximum_at / frame->width));
    text_add(&report, "; rms %g; columns %lld to %lld, rows %lld to %lld", d.rms, (long long)d.left,
             (long long)d.right, (long long)d.top, (long long)d.bottom);
    if (d.holes)
        text_add(&report, "; %lld with no data on one side", (long long)d.holes);
    text_add(&report, "\n");
}

static void write_picture(const Pass *pass, const Layer *layer, double reach) {
    Picture picture = {pass->frame->width, pass->frame->height, .bits = 8,
                       .pixels = tool_array(frame_cells(pass->frame), 4)};
    reach = reach > 0 && reach < 1e38 ? reach : 1;
    paint_layer(layer, frame_cells(pass->frame), &(Scale){RAMP_DIVERGING, -reach, reach, false},
                picture.pixels);
    picture_pack(&picture);
    output_close(picture_write(&picture, output_open(picture_path)));
    note("the picture shows the change in %s, from %g to %g", layer->name, -reach, reach);
}

static void compare_samples(const Command *command, const Grid *a, const Grid *b) {
    Pass *pass = pass_create(command, &a->frame, a);
    const Layer *pictured = NULL;
    Difference shown = {0};
    for (const Layer *from = a->layers; from < a->layers + a->layer_count; from++) {
        const Layer *to = grid_find(b, from->name);
        if (!to || !is_wanted(from->name))
            continue;
        float *changes =
            grid_path || picture_path ? pass_make(pass, from->name, LAYER_F32, from->unit) : NULL;
        Difference d;
        if (from->type == LAYER_COLUMNS && to->type == LAYER_COLUMNS)
            check(compare_columns(&a->frame, from, to, tolerance, changes, &d));
        else
            d = compare_layers(&a->frame, from, to, tolerance, changes);
        report_layer(&a->frame, from->name, d);
        if (d.count || !shown.count) {
            pictured = grid_find(&pass->made, from->name);
            shown = d;
        }
    }
    if ((grid_path || picture_path) && !pictured)
        die("the grids share no layer to subtract");
    if (grid_path)
        pass_write(pass, grid_path);
    if (picture_path)
        write_picture(pass, pictured, shown.maximum);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (command->inputs.count != 2)
        die("name two grids; - is standard input");
    if (grid_path && picture_path && strcmp(grid_path, picture_path) == 0)
        die("--grid and --picture need different files");
    if (picture_path)
        output_refuse_terminal(picture_path);
    const Grid *grids[2];
    const char *sources[2];
    for (int side = 0; side < 2; side++) {
        const char *path = word_at(&command->inputs, side);
        output_refuse_input(grid_path, path);
        output_refuse_input(picture_path, path);
        grids[side] = load_grid(path);
        sources[side] = input_name(path);
    }
    for (int64_t i = 0; i < names.count; i++)
        if (!grid_find(grids[1], word_at(&names, i)))
            need_layer(grids[0], sources[0], word_at(&names, i));
    compare_headers(grids, sources);
    if (grids[0]->frame.width == grids[1]->frame.width &&
        grids[0]->frame.height == grids[1]->frame.height)
        compare_samples(command, grids[0], grids[1]);
    else if (grid_path || picture_path)
        die("grids of different sizes cannot be subtracted");
    /* The report gives way to a grid or a picture on standard output. */
    const bool is_taken =
        (grid_path && !strcmp(grid_path, "-")) || (picture_path && !strcmp(picture_path, "-"));
    if (is_taken)
        fputs(text_string(&report), stderr);
    else if (!command->quiet)
        output_text(NULL, &report);
    return differ ? EXIT_DIFFERENT : 0;
}
