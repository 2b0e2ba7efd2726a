/* resample: the same ground at another cell size. */
#include <math.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "field/regrid.h"

static double cell_m = NAN;

static const Option options[] = {
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M), "the new size of a cell"},
    {0},
};

static const Tool tool = {"resample", "a grid at another cell size", NULL, TOOL_READS | TOOL_WRITES,
                          options};

static Frame resampled_frame(const Frame *from) {
    if (from->width != from->world_width || from->height != from->world_height)
        die("the input is a window of a larger world; resample the whole, and then crop it");
    Frame to;
    check(regrid_frame(from, frame_world_width_m(from), cell_m, &to));
    return to;
}

/* Pictures are resampled as values, one channel at a time. */
static void resample_picture(const Frame *from, const Layer *layer, Pass *pass) {
    const int64_t channels = layer_type_bytes(layer->type);
    float *old = tool_array(frame_cells(from), sizeof *old);
    float *values = tool_array(frame_cells(pass->frame), sizeof *values);
    uint8_t *result = pass_make_like(pass, layer);
    for (int64_t channel = 0; channel < channels; channel++) {
        for (int64_t i = 0; i < frame_cells(from); i++)
            old[i] = ((const uint8_t *)layer->data)[i * channels + channel];
        regrid_values(from, old, pass->frame, values);
        for (int64_t i = 0; i < frame_cells(pass->frame); i++)
            result[i * channels + channel] = (uint8_t)(values[i] + 0.5F);
    }
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("cell-m");
    output_refuse_terminal(command->out);
    const Pass *in = pass_read(command);
    const Frame to = resampled_frame(in->frame);
    Pass *pass = pass_create(command, &to, &in->in);
    for (const Layer *layer = in->in.layers; layer < in->in.layers + in->in.layer_count; layer++) {
        if (layer->type == LAYER_RGB8 ||
            (layer->type == LAYER_U8 && strcmp(layer->name, "shade") == 0))
            resample_picture(in->frame, layer, pass);
        else if (layer->type == LAYER_U8 || layer->type == LAYER_COLUMNS /* which is refused */)
            check(regrid_classes(in->frame, layer->data, NULL, &to, pass_make_like(pass, layer)));
        else
            regrid_values(in->frame, layer_as_f32(in->frame, layer), &to,
                          pass_make(pass, layer->name, LAYER_F32, layer->unit));
    }
    pass_end(pass);
    note("%lld x %lld cells of %.6g m", (long long)to.width, (long long)to.height, to.cell_m);
    return 0;
}
