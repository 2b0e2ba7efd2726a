/* meet: solves the ground round locks again, so that it meets them. */
#include "cli/inputs/locks.h"
#include "cli/inputs/solve.h"
#include "world/meet/meet.h"

static List lock_paths;

static const Option options[] = {LOCK_OPTION(&lock_paths), {0}};

static Tool tool = {"meet", "set locked ground into a solved world, and solve round it", NULL,
                    TOOL_PASS, options};

static bool is_of_this_ground(const Lock *lock, const char *digest) {
    const LockPart *part = lock_part(lock, LOCK_FREE);
    return part && part->count == (int64_t)strlen(digest) &&
           !memcmp(part->bytes, digest, strlen(digest));
}

/* A lock that was taken since the last edit holds what the earlier ones give. So those are tried
 * alone, and taking a lock moves nothing. */
static Solved meet_all(Pass *pass, const SolveOptions *model, const Kept *kept,
                       ReworkReport *report) {
    const SolveData rates = solve_rates(pass);
    const Digits digest = free_ground_digest(pass->frame, pass_need_f32(pass, "height"));
    Kept *earlier = tool_array(lock_paths.count, sizeof *earlier);
    int64_t count = 0;
    for (int64_t i = 0; i < lock_paths.count; i++)
        if (!is_of_this_ground(kept[i].lock, digest.text))
            earlier[count++] = kept[i];
    if (count > 0 && count < lock_paths.count) {
        const Solved ground = solved_make(pass, &pass->in);
        bool is_met = !meet(model, &rates, earlier, count, ground, report).failed;
        for (int64_t i = 0; is_met && i < lock_paths.count; i++)
            is_met = !is_of_this_ground(kept[i].lock, digest.text) ||
                     meet_is_met(pass->frame, &ground, &kept[i]);
        if (is_met)
            return ground;
    }
    const Solved ground = solved_make(pass, &pass->in);
    check(meet(model, &rates, kept, lock_paths.count, ground, report));
    return ground;
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    need_layer(&pass->in, pass->source, "height");
    need_layer(&pass->in, pass->source, "land");
    const Kept *kept = locks_open(&lock_paths, pass->frame);
    ReworkReport report;
    const Solved ground = meet_all(pass, &model, kept, &report);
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
