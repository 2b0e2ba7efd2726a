#include "cli/inputs/model.h"

#include <math.h>
#include <string.h>

#include "base/records.h"
#include "cli/tool.h"

#define USUAL_STEP_YR 2e4
#define EDGE_SHAPE "auto|wall|hold|METRES"
#define MOST_FACTOR 1e3

static SolveOptions model = SOLVE_DEFAULTS;
static const char *edges[4] = {"auto", "auto", "auto", "auto"};
static const char *history;

static const Option options[] = {
    {"method", OPTION_CHOICE(&model.method, "steady|transient"),
     "find the steady state, or step in time"},
    {"plain", OPTION_FLAG(&model.plain),
     "the textbook model: D8, with no hillslope law, slope limit or roughness"},
    {"k", OPTION_REAL(&model.k, 0, 1), "erodibility, in m^(1-2m)/yr"},
    {"m", OPTION_REAL(&model.m, 0, 2), "exponent of drainage area"},
    {"n", OPTION_REAL(&model.n, 0.5, 4),
     "exponent of slope; k and m keep their effect at 1 mm/yr, except with --plain"},
    {"deposition", OPTION_REAL(&model.deposition, 0, 10),
     "G: how readily rivers drop their load; try 0.5 to 1"},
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
    {"edge-north", OPTION_TEXT(&edges[0], EDGE_SHAPE),
     "the land goes on; or a wall, or an outlet at the input's heights or at that one"},
    {"edge-east", OPTION_TEXT(&edges[1], EDGE_SHAPE), "likewise"},
    {"edge-south", OPTION_TEXT(&edges[2], EDGE_SHAPE), "likewise"},
    {"edge-west", OPTION_TEXT(&edges[3], EDGE_SHAPE), "likewise"},
    {"iterations", OPTION_INTEGER(&model.iterations, 0, 1e6),
     "steady: iterations on the finest level; 0 chooses"},
    {"wander-cells", OPTION_REAL(&model.wander_cells, 0, 4),
     "steady: how far each level bends the valleys of the one before"},
    {"bank-share", OPTION_REAL(&model.bank_share, 0, 1),
     "steady: the share of a river's flow that widens its floor"},
    {"floor-share", OPTION_REAL(&model.floor_share, 0, 1),
     "steady: a valley floor's half width over the root of its basin's area; 0 is none"},
    {"fan-share", OPTION_REAL(&model.fan_share, 0, 2),
     "steady: a fan's radius over the root of its basin's area; 0 is none"},
    {"shoulder-share", OPTION_REAL(&model.shoulder_share, 0, 0.5),
     "steady: the share of a plateau's height over which its rim is rounded; 0 makes mesas"},
    {"smoothing", OPTION_REAL(&model.smoothing, 0, 1),
     "steady: strength of the finishing diffusion"},
    {"min-uplift-mm-yr", OPTION_REAL(&model.min_uplift_mm_yr, 0, 1000),
     "steady: the floor under the rates, which gives still land its valleys"},
    {"time-step-yr", OPTION_REAL(&model.time_step_yr, 0, 1e10),
     "transient: length of a step; 0 is 20000, or less where diffusion needs it"},
    {"duration-yr", OPTION_REAL(&model.duration_yr, 0, 1e12), "transient: length of the run"},
    {"uplift-history", OPTION_TEXT(&history, "YEARS:FACTOR,..."),
     "transient: factors on the uplift at those times, joined by straight lines"},
    {"initial-noise-m", OPTION_REAL(&model.initial_noise_m, 0, 1e4),
     "transient: relief of the start, where there is no height layer"},
};

const Option *model_options_and(const Option *own) {
    int count = 1;
    while (own[count - 1].name)
        count++;
    Option *all = tool_array(COUNT_OF(options) + count, sizeof *all);
    memcpy(all, options, sizeof options);
    memcpy(all + COUNT_OF(options), own, (size_t)count * sizeof *own);
    return all;
}

static void settle_time(double cell_m) {
    static const char *const of_time[] = {"time-step-yr", "duration-yr", "uplift-history",
                                          "initial-noise-m"};
    for (int i = 0; i < COUNT_OF(of_time); i++)
        if (model.method == METHOD_STEADY && tool_given(of_time[i]))
            die("--%s needs --method transient", of_time[i]);
    const double safe_step_yr = solve_safe_step_yr(&model, cell_m);
    if (model.method == METHOD_TRANSIENT && model.time_step_yr == 0)
        model.time_step_yr = fmin(USUAL_STEP_YR, safe_step_yr);
    if (model.time_step_yr > 2 * safe_step_yr)
        warn("at this diffusion and cell size, steps over %.3g years can leave slots in the "
             "ground; lower --time-step-yr",
             safe_step_yr);
}

static void settle_history(void) {
    UpliftPoint *points = tool_array((int64_t)strlen(history) / 4 + 1, sizeof *points);
    int count = 0;
    for (char *rest = tool_format("%s", history); count == 0 || *rest; count++) {
        UpliftPoint *point = &points[count];
        if (!next_real(&rest, ':', count ? point[-1].years : 0, 1e12, &point->years) ||
            !next_real(&rest, strchr(rest, ',') ? ',' : '\n', -MOST_FACTOR, MOST_FACTOR,
                       &point->factor))
            die("--uplift-history takes YEARS:FACTOR,... in order of time from 0, with factors "
                "from %g to %g, not \"%s\"",
                -MOST_FACTOR, MOST_FACTOR, history);
    }
    model.history = points;
    model.history_count = count;
}

SolveOptions model_settle(double cell_m) {
    settle_time(cell_m);
    if (history)
        settle_history();
    model.holds_edges = model.method == METHOD_TRANSIENT;
    for (int side = 0; side < 4; side++) {
        Edge *edge = &model.edges[side];
        if (strcmp(edges[side], "wall") == 0)
            edge->kind = EDGE_WALL;
        else if (strcmp(edges[side], "hold") == 0)
            edge->kind = EDGE_HELD;
        else if (parse_real(edges[side], &edge->height_m) && fabs(edge->height_m) <= 1e6)
            edge->kind = EDGE_OUTLET;
        else if (strcmp(edges[side], "auto") != 0)
            die("an edge is auto, wall, hold or a height in metres, not \"%s\"", edges[side]);
        else if (!model.plain)
            edge->kind = EDGE_BEYOND;
    }
    return model;
}
