/* uplift: classes to rates of uplift and erosion, and to depths of sea. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "geology/uplift.h"

/* Wide enough for a range to have foothills, and narrow enough to keep a thin one high. */
#define BLEND_SHARE_OF_WIDTH 0.003
#define LEAST_BLEND_CELLS 3

enum { UPLIFT, ERODIBILITY, DEPTH, FIELDS };

static const char *legend;
static List specs;
static double blend_m = NAN;

static const Option options[] = {
    {"legend", OPTION_PATH(&legend, "FILE"), "the legend, in JSON"},
    {"blend-m", OPTION_REAL(&blend_m, 0, 1e9),
     "standard deviation of the blend between classes; by default 0.3 % of the world's width, or 3 "
     "cells if that is more"},
    {"class", OPTION_TEXTS(&specs, "SPEC"),
     "in place of --legend, once for each class: its uplift in mm/yr, k_mult, depth in m, and "
     "name"},
    {0},
};

static const Tool tool = {"uplift", "classes to rates of uplift and erosion", NULL, TOOL_PASS,
                          options};

static float tables[FIELDS][256];

static bool read_class(const char *spec, const char *wanted, int index) {
    char copy[512], *name = copy;
    double values[FIELDS];
    bool valid = snprintf(copy, sizeof copy, "%s", spec) < (int)sizeof copy;
    for (int field = 0; field < FIELDS && valid; field++)
        valid = parse_real(next_field(&name, ' '), &values[field]) && fabs(values[field]) <= 1e6 &&
                (field == UPLIFT || values[field] >= 0);
    if (!valid)
        die("--class takes a form such as \"0.25 1 0 lowland\", not \"%s\"", spec);
    for (int field = 0; field < FIELDS; field++)
        tables[field][index] = (float)values[field];
    return strcmp(name, wanted) == 0;
}

/* Classes are matched by name, so a legend may be reordered between passes. */
static void read_classes(const Pass *pass, const Layer *classes) {
    if (classes->type != LAYER_U8 || !classes->label_count)
        die("%s: layer \"class\" has no class names; make it with graben classify", pass->source);
    for (int index = 0; index < classes->label_count; index++) {
        int64_t spec = 0;
        while (spec < specs.count &&
               !read_class(word_at(&specs, spec), classes->labels[index].name, index))
            spec++;
        if (spec == specs.count)
            die("%s has the class \"%s\", which %s lacks; run graben classify again", pass->source,
                classes->labels[index].name, legend ? legend : "--class");
    }
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    if (legend) {
        output_refuse_input(command->out, legend);
        json_apply_legend(legend, tool.name);
    }
    if (!specs.count)
        tool_require("legend");
    Pass *pass = pass_read(command);
    const Frame *frame = pass->frame;
    read_classes(pass, need_layer(&pass->in, pass->source, "class"));
    need_layer(&pass->in, pass->source, "land");
    const uint8_t *classes = grid_find(&pass->in, "class")->data,
                  *land = pass_find_mask(pass, "land");
    if (isnan(blend_m))
        blend_m = frame->cell_m *
                  fmax(BLEND_SHARE_OF_WIDTH * (double)frame->world_width, LEAST_BLEND_CELLS);

    float *depth = pass_make(pass, "depth", LAYER_F32, "m");
    float *erodibility = pass_make(pass, "erodibility", LAYER_F32, "1");
    float *uplift = pass_make(pass, "uplift", LAYER_F32, "mm/yr");
    PARALLEL_ROWS(frame_cells(frame))
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++) {
            depth[i] = land[i] ? 0 : tables[DEPTH][classes[i]];
            erodibility[i] = 1;
        }
    check(blend_class_values(frame, classes, land, blend_m, 2,
                             (const float *[]){tables[UPLIFT], tables[ERODIBILITY]},
                             (float *[]){uplift, erodibility}));
    return pass_end(pass);
}
