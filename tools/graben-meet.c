/* meet: solves the ground round locks again, so that it meets them. */
#include "cli/inputs/locks.h"
#include "cli/inputs/solve.h"
#include "world/meet/meet.h"

static List lock_paths;

static const Option options[] = {LOCK_OPTION(&lock_paths), {0}};

static Tool tool = {"meet", "set locked ground into a solved world, and solve round it", NULL,
                    TOOL_PASS, options};

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    need_layer(&pass->in, pass->source, "height");
    need_layer(&pass->in, pass->source, "land");
    const Kept *kept = locks_open(&lock_paths, pass->frame);
    const SolveData rates = solve_rates(pass);
    ReworkReport report;
    const Solved ground = solved_make(pass, &pass->in);
    check(meet(&model, &rates, kept, lock_paths.count, ground, &report));
    solved_drop_idle(pass, &ground);
    pass_end(pass);
    for (int64_t i = 0; i < lock_paths.count; i++)
        if (!kept[i].is_exact)
            note("%s was made on cells of %.6g m, so its coarse ground is resampled",
                 kept[i].lock->source, kept[i].lock->frame.cell_m);
    note("locks: %lld; solved %lld cells again to meet them", (long long)lock_paths.count,
         (long long)report.cells);
    return 0;
}
