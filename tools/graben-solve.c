/* solve: terrain from uplift, by stream power and Roering's hillslope law. */
#include <math.h>
#include <string.h>

#include "cli/pass.h"
#include "cli/system.h"
#include "fluvial/solve.h"

enum { STEADY, TRANSIENT };

static SolveOptions model = SOLVE_DEFAULTS;
static int method = STEADY;
static const char *edges[4] = {"auto", "auto", "auto", "auto"}, *snapshots;

#define USUAL_STEP_YR 2e4
#define EDGE_SHAPE "auto|wall|METRES"

static const Option options[] = {
    {"method", OPTION_CHOICE(&method, "steady|transient"),
     "find the steady state, or step in time"},
    {"plain", OPTION_FLAG(&model.plain),
     "the textbook model: D8, with no hillslope law, slope limit or roughness"},
    {"k", OPTION_REAL(&model.k, 0, 1), "erodibility, in m^(1-2m)/yr"},
    {"m", OPTION_REAL(&model.m, 0, 2), "exponent of drainage area"},
    {"diffusion", OPTION_REAL(&model.diffusion_m2_yr, 0, 1e6), "hillslope diffusivity, in m2/yr"},
    {"critical-slope", OPTION_REAL(&model.critical_slope, 0.01, 1000),
     "the slope that ground never reaches, in m/m"},
    {"mfd-exponent", OPTION_REAL(&model.mfd_exponent, 0, 16),
     "slope exponent of the flow split on hillslopes; 0 is D8"},
    {"channel-area-m2", OPTION_REAL(&model.channel_area_m2, 0, 1e18),
     "the area at which flow starts to gather into channels"},
    {"roughness", OPTION_REAL(&model.roughness, 0, 2),
     "standard deviation of ln K in each octave of rock noise"},
    {"seed", OPTION_SEED(&model.seed), "seed of all noise"},
    {"edge-north", OPTION_TEXT(&edges[0], EDGE_SHAPE), "a wall, or an outlet at that height"},
    {"edge-east", OPTION_TEXT(&edges[1], EDGE_SHAPE), "likewise"},
    {"edge-south", OPTION_TEXT(&edges[2], EDGE_SHAPE), "likewise"},
    {"edge-west", OPTION_TEXT(&edges[3], EDGE_SHAPE), "likewise"},
    {"iterations", OPTION_INTEGER(&model.iterations, 0, 1e6),
     "steady: iterations on the finest level; 0 chooses"},
    {"wander-cells", OPTION_REAL(&model.wander_cells, 0, 4),
     "steady: how far each level bends the valleys of the one before"},
    {"bank-share", OPTION_REAL(&model.bank_share, 0, 1),
     "steady: the share of a river's flow that widens its floor"},
    {"smoothing", OPTION_REAL(&model.smoothing, 0, 1),
     "steady: strength of the finishing diffusion"},
    {"min-uplift-mm-yr", OPTION_REAL(&model.min_uplift_mm_yr, 0, 1000),
     "steady: the floor under the rates, which gives still land its valleys"},
    {"time-step-yr", OPTION_REAL(&model.time_step_yr, 0, 1e10),
     "transient: length of a step; 0 is 20000, or less where diffusion needs it"},
    {"duration-yr", OPTION_REAL(&model.duration_yr, 0, 1e12), "transient: length of the run"},
    {"initial-noise-m", OPTION_REAL(&model.initial_noise_m, 0, 1e4),
     "transient: relief of the start, where there is no height layer"},
    {"snapshots", OPTION_PATH(&snapshots, "DIR"), "transient: write snapshots as DIR/YEARS.grid"},
    {"snapshot-every-yr", OPTION_REAL(&model.snapshot_every_yr, 0, 1e12),
     "transient: time between snapshots; 0 is a tenth of the run"},
    {0},
};

static const Tool tool = {"solve", "eroded terrain from rates of uplift", NULL, TOOL_PASS, options};

static void settle_options(double cell_m) {
    static const char *const of_time[] = {"time-step-yr", "duration-yr", "initial-noise-m",
                                          "snapshots", "snapshot-every-yr"};
    for (int i = 0; i < COUNT_OF(of_time); i++)
        if (method == STEADY && tool_given(of_time[i]))
            die("--%s needs --method transient", of_time[i]);
    const double safe_step_yr = solve_safe_step_yr(&model, cell_m);
    if (method == TRANSIENT && model.time_step_yr == 0)
        model.time_step_yr = fmin(USUAL_STEP_YR, safe_step_yr);
    if (model.time_step_yr > 2 * safe_step_yr)
        warn("at this diffusion and cell size, steps over %.3g years can leave slots in the ground",
             safe_step_yr);
    if (tool_given("snapshot-every-yr"))
        tool_require("snapshots");
    if (snapshots && model.snapshot_every_yr == 0)
        model.snapshot_every_yr = fmax(model.duration_yr / 10, 1);
    if (snapshots && model.snapshot_every_yr < 1)
        die("--snapshot-every-yr must be at least 1, since snapshots are named by the year");
    for (int side = 0; side < 4; side++) {
        Edge *edge = &model.edges[side];
        if (strcmp(edges[side], "wall") == 0)
            edge->kind = EDGE_WALL;
        else if (parse_real(edges[side], &edge->height_m) && fabs(edge->height_m) <= 1e6)
            edge->kind = EDGE_OUTLET;
        else if (strcmp(edges[side], "auto") != 0)
            die("an edge is auto, wall or a height in metres, not \"%s\"", edges[side]);
    }
}

static void land_from_uplift(const Pass *pass, const float *uplift, uint8_t *land) {
    const int64_t width = pass->frame->width, cells = frame_cells(pass->frame);
    for (int64_t i = 0; i < cells; i++) {
        if (isnan(uplift[i]))
            die("%s: layer \"uplift\" is NaN at column %lld, row %lld; give it a rate, or add a "
                "land layer that makes it sea",
                pass->source, (long long)(i % width), (long long)(i / width));
        land[i] = uplift[i] > 0;
    }
}

static void write_snapshot(void *pass, double years) {
    make_folders(snapshots);
    pass_write(pass, tool_format("%s/%012.0f.grid", snapshots, years));
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    settle_options(pass->frame->cell_m);
    SolveData data = {.frame = pass->frame,
                      .uplift_mm_yr = pass_need_f32(pass, "uplift"),
                      .erodibility = pass_find_f32(pass, "erodibility"),
                      .rain_m_yr = pass_find_f32(pass, "rain"),
                      .start_height_m = pass_find_f32(pass, "height"),
                      .progress = report_progress,
                      .snapshot = snapshots ? write_snapshot : NULL,
                      .context = pass};
    const uint8_t *painted = pass_find_mask(pass, "land");
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    if (painted)
        memcpy(land, painted, (size_t)frame_cells(pass->frame));
    else
        land_from_uplift(pass, data.uplift_mm_yr, land);
    data.land = land;
    data.discharge_m3_yr = pass_make(pass, "discharge", LAYER_F32, "m3/yr");
    data.height_m = pass_make(pass, "height", LAYER_F32, "m");

    SolveReport report;
    check_in(pass->source,
             (method == STEADY ? solve_steady : solve_transient)(&model, &data, &report));
    report_progress(1);
    pass_end(pass);
    if (!painted)
        note("there is no land layer, so land is where uplift is above 0");
    if (data.start_height_m)
        note("started from the input's height");
    if (report.negative_rates)
        warn("floored the negative uplift of %lld cells", (long long)report.negative_rates);
    if (!report.land_cells)
        note("there is no land, so the world is all sea");
    else
        note("%lld land cells in %lld landmass%s%s; residual: median %.2g, 95th percentile %.2g",
             (long long)report.land_cells, (long long)report.landmasses,
             report.landmasses == 1 ? "" : "es",
             method == STEADY ? "" : tool_format(", %lld steps", (long long)report.steps),
             report.residual_median, report.residual_p95);
    return 0;
}
