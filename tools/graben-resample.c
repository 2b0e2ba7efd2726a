/* resample: the same ground at another cell size. */
#include <math.h>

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
    check(frame_fit(from->width, from->height, (double)from->width * from->cell_m, cell_m,
                    from->wrap, &to));
    to.crs = from->crs;
    to.georeferenced = from->georeferenced;
    const double scales[3] = {1, (double)from->width / (double)to.width,
                              (double)from->height / (double)to.height};
    for (int i = 0; i < 6; i++)
        to.geotransform[i] = from->geotransform[i] * scales[i % 3];
    return to;
}

int main(int argc, char **argv) {
    Pass *in = pass_begin(argc, argv, &tool);
    tool_require("cell-m");
    const Frame to = resampled_frame(in->frame);
    Pass *pass = pass_create(in->command, &to, &in->in);
    for (const Layer *layer = in->in.layers; layer < in->in.layers + in->in.layer_count; layer++) {
        if (layer->type == LAYER_U8)
            check(regrid_classes(in->frame, layer->data, NULL, &to, pass_make_like(pass, layer)));
        else
            regrid_values(in->frame, pass_need_f32(in, layer->name), &to,
                          pass_make(pass, layer->name, LAYER_F32, layer->unit));
    }
    pass_end(pass);
    note("%lld x %lld cells of %.6g m", (long long)to.width, (long long)to.height, to.cell_m);
    return 0;
}
