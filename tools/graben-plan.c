/* plan: what a bake will cost and what it will look like, before it is run. */
#include "cli/inquiry.h"
#include "cli/model.h"
#include "plan/plan.h"

static Proposal proposal = {.elevation_m = {NAN, NAN}};
static bool json;

static const Option options[] = {
    {"elevation-m", OPTION_REALS(proposal.elevation_m, "LOW,HIGH", -1e9, 1e9),
     "what 16-bit heights span, to be warned of ground that will not fit"},
    {"json", OPTION_FLAG(&json), "write JSON, with every landmass"},
    {0},
};

static Tool tool = {"plan", "predict a bake's cost and its ground", NULL, TOOL_READS | TOOL_WRITES,
                    options};

static const uint8_t *land_from_uplift(const float *uplift, int64_t cells) {
    uint8_t *land = tool_array(cells, 1);
    for (int64_t i = 0; i < cells; i++)
        land[i] = uplift[i] > 0 || isnan(uplift[i]); /* to refuse it */
    return land;
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    const Command *command = tool_start(argc, argv, &tool);
    check_elevation(proposal.elevation_m);
    refuse_replacing_inputs(command);
    Pass *pass = pass_read(command);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    proposal.frame = pass->frame;
    proposal.model = &model;
    proposal.uplift_mm_yr = pass_need_f32(pass, "uplift");
    const uint8_t *painted = pass_find_mask(pass, "land");
    proposal.land =
        painted ? painted : land_from_uplift(proposal.uplift_mm_yr, frame_cells(pass->frame));
    proposal.classes = pass_find_classes(pass);
    proposal.erodibility = pass_find_f32(pass, "erodibility");
    proposal.summit_m = pass_find_f32(pass, "summit");
    proposal.age_myr = pass_find_f32(pass, "age");
    proposal.depth_m = pass_find_f32(pass, "depth");
    const Layer *lake = grid_find(&pass->in, "lake");
    proposal.lake = lake && lake->type == LAYER_U8 ? lake->data : NULL;

    Sheet *sheet = tool_array(1, sizeof *sheet);
    check_in(pass->source, plan_make(&proposal, sheet));
    output_sheet(command, sheet, NULL, json);
    if (!painted)
        note("there is no land layer, so land is where uplift is above 0");
    return 0;
}
