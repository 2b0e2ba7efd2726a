/* smooth: takes the small roughness out of the ground, and keeps its edges and its drainage. */
#include <math.h>

#include "cli/pass.h"
#include "flow/smooth.h"

#define USUAL_RADIUS_CELLS 2

static SmoothOptions smoothing = {.radius_m = NAN, .edge_slope = NAN};

static const Option options[] = {
    {"radius-m", OPTION_REAL(&smoothing.radius_m, 0, 1e9),
     "standard deviation of the blur on gentle ground; by default 2 cells, and at most 32"},
    {"edge-slope", OPTION_REAL(&smoothing.edge_slope, 0, 1e6),
     "the break of slope, in m/m, from which ground is kept as an edge; by default what a fifth "
     "of the land's breaks exceed"},
    {0},
};

static const Tool tool = {"smooth", "edge-preserving smoothing of the ground", NULL, TOOL_PASS,
                          options};

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    const SmoothGround ground = {pass_need_f32(pass, "height"), pass_find_f32(pass, "course"),
                                 pass_find_mask(pass, "land"), pass_find_mask(pass, "lake")};
    if (isnan(smoothing.radius_m))
        smoothing.radius_m = USUAL_RADIUS_CELLS * pass->frame->cell_m;
    check(
        smooth_ground(pass->frame, &ground, &smoothing, pass_make(pass, "height", LAYER_F32, "m")));
    pass_end(pass);
    note("smoothed over %g m, keeping breaks of slope from %.3g", smoothing.radius_m,
         smoothing.edge_slope);
    if (grid_find(&pass->in, "area") && !pass->command->made_only)
        note("layer \"area\" is that of the unsmoothed ground; graben mfd renews it");
    return 0;
}
