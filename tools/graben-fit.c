/* fit: the uplift that gives the summits, peaks and passes an author asked for. */
#include "cli/inputs/locks.h"
#include "cli/inputs/solve.h"
#include "cli/output.h"

static List peaks;
static const char *passes, *belts, *lock_path;

static const Option options[] = {
    PEAK_OPTION(&peaks),
    PASSES_OPTION(&passes),
    {"belts", OPTION_PATH(&belts, "FILE"), "also write the passes' belts, for graben lock"},
    {"lock", OPTION_PATH(&lock_path, "FILE"), "fit the passes to these kept valleys"},
    {0}};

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
    const char *const inputs[] = {passes, lock_path};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i]) {
            output_refuse_input(belts, inputs[i]);
            output_refuse_input(pass->command->out, inputs[i]);
        }
    const FitFlags flags = {&peaks, passes, belts, lock_path ? lock_load(lock_path) : NULL};
    if (!solve_fit(pass, &model, &flags, &data))
        note("no land has a summit or a pass to meet, so the uplift is unchanged");
    return pass_end(pass);
}
