/* volume: a heightfield as columns of rock, which caves and dungeon can hollow. */
#include "cli/pass.h"
#include "cli/places.h"
#include "tile/refine/strata.h"
#include "tile/volume/build.h"

static VolumeOptions model = {.seed = 1, .strata_m = STRATA_USUAL_M, .base_m = -1024};

static const Option options[] = {
    {"seed", OPTION_SEED(&model.seed), "seed of the strata, as erode was given"},
    {"strata-m", OPTION_REAL(&model.strata_m, 0.1, 1e4),
     "mean thickness of a soft bed with its hard cap, as erode was given"},
    {"base-m", OPTION_REAL(&model.base_m, -12000, 9000),
     "the height that columns rise from; it is lower where that would leave under 256 m of rock"},
    {0},
};

static const Tool tool = {"volume", "the ground as columns of rock", NULL, TOOL_PASS, options};

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    need_flat(pass->frame, pass->source);
    pass_need_f32(pass, "height");
    Layer volume;
    check(layer_describe(&volume, "volume", LAYER_COLUMNS, "m"));
    check_in(pass->source, volume_build(&pass->in, &model, &pass->made.pool, &volume));
    if (grid_find(&pass->in, "volume") && grid_find(&pass->in, "hole")) {
        pass_make(pass, "hole", LAYER_U8, "1");
        note("the input's cavities and holes are filled in");
    }
    check(grid_put(&pass->made, &volume));
    return pass_end(pass);
}
