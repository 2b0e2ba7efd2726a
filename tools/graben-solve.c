/* solve: terrain from uplift, by stream power and Roering's hillslope law. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "cli/inputs/solve.h"
#include "cli/system.h"
#include "flow/lake.h"
#include "solve/snapshots.h"

static Snapshots snapshots;
static double every_yr;
static int64_t draft, draft_iterations;
static List peaks;
static const char *passes;

static const Option options[] = {
    {"draft", OPTION_INTEGER(&draft, 1, 16),
     "steady: stop this many halvings short of the cell size, and enlarge the result"},
    {"draft-iterations", OPTION_INTEGER(&draft_iterations, 1, 1000),
     "how many a draft's last level gets; by default as many as in a full solve"},
    PEAK_OPTION(&peaks),
    PASSES_OPTION(&passes),
    {"snapshots", OPTION_PATH(&snapshots.folder, "DIR"),
     "transient: write snapshots as DIR/YEARS.grid"},
    {"snapshot-every-yr", OPTION_REAL(&every_yr, 0, 1e12),
     "transient: time between snapshots; 0 is a tenth of the run"},
    {0},
};

static Tool tool = {"solve", "eroded terrain from rates of uplift", NULL, TOOL_PASS, options};

static void settle_snapshots(SolveOptions *model, const Grid *input) {
    if (tool_given("snapshot-every-yr"))
        tool_require("snapshots");
    if (!snapshots.folder)
        return;
    if (model->method != METHOD_TRANSIENT)
        die("--snapshots needs --method transient");
    model->snapshot_every_yr = every_yr > 0 ? every_yr : fmax(model->duration_yr / 10, 1);
    if (model->snapshot_every_yr < 1)
        die("--snapshot-every-yr must be at least 1, since snapshots are named by the year");
    snapshots.every_yr = model->snapshot_every_yr;
    snapshots.duration_yr = model->duration_yr;
    snapshots_claim(&snapshots, input);
}

typedef struct {
    Pass *pass;
    SolveData data;
    bool keeps_sediment;
    uint8_t *land, *lake;
} Results;

static void make_results(Results *results) {
    Pass *pass = results->pass;
    SolveData *data = &results->data;
    results->land = pass_make(pass, "land", LAYER_U8, "1");
    const bool has_lakes = data->lake || results->keeps_sediment;
    results->lake = has_lakes ? pass_make(pass, "lake", LAYER_U8, "1") : NULL;
    data->lake_level_m = has_lakes ? pass_make(pass, "lake_level", LAYER_F32, "m") : NULL;
    for (int64_t i = 0; results->keeps_sediment && i < frame_cells(pass->frame); i++)
        data->lake_level_m[i] = NAN;
    if (results->keeps_sediment || grid_find(&pass->in, "alluvium"))
        data->alluvium_m = pass_make(pass, "alluvium", LAYER_F32, "m");
    data->discharge_m3_yr = pass_make(pass, "discharge", LAYER_F32, "m3/yr");
    data->height_m = pass_make(pass, "height", LAYER_F32, "m");
}

SIMD_KERNEL(keep_lakes,
            (const uint8_t *land, const uint8_t *given, bool finds, int64_t count, uint8_t *lake,
             float *level_m),
            (land, given, finds, count, lake, level_m)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const uint8_t kept = given[i] <= LAKE_CLOSED ? given[i] : LAKE_NONE;
        const uint8_t found = (finds & !isnan(level_m[i])) ? LAKE_SPILLS : LAKE_NONE;
        lake[i] = !land[i] ? LAKE_NONE : kept ? kept : found;
        level_m[i] = lake[i] ? level_m[i] : NAN;
    }
}

/* These wait until the solver has freed its memory. */
static void fill_masks(const Results *results) {
    const Frame *frame = results->pass->frame;
    const SolveData *data = &results->data;
    memory_copy(results->land, data->land, frame_cells(frame));
    if (!results->lake)
        return;
    if (!data->lake)
        memory_set(results->lake, LAKE_NONE, frame_cells(frame));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const int64_t at = y * frame->width;
        keep_lakes(data->land + at, (data->lake ? data->lake : results->lake) + at,
                   results->keeps_sediment, frame->width, results->lake + at,
                   data->lake_level_m + at);
    }
}

static void write_snapshot(void *results, double years) {
    fill_masks(results);
    make_folders(snapshots.folder);
    pass_write(((Results *)results)->pass, snapshot_path(&snapshots, years));
}

static void release_inputs(void *results) {
    Pass *pass = ((Results *)results)->pass;
    for (int i = 0; i < pass->in.layer_count; i++)
        pass_release(pass, pass->in.layers[i].name);
}

static const char *residual_of(const SolveReport *report) {
    return isnan(report->residual_median)
               ? "no residual, since no ground rises under the law"
               : tool_format("residual: median %.2g, 95th percentile %.2g", report->residual_median,
                             report->residual_p95);
}

static bool has_sinking(const SolveData *data) {
    for (int64_t i = 0; i < frame_cells(data->frame); i++)
        if (data->uplift_mm_yr[i] < 0)
            return true;
    return false;
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    SolveOptions model = model_settle(pass->frame->cell_m);
    settle_snapshots(&model, &pass->in);
    SolveData data = solve_inputs(pass);
    model.draft = draft;
    if (draft_iterations)
        tool_require("draft");
    if (model.method != METHOD_STEADY && (draft || data.age_myr))
        die("%s needs --method steady",
            draft ? "--draft" : "young ground (age_myr, the layer age)");
    solve_fit(pass, &model, &(FitFlags){&peaks, .passes = passes}, &data);
    model.draft_iterations = draft_iterations; /* the fit finds the same ways as a bake's */
    if (model.method == METHOD_TRANSIENT && data.start_height_m)
        data.start_alluvium_m = pass_find_f32(pass, "alluvium");
    const bool sinks = model.method == METHOD_TRANSIENT && has_sinking(&data);
    Results results = {pass, data, solve_keeps_sediment(&model, &data), .land = NULL};
    if (results.keeps_sediment && data.start_height_m && data.lake &&
        !memchr(data.lake, LAKE_CLOSED, (size_t)frame_cells(pass->frame)))
        results.data.lake = NULL; /* they are hollows in that ground, and are found again */
    make_results(&results);
    results.data.progress = show_progress;
    results.data.snapshot = snapshots.folder ? write_snapshot : NULL;
    results.data.release_inputs = release_inputs;
    results.data.context = &results;

    SolveReport report;
    check_in(pass->source, solve(&model, &results.data, &report));
    fill_masks(&results);
    show_progress(1);
    pass_end(pass);
    if (!grid_find(&pass->in, "land"))
        note("there is no land layer, so land is where uplift is above 0%s",
             sinks ? "; give one for the ground that sinks" : "");
    if (data.start_height_m)
        note("started from the input's height%s",
             report.holds_edges ? "; the open edges keep theirs, short of standing as cliffs" : "");
    if (snapshots.start_yr > 0)
        note("the snapshots count on from year %.0f, where the input's own end",
             snapshots.start_yr);
    if (report.negative_rates)
        warn("floored the negative uplift of %lld cells; raise their rate to 0 or more",
             (long long)report.negative_rates);
    if (report.lakes)
        note("lakes: %lld", (long long)report.lakes);
    if (results.keeps_sediment)
        note("eroded %.6g m3, deposited %.6g m3, exported %.6g m3", report.budget.eroded,
             report.budget.deposited, report.budget.exported);
    if (!report.land_cells)
        note("there is no land, so the world is all sea");
    else
        note("%lld land cells in %lld landmass%s%s; %s", (long long)report.land_cells,
             (long long)report.landmasses, report.landmasses == 1 ? "" : "es",
             model.method == METHOD_STEADY ? ""
                                           : tool_format(", %lld steps", (long long)report.steps),
             residual_of(&report));
    return 0;
}
