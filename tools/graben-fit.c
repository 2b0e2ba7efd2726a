/* fit: the uplift that gives the summits and peaks an author asked for. */
#include "cli/inputs/solve.h"

static List peaks;

static const Option options[] = {PEAK_OPTION(&peaks), {0}};

static Tool tool = {"fit", "uplift that meets given summits and peaks", NULL, TOOL_PASS, options};

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    SolveData data = solve_inputs(pass);
    if (!peaks.count && !grid_find(&pass->in, "summit"))
        die("there is nothing to fit: give --peak, or give a class of the legend a summit_m");
    if (!solve_fit(pass, &model, &peaks, &data))
        note("no land has a summit to meet, so the uplift is unchanged");
    return pass_end(pass);
}
