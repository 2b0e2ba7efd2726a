/* glaciers: the troughs, cirques and fjords of an ice age, and the ice that is left today. */
#include "base/parallel.h"
#include "cli/inputs/classes.h"
#include "cli/inputs/renew.h"
#include "cli/inputs/solve.h"
#include "flow/lattice.h"
#include "flow/sea.h"
#include "world/ice/ice.h"

static IceOptions model = {.climate = CLIMATE_DEFAULTS, .seed = 1};
static IceClass plain = {true, {NAN, NAN}, {NAN, NAN}, 1, 1};
static double mfd_exponent = 1;
static List class_texts, peak_texts;

enum { ICE_AGE_M, SNOWLINE_M, ICE_AGE_SHARE, SNOWLINE_SHARE, DEPTH, WIDTH };
static const SpecKey CLASS_KEYS[] = {{"ice_age_m", -1e5, 1e5},
                                     {"snowline_m", -1e5, 1e5},
                                     {"ice_age_share", 0, 2},
                                     {"snowline_share", 0, 2},
                                     {"depth", 0, 4},
                                     {"width", 0.25, 4},
                                     {0}};

static const Option options[] = {
    {"snowline-m", OPTION_REAL(&plain.snowline_m[EPOCH_TODAY], -1e5, 1e5),
     "the height above which ice gathers today; by default the climate's"},
    {"snowline-share", OPTION_REAL(&plain.snowline_share[EPOCH_TODAY], 0, 2),
     "or that height as a share of the relief"},
    {"ice-age-m", OPTION_REAL(&plain.snowline_m[EPOCH_ICE_AGE], -1e5, 1e5),
     "the snowline of the ice age; by default 1200 m below today's"},
    {"ice-age-share", OPTION_REAL(&plain.snowline_share[EPOCH_ICE_AGE], 0, 2),
     "or that as a share of the relief; by default 0.4 of today's share, if it has one"},
    {"depth", OPTION_REAL(&plain.depth, 0, 4), "multiplies how far the ice deepens valleys"},
    {"width", OPTION_REAL(&plain.width, 0.25, 4), "multiplies the width of troughs"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "a class on which ice gathers, as in snowline_share=0.6 NAME; may be repeated"},
    {"peak", OPTION_TEXTS(&peak_texts, "EAST,NORTH,HEIGHT"),
     "a peak of graben fit, whose top keeps the height that it has; may be repeated"},
    {"latitude-deg", OPTION_REALS(model.climate.latitude_deg, "SOUTH,NORTH", -90, 90),
     "what the world spans, as in graben climate"},
    {"equator-c", OPTION_REAL(&model.climate.equator_c, -273, 1000),
     "mean temperature at sea level on the equator"},
    {"pole-c", OPTION_REAL(&model.climate.pole_c, -273, 1000), "and at the poles"},
    {"warmth-c", OPTION_REAL(&model.climate.warmth_c, -200, 200), "added to both"},
    {"tilt-deg", OPTION_REAL(&model.climate.tilt_deg, 0, 90), "of the planet's axis"},
    {"lapse-c-km", OPTION_REAL(&model.climate.lapse_c_km, 0, 1000),
     "cooling for each km of height"},
    {"mfd-exponent", OPTION_REAL(&mfd_exponent, 0, 16),
     "slope exponent of the flow split, for routing discharge again"},
    {"seed", OPTION_SEED(&model.seed), "seed of the steps in troughs and the grain of their walls"},
    {0},
};

static const Tool tool = {"glaciers", "troughs, cirques, fjords and today's ice", NULL, TOOL_PASS,
                          options};

/* A class that gives a snowline in either way overrules both of the flags for it. */
static IceClass class_of(const Spec *spec) {
    IceClass class = plain;
    class.gathers_ice = spec->name;
    for (int epoch = 0; spec->name && epoch < EPOCHS; epoch++)
        if (!isnan(spec->values[ICE_AGE_M + epoch]) ||
            !isnan(spec->values[ICE_AGE_SHARE + epoch])) {
            class.snowline_m[epoch] = spec->values[ICE_AGE_M + epoch];
            class.snowline_share[epoch] = spec->values[ICE_AGE_SHARE + epoch];
        }
    class.depth = spec_value_or(spec, DEPTH, plain.depth);
    class.width = spec_value_or(spec, WIDTH, plain.width);
    return class;
}

static const Vec2 *read_peaks(void) {
    Vec2 *places_m = tool_array(peak_texts.count, sizeof *places_m);
    for (int64_t i = 0; i < peak_texts.count; i++) {
        const Peak peak = peak_parse(word_at(&peak_texts, i));
        places_m[i] = (Vec2){peak.east_m, peak.north_m};
    }
    return places_m;
}

/* A sea that had to be found is written down, so that all that follows has the same one. */
static void start_ground(Pass *pass, IceData *data) {
    const int64_t cells = frame_cells(pass->frame);
    const uint8_t *land = pass_find_mask(pass, "land");
    const float *height_m = data->old_height_m;
    const bool finds_sea = !land && sea_is_in_doubt(pass->frame, height_m);
    uint8_t *old_land = tool_array(cells, 1);
    data->land = land || finds_sea ? pass_make(pass, "land", LAYER_U8, "1") : tool_array(cells, 1);
    if (finds_sea)
        check(sea_find(pass->frame, height_m, data->land));
    int64_t wild = cells;
    PARALLEL_CELLS_WITH(cells, reduction(min : wild))
    for (int64_t i = 0; i < cells; i++) {
        data->land[i] = land ? land[i] : !finds_sea || data->land[i];
        old_land[i] = data->land[i] && !isnan(height_m[i]);
        data->height_m[i] = height_m[i];
        wild = fabsf(height_m[i]) > MAX_HEIGHT ? min_i64(wild, i) : wild;
    }
    if (wild < cells)
        die("%s: a height of %g m at %s is not ground; if it marks no data, give it to graben "
            "import as --nodata",
            pass->source, height_m[wild],
            place_of(pass->frame, frame_centre(pass->frame, wild)).text);
    data->old_land = old_land;
    data->open_edges = !land || pass->frame->georeferenced || !memchr(land, 0, (size_t)cells);
}

/* graben coast would fill a fjord with its delta, and cut cliffs into ice as if it were rock. */
static void pin_shores(Pass *pass, const IceData *data) {
    const int64_t cells = frame_cells(pass->frame);
    uint8_t *jitter = pass_make(pass, "jitter", LAYER_U8, "1");
    for (int64_t i = 0; i < cells; i++)
        jitter[i] = data->jitter ? data->jitter[i] : UINT8_MAX;
    for (int64_t i = 0, around[NEIGHBOURS]; i < cells; i++) {
        if (!data->old_land[i] || (data->land[i] && !(data->ice_m[i] > ICE_DEAD_M)))
            continue;
        jitter[i] = 0;
        cells_around(pass->frame, i, around);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (around[k] >= 0 && data->old_land[around[k]])
                jitter[around[k]] = 0;
    }
}

static void tell(const IceReport *report, double cell_m) {
    const double km2 = cell_m * cell_m / 1e6;
    if (!report->worn_cells && !report->ice_cells) {
        warn("too little ground is above the snowline to feed a glacier; %s",
             class_texts.count
                 ? "give the class more ground, or a lower snowline_m or snowline_share"
                 : "lower it with --snowline-m or --snowline-share");
        return;
    }
    note("the ice age wore %.4g km2, and left %lld lakes and %.4g km2 of fjords; ice covers %.4g "
         "km2 today",
         (double)report->worn_cells * km2, (long long)report->lakes,
         (double)report->fjord_cells * km2, (double)report->ice_cells * km2);
    if (report->pinned_cells)
        note("held %lld cells of a pinned coast above the sea", (long long)report->pinned_cells);
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    const double *latitude_deg = model.climate.latitude_deg;
    if (latitude_deg[0] > latitude_deg[1])
        die("--latitude-deg gives the south edge first, as in %g,%g", latitude_deg[1],
            latitude_deg[0]);
    climate_settle(&model.climate, pass->frame);
    const Spec *specs = classes_named(&pass->in, pass->source, &class_texts, CLASS_KEYS);
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        model.classes[c] = specs ? class_of(&specs[c]) : plain;
    IceData data = {pass->frame, pass_need_f32(pass, "height"),
                    .classes = specs ? grid_find(&pass->in, "class")->data : NULL};
    data.jitter = pass_find_bytes(pass, "jitter");
    data.summer_c = pass_find_f32(pass, "temperature_summer");
    data.temperature_c = pass_find_f32(pass, "temperature");
    data.course_m = pass_find_f32(pass, "course");
    data.summit_m = pass_find_f32(pass, "summit");
    data.peaks_m = read_peaks();
    data.peak_count = peak_texts.count;
    data.ice_m = pass_make(pass, "ice", LAYER_F32, "m");
    data.snowpack_m = pass_make(pass, "snowpack", LAYER_F32, "m");
    data.till_m = pass_make(pass, "till", LAYER_F32, "m");
    renew_begin_lakes(pass, &data.lake, &data.lake_level_m);
    data.height_m = pass_make(pass, "height", LAYER_F32, "m");
    start_ground(pass, &data);
    IceReport report;
    check_in(pass->source, ice_shape(&model, &data, &report));
    if (data.jitter || grid_find(&pass->made, "land"))
        pin_shores(pass, &data);
    renew_discharge(pass, &(Reshaped){data.land, data.old_height_m, data.height_m}, mfd_exponent);
    renew_end(pass);
    tell(&report, pass->frame->cell_m);
    return 0;
}
