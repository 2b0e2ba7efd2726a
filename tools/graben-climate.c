/* climate: seasons, winds, Köppen classes and biomes from the sun, the sea and the ground. */
#include "cli/inputs/classes.h"
#include "cli/inputs/locks.h"
#include "cli/late.h"
#include "world/climate/biome.h"
#include "world/climate/chosen.h"

static ClimateOptions climate = CLIMATE_DEFAULTS;
static List class_texts;
static const char *lock_path;

/* The biomes of the land and the Köppen classes, each in the order of its numbers, and the rest. */
enum { FIRST_KOPPEN = BIOMES - BIOME_ICE, SNOW = FIRST_KOPPEN + KOPPEN_SEA - KOPPEN_AF, WETNESS };
static SpecKey class_keys[WETNESS + 2] = {
    [SNOW] = {"snow", 0, 1}, [WETNESS] = {"wetness", 0.01, 10}};

static void name_class_keys(void) {
    for (int key = 0; key < SNOW; key++)
        class_keys[key] =
            (SpecKey){key < FIRST_KOPPEN ? BIOME_LABELS[BIOME_ICE + key].name
                                         : KOPPEN_LABELS[KOPPEN_AF + key - FIRST_KOPPEN].name,
                      1, 1};
}

static const Option options[] = {
    {"latitude-deg", OPTION_REALS(climate.latitude_deg, "SOUTH,NORTH", -90, 90),
     "what the world spans; by default a globe if it wraps, or else its size on Earth about 45 N"},
    {"equator-c", OPTION_REAL(&climate.equator_c, -273, 1000),
     "mean temperature at sea level on the equator"},
    {"pole-c", OPTION_REAL(&climate.pole_c, -273, 1000), "and at the poles"},
    {"warmth-c", OPTION_REAL(&climate.warmth_c, -200, 200),
     "added to both, as in -6 for an ice age"},
    {"tilt-deg", OPTION_REAL(&climate.tilt_deg, 0, 90),
     "of the planet's axis; 0 has no seasons, and past 55 the poles are warmer than the equator"},
    {"spin", OPTION_REAL(&climate.spin, -10, 10),
     "turns in one of the Earth's days; under 0 the winds and currents are mirrored"},
    {"lapse-c-km", OPTION_REAL(&climate.lapse_c_km, 0, 1000), "cooling for each km of height"},
    {"rain-m-yr", OPTION_REAL(&climate.rain_m_yr, 0.001, 100),
     "mean rain on the land; by default whatever the air brings"},
    {"wind-from-deg", OPTION_REAL(&climate.wind_from_deg, -360, 360),
     "one prevailing wind, clockwise from north; by default each place and season has its own"},
    {"barrier-m", OPTION_REAL(&climate.barrier_m, 1, 1e6),
     "the climb that leaves air 37 % of its water; by default 2400, or less on a world under "
     "3000 km"},
    {"shadow-km", OPTION_REAL(&climate.shadow_km, 1e-6, 1e6),
     "the length of a rain shadow, and of the sea's reach into a small land; by default a quarter "
     "of the world, up to 400"},
    {"lift-km", OPTION_REAL(&climate.lift_km, 1e-6, 1e6),
     "the distance over which a slope lifts the air; by default 1/32 of the world, up to 150"},
    {"weather-km", OPTION_REAL(&climate.weather_km, 1e-6, 1e6),
     "the size of chance differences in climate; by default 1/8 of the world"},
    {"class", OPTION_SPECS(&class_texts, class_keys),
     "a class's own biome or Koppen code, wetness or share of snow, as in Dfc=1,snow=0.2 NAME; may "
     "be repeated"},
    {"lock", OPTION_PATH(&lock_path, "FILE"),
     "the lock of the valleys: the climate stays as it was where an edit would change it little"},
    {"seed", OPTION_SEED(&climate.seed), "seed of the chance differences"},
    {0},
};

static const Tool tool = {"climate", "seasons, winds and biomes", NULL, TOOL_PASS, options};

static void choose_covers(Pass *pass, const ClimateData *data, const Spec *specs) {
    ChosenCover chosen[GRID_MAX_LABELS] = {{0}};
    bool has_snow = false;
    for (int c = 0; c < GRID_MAX_LABELS; c++) {
        for (int key = 0; key < SNOW; key++) {
            if (isnan(specs[c].values[key]))
                continue;
            if (chosen[c].biome || chosen[c].koppen)
                die("--class \"%s\" has two biomes or Koppen codes, and can have one",
                    specs[c].name);
            if (key < FIRST_KOPPEN)
                chosen[c].biome = (uint8_t)(BIOME_ICE + key);
            else
                chosen[c].koppen = (uint8_t)(KOPPEN_AF + key - FIRST_KOPPEN);
        }
        chosen[c].snow = (float)spec_value_or(&specs[c], SNOW, 0);
        chosen[c].wetness = (float)spec_value_or(&specs[c], WETNESS, 0);
        has_snow |= !isnan(specs[c].values[SNOW]);
    }
    float *snow = has_snow ? pass_make(pass, "snow", LAYER_F32, "1") : NULL;
    check(climate_choose(data, grid_find(&pass->in, "class")->data, chosen, snow));
}

static const struct {
    const char *name, *unit;
} MEANS[CLIMATE_MEANS] = {{"wind_east", "m/s"},
                          {"wind_north", "m/s"},
                          {"evaporation", "m/yr"},
                          {"temperature", "C"},
                          {"rain", "m/yr"}};

static ClimateWind wind;

static Status fill_mean(const void *data, const Layer *layer) {
    for (int mean = 0; mean < CLIMATE_MEANS; mean++)
        if (strcmp(layer->name, MEANS[mean].name) == 0)
            return climate_mean(data, &wind, (ClimateMean)mean, layer->data);
    return OK;
}

/* The means come first: they are found as they are written, from seasons that are then spent. */
static void make_layers(Pass *pass, ClimateData *data) {
    for (int mean = 0; mean < CLIMATE_MEANS; mean++)
        pass_make(pass, MEANS[mean].name, LAYER_F32, MEANS[mean].unit);
    data->summer_c = pass_make(pass, "temperature_summer", LAYER_F32, "C");
    data->winter_c = pass_make(pass, "temperature_winter", LAYER_F32, "C");
    data->rain_summer_m_yr = pass_make(pass, "rain_summer", LAYER_F32, "m/yr");
    data->rain_winter_m_yr = pass_make(pass, "rain_winter", LAYER_F32, "m/yr");
    data->sea_ice_months = pass_make(pass, "sea_ice", LAYER_U8, "months");
    data->koppen = pass_make_like(
        pass, &(Layer){"koppen", "1", LAYER_U8, .labels = KOPPEN_LABELS, .label_count = KOPPENS});
    data->biome = pass_make_like(
        pass, &(Layer){"biome", "1", LAYER_U8, .labels = BIOME_LABELS, .label_count = BIOMES});
}

int main(int argc, char **argv) {
    name_class_keys();
    Pass *pass = pass_begin(argc, argv, &tool);
    const Frame *frame = pass->frame;
    if (climate.latitude_deg[0] > climate.latitude_deg[1])
        die("--latitude-deg gives the south edge first, as in %g,%g", climate.latitude_deg[1],
            climate.latitude_deg[0]);
    if (frame->sphere && tool_given("latitude-deg") &&
        climate.latitude_deg[1] - climate.latitude_deg[0] != 180)
        die("%s is a sphere, which spans latitudes -90 to 90; leave out --latitude-deg",
            pass->source);
    const Spec *specs = classes_named(&pass->in, pass->source, &class_texts, class_keys);
    climate_settle(&climate, frame);
    ClimateData data = {frame, pass_need_f32(pass, "height"), .land = pass_find_mask(pass, "land")};
    data.ice_m = pass_find_f32(pass, "ice");
    make_layers(pass, &data);
    const Lock *lock = lock_path ? lock_load(lock_path) : NULL;
    data.kept_ground = lock && lock_part(lock, LOCK_AIR) ? lock_need_grid(lock, LOCK_AIR) : NULL;
    int64_t capped = 0;
    check(climate_find(&climate, &data, &wind, &capped));
    if (specs)
        choose_covers(pass, &data, specs);
    pass_release(pass, "height");
    pass_end_late(pass, (LateFill){fill_mean, &data});
    if (!tool_given("latitude-deg") && !frame->sphere)
        note("took the world to span latitudes %.4g to %.4g; --latitude-deg overrules that",
             climate.latitude_deg[0], climate.latitude_deg[1]);
    if (!data.land)
        note("there is no land layer, so the sea is where height is exactly 0");
    if (frame_cells(frame) < frame->world_width * frame->world_height)
        warn("this is a window, and its air knows nothing of the ground beyond it; run climate "
             "on the whole world and crop that");
    if (capped)
        warn("held the rain of %lld cells to %g m/yr; ask for less rain", (long long)capped,
             CLIMATE_MAX_RAIN_M_YR);
    return 0;
}
