/* solve: terrain from uplift, by stream power and Roering's hillslope law. */
#include <math.h>
#include <string.h>

#include "cli/solving.h"
#include "cli/system.h"
#include "geology/basins.h"

static const char *snapshots;
static double every_yr;
static int64_t draft;
static List peaks;

static const Option options[] = {
    {"draft", OPTION_INTEGER(&draft, 1, 16),
     "steady: stop this many halvings short of the cell size, and enlarge the result"},
    PEAK_OPTION(&peaks),
    {"snapshots", OPTION_PATH(&snapshots, "DIR"), "transient: write snapshots as DIR/YEARS.grid"},
    {"snapshot-every-yr", OPTION_REAL(&every_yr, 0, 1e12),
     "transient: time between snapshots; 0 is a tenth of the run"},
    {0},
};

static Tool tool = {"solve", "eroded terrain from rates of uplift", NULL, TOOL_PASS, options};

static void settle_snapshots(SolveOptions *model) {
    if (tool_given("snapshot-every-yr"))
        tool_require("snapshots");
    if (!snapshots)
        return;
    if (model->method != METHOD_TRANSIENT)
        die("--snapshots needs --method transient");
    model->snapshot_every_yr = every_yr > 0 ? every_yr : fmax(model->duration_yr / 10, 1);
    if (model->snapshot_every_yr < 1)
        die("--snapshot-every-yr must be at least 1, since snapshots are named by the year");
}

static void write_snapshot(void *pass, double years) {
    make_folders(snapshots);
    pass_write(pass, tool_format("%s/%012.0f.grid", snapshots, years));
}

static float *make_lake_layers(Pass *pass, const SolveData *data) {
    const int64_t cells = frame_cells(pass->frame);
    uint8_t *lake = pass_make(pass, "lake", LAYER_U8, "1");
    float *level_m = pass_make(pass, "lake_level", LAYER_F32, "m");
    for (int64_t i = 0; i < cells; i++) {
        lake[i] = data->land[i] && data->lake[i] <= LAKE_CLOSED ? data->lake[i] : LAKE_NONE;
        level_m[i] = NAN;
    }
    return level_m;
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    Pass *pass = pass_begin(argc, argv, &tool);
    SolveOptions model = model_settle(pass->frame->cell_m);
    settle_snapshots(&model);
    SolveData data = solving_inputs(pass);
    model.draft = draft;
    if (model.method != METHOD_STEADY && (draft || data.age_myr || data.course_m))
        die("%s needs --method steady", draft           ? "--draft"
                                        : data.course_m ? "a drawn river (the layer course)"
                                                        : "young ground (age_myr, the layer age)");
    solving_fit(pass, &model, &peaks, &data);
    memcpy(pass_make(pass, "land", LAYER_U8, "1"), data.land, (size_t)frame_cells(pass->frame));
    data.lake_level_m = data.lake ? make_lake_layers(pass, &data) : NULL;
    data.discharge_m3_yr = pass_make(pass, "discharge", LAYER_F32, "m3/yr");
    data.height_m = pass_make(pass, "height", LAYER_F32, "m");
    data.progress = report_progress;
    data.snapshot = snapshots ? write_snapshot : NULL;
    data.context = pass;

    SolveReport report;
    check_in(pass->source, solve(&model, &data, &report));
    report_progress(1);
    pass_end(pass);
    if (!grid_find(&pass->in, "land"))
        note("there is no land layer, so land is where uplift is above 0");
    if (data.start_height_m)
        note("started from the input's height");
    if (report.negative_rates)
        warn("floored the negative uplift of %lld cells", (long long)report.negative_rates);
    if (report.lakes)
        note("lakes: %lld", (long long)report.lakes);
    if (!report.land_cells)
        note("there is no land, so the world is all sea");
    else
        note("%lld land cells in %lld landmass%s%s; residual: median %.2g, 95th percentile %.2g",
             (long long)report.land_cells, (long long)report.landmasses,
             report.landmasses == 1 ? "" : "es",
             model.method == METHOD_STEADY ? ""
                                           : tool_format(", %lld steps", (long long)report.steps),
             report.residual_median, report.residual_p95);
    return 0;
}
