/* uplift: classes to rates of uplift and erosion, and to what later passes need of the legend. */
#include <string.h>

#include "base/parallel.h"
#include "cli/inputs/classes.h"
#include "field/stretch.h"
#include "world/geology/basins.h"
#include "world/geology/scale.h"
#include "world/geology/uplift.h"
#include "world/geology/usual_sea.h"

#define LAKE_SHARE_OF_MAP 3e-4 /* on Earth, Lake Superior is under it and the Caspian is over */

static const char *legend;
static double lake_km2 = NAN, deepest_m;
static List class_texts, rock_texts, class_rocks;
static UpliftOptions model = {
    .blend_m = NAN, .massif_m = NAN, .swell_m = NAN, .rock_m = NAN, .swell = 0.15, .seed = 1};

enum { UPLIFT, K_MULT, MIX, FLOOR, FRACTION, SEA, LAKE, DEPTH, LEVEL, AGE, SUMMIT };
static const SpecKey CLASS_KEYS[] = {
    [UPLIFT] = {"uplift_mm_yr", -1000, 1000},
    [K_MULT] = {"k_mult", 0, 1e6},
    [MIX] = {"lithology_mix", 0, 1},
    [FLOOR] = {"floor_mm_yr", -1000, 1000},
    [FRACTION] = {"fraction", 0, 1},
    [SEA] = {"sea", 0, 1},
    [LAKE] = {"lake", 0, 3},
    [DEPTH] = {"depth_m", 0, 1e5},
    [LEVEL] = {"level_m", -1e5, 1e5},
    [AGE] = {"age_myr", 1e-6, 1e4},
    [SUMMIT] = {"summit_m", 1e-3, 1e5},
    {0},
};

enum { ROCK_K_MULT, ROCK_SHARE, ROCK_COLOR };
static const SpecKey ROCK_KEYS[] = {{"k_mult", 1e-3, 1e3}, {"share", 0, 1e6}, {"color", 0, 0}, {0}};

static const Option options[] = {
    {"legend", OPTION_PATH(&legend, "FILE"), "the legend, in JSON"},
    {"seed", OPTION_SEED(&model.seed), "seed of the massifs, the swell and the rock"},
    {"blend-m", OPTION_REAL(&model.blend_m, 0, 1e9),
     "standard deviation of the blend between classes; by default 0.3 % of the world's width, or 3 "
     "cells if that is more"},
    {"massif-m", OPTION_REAL(&model.massif_m, 1e-3, 1e9),
     "wavelength of the massifs; by default 8000 on a world of 100 km"},
    {"swell", OPTION_REAL(&model.swell, 0, 1),
     "the most that the swell changes a rate, as a share; 0 turns it off"},
    {"swell-m", OPTION_REAL(&model.swell_m, 1e-3, 1e9),
     "wavelength of the swell; by default 30000 on a world of 100 km"},
    {"rock-m", OPTION_REAL(&model.rock_m, 1e-3, 1e9),
     "wavelength of the rock field; by default 30000 on a world of 100 km"},
    {"lake-area-km2", OPTION_REAL(&lake_km2, 0, 1e12),
     "enclosed sea smaller than this becomes a lake; by default 0.03 % of the map; 0 is off"},
    {"deepest-m", OPTION_REAL(&deepest_m, 0, 1e6),
     "the depth that a sea with no depth of its own stays well above; 0 is none"},
    {"rock", OPTION_SPECS(&rock_texts, ROCK_KEYS),
     "once for each type of rock, in place of the usual five: k_mult=X,share=X,color=HEX NAME"},
    {"class-rock", OPTION_TEXTS(&class_rocks, "ROCK=CLASS"),
     "the one type of rock that a class is made of; may be repeated"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "in place of --legend, once for each class: KEY=X,... NAME"},
    {0},
};

static const Tool tool = {"uplift", "classes to rates of uplift and erosion", NULL, TOOL_PASS,
                          options};

/* Hard beds alternate with soft, so that neighbours differ. Their geometric mean is 1. Those after
 * the usual ones lie only where a class asks for them. */
enum { USUAL_ROCKS = 5 };
static const char *const KNOWN_ROCKS[] = {
    "k_mult=0.45,color=#d98c8c granite",  "k_mult=1.8,color=#7d8a99 shale",
    "k_mult=0.6,color=#a9cfe0 limestone", "k_mult=1,color=#e6c478 sandstone",
    "k_mult=2.05,color=#8f7a5a mudstone", "k_mult=1,color=#b5623c red sandstone",
    "k_mult=2.5,color=#c9bca4 clay",      "k_mult=0.6,color=#4a4645 basalt",
};

static ClassLabel rock_labels[GRID_MAX_CLASSES];

static void add_rock(const Spec *spec, double share, int of) {
    if (model.rock_count == GRID_MAX_CLASSES)
        die("there can be at most %d types of rock", GRID_MAX_CLASSES);
    const int i = model.rock_count++;
    const uint32_t grey = 0x010101U * (uint32_t)(255 * (i + 1) / (of + 1));
    rock_labels[i] = (ClassLabel){spec->name, (uint32_t)spec_value_or(spec, ROCK_COLOR, grey)};
    model.rocks[i] = (RockType){spec_value_or(spec, ROCK_K_MULT, 1), share};
}

/* One that the planet lacks is added, with no share of it. */
static int find_rock(const char *name, const char *class) {
    const char *nearest = rock_labels[0].name;
    for (int i = 0; i < model.rock_count + COUNT_OF(KNOWN_ROCKS); i++) {
        const Spec spec = i < model.rock_count
                              ? (Spec){.name = rock_labels[i].name}
                              : spec_parse("rock", KNOWN_ROCKS[i - model.rock_count], ROCK_KEYS);
        if (edit_distance(name, spec.name) < edit_distance(name, nearest))
            nearest = spec.name;
        if (strcmp(name, spec.name) != 0)
            continue;
        if (i < model.rock_count)
            return i;
        add_rock(&spec, 0, GRID_MAX_CLASSES);
        return model.rock_count - 1;
    }
    die("the class \"%s\" is of \"%s\", which is no type of rock; the nearest is \"%s\"", class,
        name, nearest);
}

static void choose_class_rock(const Classes *classes, const char *text) {
    char *class = tool_format("%s", text);
    const char *rock = next_field(&class, '=');
    for (int c = 0; c < classes->count; c++)
        if (strcmp(class, classes->specs[c].name) == 0) {
            model.classes[c].own_rock = 1 + find_rock(rock, class);
            return;
        }
    die("--class-rock takes ROCK=CLASS, with one of the classes, not \"%.80s\"", text);
}

static uint8_t *make_rock_layer(Pass *pass, const Classes *classes) {
    const int count = rock_texts.count ? (int)rock_texts.count : USUAL_ROCKS;
    double shares = 0;
    for (int i = 0; i < count; i++) {
        const Spec spec = spec_parse(
            "rock", rock_texts.count ? word_at(&rock_texts, i) : KNOWN_ROCKS[i], ROCK_KEYS);
        add_rock(&spec, spec_value_or(&spec, ROCK_SHARE, 1), count);
        shares += model.rocks[i].share;
    }
    if (shares == 0)
        die("every type of rock has a share of 0");
    for (int64_t i = 0; i < class_rocks.count; i++)
        choose_class_rock(classes, word_at(&class_rocks, i));
    return pass_make_like(pass, &(Layer){"rock", "1", LAYER_U8, .labels = rock_labels,
                                         .label_count = model.rock_count});
}

static ClassRates rates_of(const Spec *spec) {
    const bool is_lake = spec->values[LAKE] == LAKE_SPILLS || spec->values[LAKE] == LAKE_CLOSED;
    const ClassRates rates = {.uplift_mm_yr = spec_value_or(spec, UPLIFT, 0),
                              .k_mult = spec_value_or(spec, K_MULT, 1),
                              .lithology_mix = spec_value_or(spec, MIX, 0),
                              .floor_mm_yr = spec_value_or(spec, FLOOR, 0),
                              .massif_fraction = spec_value_or(spec, FRACTION, 1),
                              .takes_from_around = is_lake && isnan(spec->values[UPLIFT]),
                              .is_sea = spec->values[SEA] > 0};
    if (rates.uplift_mm_yr < 0 || (rates.floor_mm_yr < 0 && rates.massif_fraction < 1))
        warn("\"%s\" has a negative rate: it sinks, and a steady solve leaves it level; give it a "
             "small positive rate for a plain, or make it a lake",
             spec->name);
    return rates;
}

/* The land, with the enclosed water that is small enough to be a lake. */
static uint8_t *make_land(Pass *pass, const Classes *classes, Basins *basins) {
    const Frame *frame = pass->frame;
    const double cell_km2 = frame->cell_m * frame->cell_m / 1e6;
    if (isnan(lake_km2))
        lake_km2 = (float)(LAKE_SHARE_OF_MAP * world_area_cells(frame) * cell_km2);
    bool stays_sea[256] = {0};
    for (int c = 0; c < classes->count; c++)
        stays_sea[c] = classes->specs[c].values[LAKE] == LAKE_NEVER;
    need_layer(&pass->in, pass->source, "land");
    const uint8_t *painted = pass_find_mask(pass, "land");
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t i = y * frame->width, end = i + frame->width, count; i < end; i += count) {
            count = stretch_of_both(classes->cells + i, painted + i, end - i);
            /* Sea that an earlier run made land is sea again. */
            memset(land + i, painted[i] && !model.classes[classes->cells[i]].is_sea, (size_t)count);
        }
    check(basins_enclose(frame, classes->cells, stays_sea, lake_km2 / cell_km2, land, basins));
    return land;
}

/* A layer of each class's own value, if any class has one or it is `wanted`. Sea that has become
 * land has none. */
static void *copy_key(Pass *pass, const UpliftData *data, const Classes *classes, int key,
                      bool wanted, const char *name, const char *unit) {
    const double usual_m =
        fmin(sea_usual_depth_m(frame_world_width_m(pass->frame)), sea_most_usual_m(deepest_m));
    float tables[2][256] = {0}; /* at sea, and on land */
    for (int c = 0; c < classes->count; c++) {
        const bool is_deep = key == DEPTH && model.classes[c].is_sea;
        tables[0][c] = (float)spec_value_or(&classes->specs[c], key, is_deep ? usual_m : 0);
        tables[1][c] = model.classes[c].is_sea ? 0 : tables[0][c];
        wanted |= !isnan(classes->specs[c].values[key]);
    }
    if (!wanted)
        return NULL;
    void *layer = pass_make(pass, name, key == LAKE ? LAYER_U8 : LAYER_F32, unit);
    const int64_t width = pass->frame->width;
    const uint8_t *land = data->land, *cells = classes->cells;
    PARALLEL_FOR(y, 0, pass->frame->height, frame_cells(pass->frame))
        for (int64_t i = y * width, end = i + width, count; i < end; i += count) {
            const float value = tables[land[i]][cells[i]];
            count = stretch_of_both(cells + i, land + i, end - i);
            if (!float_bits(value))
                continue; /* pages that stay untouched cost nothing */
            if (key == LAKE)
                memset((uint8_t *)layer + i, (uint8_t)value, (size_t)count);
            else
                for (int64_t k = 0; k < count; k++)
                    ((float *)layer)[i + k] = value;
        }
    return layer;
}

static void make_newest(Pass *pass, const char *name) {
    const Layer layer = *grid_find(&pass->made, name);
    check(grid_put(&pass->made, &layer));
}

static void report(const Frame *frame, const Basins *basins) {
    if (basins->lakes)
        note("enclosed water under %.3g km2 became lakes: %lld, of %.3g km2 in all", lake_km2,
             (long long)basins->lakes, basins->lake_cells * frame->cell_m * frame->cell_m / 1e6);
    if (basins->specks)
        note("enclosed water too small for a lake became land: %lld specks",
             (long long)basins->specks);
    if (frame_cells(frame) < frame->world_width * frame->world_height)
        warn("this is a window of a world, so a landmass that it cuts blends differently");
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    Pass *pass = classes_begin(command, legend, &class_texts);
    const Classes classes = classes_match(pass, &class_texts, CLASS_KEYS);
    for (int c = 0; c < classes.count; c++)
        model.classes[c] = rates_of(&classes.specs[c]);
    uplift_settle(pass->frame, &model);
    Basins basins;
    UpliftData data = {pass->frame, classes.cells, .land = make_land(pass, &classes, &basins)};
    data.rock = make_rock_layer(pass, &classes);
    data.erodibility = pass_make(pass, "erodibility", LAYER_F32, "1");
    data.uplift_mm_yr = pass_make(pass, "uplift", LAYER_F32, "mm/yr");
    check(uplift_make(&model, &data));
    /* These wait until that has freed its memory. */
    copy_key(pass, &data, &classes, DEPTH, true, "depth", "m");
    basins_mark(pass->frame, &basins,
                copy_key(pass, &data, &classes, LAKE, basins.lakes > 0, "lake", "1"));
    list_free(&basins.runs);
    copy_key(pass, &data, &classes, LEVEL, false, "lake_level", "m");
    copy_key(pass, &data, &classes, AGE, false, "age", "Myr");
    copy_key(pass, &data, &classes, SUMMIT, false, "summit", "m");
    make_newest(pass, "erodibility");
    make_newest(pass, "uplift");
    pass_end(pass);
    report(pass->frame, &basins);
    return 0;
}
