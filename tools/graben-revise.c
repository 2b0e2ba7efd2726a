/* revise: a world's kept valleys, solved again only where its rates have changed. */
#include "cli/inputs/solve.h"
#include "cli/inputs/valleys.h"

static const char *lock_path, *painted_path, *passes;
static int64_t draft;
static List peaks;

static const Option options[] = {
    {"lock", OPTION_PATH(&lock_path, "FILE"), "the lock of the valleys"},
    {"painted", OPTION_PATH(&painted_path, "GRID"), "the uplift as it was before graben fit"},
    {"draft", OPTION_INTEGER(&draft, 1, 16), "fit the summits as a draft of this depth would"},
    PEAK_OPTION(&peaks),
    PASSES_OPTION(&passes),
    {0},
};

static Tool tool = {"revise", "kept valleys, solved again only where the rates have changed", NULL,
                    TOOL_PASS, options};

static const float *painted_uplift(const Pass *pass) {
    const Grid *grid = load_grid(painted_path);
    Text *differences = tool_array(1, sizeof *differences);
    if (frame_differences(&grid->frame, pass->frame, ", ", differences))
        die("%s covers other ground than %s: %s", painted_path, pass->source,
            text_string(differences));
    return layer_as_f32(pass->frame, need_layer(grid, painted_path, "uplift"));
}

/* On the same cells, the unpacked layers are themselves the result. */
static Solved results(Pass *pass, const Grid *kept, const Valleys *valleys) {
    if (kept->frame.width != pass->frame->width || kept->frame.height != pass->frame->height) {
        note("the valleys were kept on cells of %.6g m, so all is solved again from them; lock "
             "them again to make edits cheap",
             kept->frame.cell_m);
        return solved_make(pass, NULL);
    }
    for (int i = 0; i < kept->layer_count; i++)
        check(grid_put(&pass->made, &kept->layers[i]));
    return valleys->ground;
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    tool_require("lock");
    SolveOptions model = model_settle(pass->frame->cell_m);
    model.draft = draft;
    const Lock *lock = lock_load(lock_path);
    check_in(lock_path, lock_check_world(lock, pass->frame));
    if (frame_cells(pass->frame) != pass->frame->world_width * pass->frame->world_height)
        die("%s is a window of a world, and valleys are kept in the whole", pass->source);
    SolvedFrom rates = {solve_inputs(pass), NULL};
    rates.solved.start_height_m = NULL;
    rates.painted_mm_yr = painted_path ? painted_uplift(pass) : rates.solved.uplift_mm_yr;
    solve_fit(pass, &model, &(FitFlags){&peaks, passes, .valleys = lock}, &rates.solved);
    const Grid *kept = lock_need_grid(lock, LOCK_VALLEYS);
    const char *changed = valleys_changed_flag(kept);
    Valleys valleys = {&kept->frame, .digest = lock_need_grid(lock, LOCK_RATES),
                       .law_differs = changed};
    check_in(lock_path, solved_of(kept, &valleys.ground));
    check_in(lock_path, solved_check(&kept->frame, &valleys.ground, NULL));
    ReworkReport report;
    const Solved ground = results(pass, kept, &valleys);
    check(revise(&model, &rates, &valleys, ground, &report));
    solved_drop_idle(pass, &ground);
    pass_end(pass);
    if (changed)
        note("--%s is not what it was when the valleys were kept, which changes all the land",
             changed);
    note("solved %lld cells again, and kept the rest", (long long)report.cells);
    return 0;
}
