/* fit: the uplift that gives the summits, peaks and passes an author asked for. */
#include "cli/inputs/solve.h"

static List peaks;
static const char *passes;

static const Option options[] = {PEAK_OPTION(&peaks), PASSES_OPTION(&passes), {0}};

static Tool tool = {"fit", "uplift that meets given summits, peaks and passes", NULL, TOOL_PASS,
                    options};

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    SolveData data = solve_inputs(pass);
    if (!peaks.count && !passes && !grid_find(&pass->in, "summit"))
        die("there is nothing to fit: give --peak or --passes, or give a class of the legend a "
            "summit_m");
    if (!solve_fit(pass, &model, &peaks, passes, &data))
        note("no land has a summit to meet, so the uplift is unchanged");
    return pass_end(pass);
}
