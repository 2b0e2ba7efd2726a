/* coast: the sea floor, cliffs, beaches and deltas of a whole world. */
#include <math.h>

#include "cli/pass.h"
#include "world/coast/coast.h"

static CoastOptions model = {.break_m = 130,
                             .depth_m = NAN,
                             .margin_m = NAN,
                             .fetch_m = NAN,
                             .swell_deg = 250,
                             .retreat_m = NAN,
                             .beach_m = NAN,
                             .drift_m = NAN,
                             .delta_m = NAN,
                             .river_yield_m = NAN,
                             .strength = 1,
                             .mud_fill = NAN,
                             .noise = 1};

static const Option options[] = {
    {"break-m", OPTION_REAL(&model.break_m, 1, 1e4), "depth of the shelf's edge"},
    {"depth-m", OPTION_REAL(&model.depth_m, 1, 1e5),
     "depth of sea that the depth layer gives none"},
    {"deepest-m", OPTION_REAL(&model.deepest_m, 0, 1e6),
     "the depth that hollows and trenches stay above, unless it is painted deeper; 0 is none"},
    {"margin-m", OPTION_REAL(&model.margin_m, 1, 1e7), "the most that shelf and slope span"},
    {"fetch-m", OPTION_REAL(&model.fetch_m, 1, 1e8), "open water that raises full surf"},
    {"swell-deg", OPTION_REAL(&model.swell_deg, 0, 360),
     "where the strongest waves come from, clockwise from north"},
    {"retreat-m", OPTION_REAL(&model.retreat_m, 0, 1e6),
     "retreat of a fully exposed cliff at erodibility 1; 0 cuts none"},
    {"beach-m", OPTION_REAL(&model.beach_m, 0, 1e6), "width of a full beach; 0 builds none"},
    {"drift-m", OPTION_REAL(&model.drift_m, 0, 1e8), "how far sand travels along the shore"},
    {"delta-m", OPTION_REAL(&model.delta_m, 0, 1e7), "length of the largest delta; 0 builds none"},
    {"river-yield-m", OPTION_REAL(&model.river_yield_m, 0, 1e3),
     "depth of ground that rivers bring from their basins, under 1 m/yr of rain"},
    {"strength", OPTION_REAL(&model.strength, 0, 1),
     "scales the usual retreat, beaches, deltas and yield; 0 leaves the land as it is"},
    {"mud-fill", OPTION_REAL(&model.mud_fill, 0, 1),
     "the share of the sea's room that mud fills, if the sediment asks for within 2 % of that"},
    {"noise", OPTION_REAL(&model.noise, 0, 1), "strength of all noise; 0 turns it off"},
    {"seed", OPTION_SEED(&model.seed), "seed of the noise"},
    {0},
};

static const Tool tool = {"coast", "sea floor, cliffs, beaches and deltas", NULL, TOOL_PASS,
                          options};

static void release(void *context, const void *input) {
    Pass *pass = context;
    for (int i = 0; i < pass->in.layer_count; i++)
        if (pass->in.layers[i].data == input)
            pass_release(pass, pass->in.layers[i].name);
}

static void tell(const CoastReport *report, double cell_m, bool is_surveyed) {
    if (report->replaced_cells)
        warn("replaced the heights of %lld sea cells, which were not 0",
             (long long)report->replaced_cells);
    if (report->sea_cells == 0) {
        note("there is no sea, so nothing has changed");
        return;
    }
    const double supply = report->cliffs_m3 + report->rivers_m3, km2 = cell_m * cell_m / 1e6;
    const double laid =
        report->beaches_m3 + report->deltas_m3 + report->mud_m3 + report->surplus_m3;
    note("land: lost %.4g km2 to surf, gained %.4g km2 of beaches and %lld delta%s",
         report->lost_cells * km2, report->gained_cells * km2, (long long)report->deltas,
         report->deltas == 1 ? "" : "s");
    note("sediment in m3: cliffs %.6g + rivers %.6g = beaches %.6g + deltas %.6g + "
         "sea floor %.6g%s, to within %.4f %%",
         report->cliffs_m3, report->rivers_m3, report->beaches_m3, report->deltas_m3,
         report->mud_m3,
         report->surplus_m3 > 0 ? tool_format(" + left over %.6g", report->surplus_m3) : "",
         supply > 0 ? 100 * fabs(supply - laid) / supply : 0);
    if (report->surplus_m3 > 0 && !is_surveyed)
        warn("the sea has no room for %.6g m3 of sediment; lower --river-yield-m or --retreat-m",
             report->surplus_m3);
    if (report->raised_m >= 1)
        note("the deepest floor is up to %.0f m shallower, to stay above --deepest-m",
             report->raised_m);
    const char *shares = "";
    for (int band = 0; band < COAST_DEPTH_BANDS; band++)
        shares = tool_format(
            "%s%.1f %% %s", shares, 100 * report->band_cells[band] / report->sea_cells,
            band + 1 < COAST_DEPTH_BANDS ? tool_format("to %g m, ", coast_band_end_m(band))
                                         : "deeper");
    note("sea floor: %s", shares);
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    check_in(pass->source, coast_settle(pass->frame, &model));
    CoastData data = {.frame = pass->frame, .done_with = release, .context = pass};
    data.old_height_m = pass_need_f32(pass, "height");
    need_layer(&pass->in, pass->source, "land");
    data.old_land = pass_find_mask(pass, "land");
    data.depth_m = pass_find_f32(pass, "depth");
    data.seabed = pass_find_f32(pass, "seabed");
    data.floor_m = pass_find_f32(pass, "floor");
    data.erodibility = pass_find_f32(pass, "erodibility");
    data.discharge_m3_yr = pass_find_f32(pass, "discharge");
    data.jitter = pass_find_bytes(pass, "jitter");
    data.course_m = pass_find_f32(pass, "course");
    data.lake = pass_find_bytes(pass, "lake");
    data.sediment_cm = pass_make(pass, "sediment", LAYER_U16, "cm");
    data.exposure = pass_make(pass, "exposure", LAYER_U8, "1/255");
    data.distributary = pass_make(pass, "distributary", LAYER_U8, "1");
    data.land = pass_make(pass, "land", LAYER_U8, "1");
    data.height_m = pass_make(pass, "height", LAYER_F32, "m");
    CoastReport report;
    check_in(pass->source, coast_shape(&model, &data, &report));
    model.mud_fill = report.mud_fill; /* for the history, from which a lock takes it */
    pass_end(pass);
    if (!data.discharge_m3_yr)
        note("there is no discharge layer, so rivers bring no sediment");
    tell(&report, pass->frame->cell_m, data.floor_m);
    return 0;
}
