/* dunes: a sand sea, shaped by the wind and clear of the water. */
#include "base/hash.h"
#include "base/parallel.h"
#include "cli/inputs/dune_forms.h"
#include "cli/inputs/locks.h"
#include "cli/inputs/renew.h"

#include "cli/inputs/water_layers.h"
#include "flow/sea.h"
#include "grid/sphere.h"
#include "tile/wind/bedforms.h"
#include "world/climate/climate.h"
#include "world/rivers/rivers.h"
#include "world/wind/scour.h"

/* The spacing that suits a world of this width. It grows with the root of the width. */
#define USUAL_SPACING_M 360.0
#define USUAL_WIDTH_M 32000.0

enum { STREAM_DUNES = 0xd00e };

static SandSource usual = {{.wind_from_deg = NAN, .spacing_m = NAN}, .supply = 1};
static ClimateOptions climate = CLIMATE_DEFAULTS;
static WaterOptions water = {
    .channel_area_m2 = NAN, .lake_area_m2 = NAN, .tolerance_m = NAN, .rain_m_yr = 1};
static List class_texts, lock_paths;
static bool scours;

enum { SUPPLY, SPACING, WIND, VARIABILITY };
static const SpecKey CLASS_KEYS[] = {[SUPPLY] = {"supply", 0, 1},
                                     [SPACING] = {"spacing_m", DUNE_SPACING_RANGE_M},
                                     [WIND] = {"wind_from_deg", -360, 360},
                                     [VARIABILITY] = {"variability", 0, 1},
                                     {0}};

static const Option options[] = {
    {"supply", OPTION_REAL(&usual.supply, 0, 1),
     "how much sand there is: 0.2 gives barchans on a bare floor, and 1 a sea of ridges"},
    {"spacing-m", OPTION_REAL(&usual.form.spacing_m, 20, 5000),
     "from crest to crest of the main ridges; by default 360 on a world of 32 km, and from 180 "
     "to 720"},
    {"wind-from-deg", OPTION_REAL(&usual.form.wind_from_deg, -360, 360),
     "the prevailing wind, clockwise from north; by default each latitude has its own"},
    {"variability", OPTION_REAL(&usual.form.variability, 0, 1),
     "how much the wind varies: from 1/3 the dunes are linear, and from 2/3 they are stars"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "put sand on this class only, with any of supply=X,spacing_m=X,wind_from_deg=X,variability=X "
     "NAME; may be repeated"},
    {"latitude-deg", OPTION_REALS(climate.latitude_deg, "SOUTH,NORTH", -90, 90),
     "as climate will be given"},
    {"spin", OPTION_REAL(&climate.spin, -10, 10), "as climate will be given"},
    {"channel-area-m2", OPTION_REAL(&water.channel_area_m2, 0, 1e18), "as rivers will be given"},
    {"lake-area-m2", OPTION_REAL(&water.lake_area_m2, 0, 1e18), "as rivers will be given"},
    {"tolerance-m", OPTION_REAL(&water.tolerance_m, 0.01, 1e6), "as rivers will be given"},
    {"open-edges", OPTION_FLAG(&water.open_edges), "as rivers will be given"},
    {"scour", OPTION_FLAG(&scours),
     "lay no sand, but clear what there is from rivers and lakes that now lie under it"},
    LOCK_OPTION(&lock_paths),
    {"seed", OPTION_SEED(&climate.seed), "seed of the dunes' places and shapes"},
    {0},
};

static const Tool tool = {"dunes", "sand seas, from barchans to star dunes", NULL, TOOL_PASS,
                          options};

static const SandSource *choose_sources(const Frame *frame, const Spec *specs) {
    static SandSource sources[GRID_MAX_LABELS];
    if (isnan(usual.form.spacing_m))
        usual.form.spacing_m = round(
            USUAL_SPACING_M * clamp_d(sqrt(frame_world_width_m(frame) / USUAL_WIDTH_M), 0.5, 2));
    usual.form.seed = hash_stream((uint64_t)climate.seed, STREAM_DUNES);
    sources[0] = specs ? sources[0] : usual;
    for (int c = 0; specs && c < GRID_MAX_LABELS; c++)
        if (specs[c].name)
            sources[c] = (SandSource){
                {spec_value_or(&specs[c], WIND, usual.form.wind_from_deg),
                 spec_value_or(&specs[c], SPACING, usual.form.spacing_m),
                 spec_value_or(&specs[c], VARIABILITY, usual.form.variability), usual.form.seed},
                spec_value_or(&specs[c], SUPPLY, usual.supply)};
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        if (sources[c].supply > 0)
            dune_forms_check_spacing(frame, sources[c].form.spacing_m);
    return sources;
}

/* The ground and its outlets, as rivers will take them. */
static ErgSetting read_setting(Pass *pass) {
    const Frame *frame = pass->frame;
    if (!scours && grid_find(&pass->in, "dune"))
        die("%s already has dunes; give one run a --class for each kind", pass->source);
    if (climate.latitude_deg[0] > climate.latitude_deg[1])
        die("--latitude-deg gives the south edge first");
    climate_settle(&climate, frame);
    water_options_settle(&water, frame->cell_m);
    const Spec *specs = classes_named(&pass->in, pass->source, &class_texts, CLASS_KEYS);
    ErgSetting setting = {ground_read(pass),
                          water,
                          pass_find_f32(pass, "water"),
                          specs ? grid_find(&pass->in, "class")->data : NULL,
                          choose_sources(frame, specs),
                          climate,
                          hash_stream((uint64_t)climate.seed, STREAM_DUNES),
                          locks_load(&lock_paths, frame),
                          lock_paths.count};
    setting.ground.rain_m_yr = NULL;
    setting.water.open_edges |= frame->georeferenced || !setting.ground.land;
    if (!setting.ground.land && sea_is_in_doubt(frame, setting.ground.height)) {
        uint8_t *land = tool_array(frame_cells(frame), 1);
        check(sea_find(frame, setting.ground.height, land));
        setting.ground.land = land;
    }
    return setting;
}

static float *revised(Pass *pass, const char *name, const char *unit) {
    const float *old = pass_need_f32(pass, name);
    float *values = pass_make(pass, name, LAYER_F32, unit);
    memory_copy(values, old, frame_cells(pass->frame) * (int64_t)sizeof *values);
    return values;
}

static int clear_rivers(Pass *pass, ErgSetting setting) {
    LaidSand sand = {.floor_m = revised(pass, erg_layer_name(ERG_FLOOR), "m")};
    sand.room = revised(pass, erg_layer_name(ERG_ROOM), "1");
    setting.ground.dune_m = sand.depth_m = revised(pass, "dune", "m");
    setting.ground.height = sand.height_m = revised(pass, "height", "m");
    int64_t buried;
    check_in(pass->source, scour(&setting, usual.form.spacing_m / 2, &sand, &buried));
    renew_end(pass);
    if (buried)
        note("cleared the sand from %lld cells of rivers and lakes", (long long)buried);
    return 0;
}

int main(int argc, char **argv) {
    static Erg erg;
    Pass *pass = pass_begin(argc, argv, &tool);
    const int64_t cells = frame_cells(pass->frame);
    const ErgSetting setting = read_setting(pass);
    if (scours)
        return clear_rivers(pass, setting);
    float *rock_m = tool_array(cells, sizeof *rock_m);
    erg = (Erg){pass->frame, pass_make(pass, erg_layer_name(ERG_FLOOR), LAYER_F32, "m"),
                .form = tool_array(cells, 1)};
    erg.supply = pass_make(pass, erg_layer_name(ERG_SUPPLY), LAYER_F32, "1");
    erg.room = pass_make(pass, erg_layer_name(ERG_ROOM), LAYER_F32, "1");
    check_in(pass->source, erg_find(&setting, &erg, rock_m));
    memory_copy(
        pass_make_like(pass, &(Layer){"dune_form", "1", LAYER_U8, .labels = dune_forms_label(&erg),
                                      .label_count = erg.form_count}),
        erg.form, cells);
    float *depth_m = pass_make(pass, "dune", LAYER_F32, "m");
    float *height_m = pass_make(pass, "height", LAYER_F32, "m");
    check(bedforms_on_world(&erg, rock_m, depth_m));
    double sandy = 0; /* only for the message, so its order does not matter */
    PARALLEL_FOR_WITH(y, 0, pass->frame->height, cells, reduction(+ : sandy)) {
        const double breadth = frame_row_breadth(pass->frame, (double)y);
        for (int64_t i = y * pass->frame->width; i < (y + 1) * pass->frame->width; i++) {
            depth_m[i] = erg.room[i] > 0 && erg.supply[i] > 0 ? depth_m[i] : 0;
            height_m[i] = depth_m[i] > 0 ? rock_m[i] + depth_m[i] : rock_m[i];
            sandy += depth_m[i] > 0 ? breadth : 0;
        }
    }
    renew_end(pass);
    if (sandy > 0)
        note("sand covers %.4g km2", sandy * pass->frame->cell_m * pass->frame->cell_m / 1e6);
    else
        warn("no sand stayed: it needs gentle, dry ground that is a few spacings and cells wide; "
             "paint it wider and on a plain, or lower --cell-m");
    return 0;
}
