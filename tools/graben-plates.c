/* plates: seeded plates, whose boundaries shape the uplift and the sea floor. */

#include "base/hash.h"
#include "cli/pass.h"
#include "field/spline.h"
#include "world/geology/plates.h"

enum { LATTICE_SIDE = 768 };

static PlateOptions plates = PLATE_DEFAULTS;
static Modulation modulation = {.gain = 3};

static const Option options[] = {
    {"count", OPTION_INTEGER(&plates.count, 2, PLATES_MAX),
     "how many plates; by default from 11 on a small world to 20 on an Earth"},
    {"continental-share", OPTION_REAL(&plates.continental_share, 0, 1),
     "the share of them that are continents"},
    {"belt-km", OPTION_REAL(&plates.belt_km, 1e-6, 1e6),
     "the width of a belt; by default 4 to 7.5 % of the root of the world's area"},
    {"gain", OPTION_REAL(&modulation.gain, 1, 1000),
     "the most that a belt or an arc multiplies uplift by, and a rift divides it by"},
    {"belt-mm-yr", OPTION_REAL(&modulation.belt_mm_yr, 0, 1000),
     "the most that a belt or an arc then adds, so that it can cross a plain as a range"},
    {"seed", OPTION_SEED(&plates.seed), "seed of the plates"},
    {0},
};

static const Tool tool = {"plates",
                          "belts, arcs and rifts, and the sea floor's ridges and trenches", NULL,
                          TOOL_PASS, options};

/* Browns for continents and blues for oceans. */
static const ClassLabel *label_plates(const Tectonics *tectonics) {
    ClassLabel *labels = tool_array(tectonics->count, sizeof *labels);
    for (int i = 0; i < tectonics->count; i++) {
        const bool is_continent = tectonics->plates[i].is_continent;
        labels[i] =
            (ClassLabel){tool_format("%s_%d", is_continent ? "continent" : "ocean", i),
                         (is_continent ? 0x986828U : 0x205098U) + (hash_at(0, i, 0) & 0x5f5f5f)};
    }
    return labels;
}

int main(int argc, char **argv) {
    static Pool pool;
    static Tectonics tectonics;
    Pass *pass = pass_begin(argc, argv, &tool);
    const float *painted = pass_need_f32(pass, "uplift");
    const Frame lattice = spline_lattice(pass->frame, LATTICE_SIDE);
    plates_settle(&plates, pass->frame);
    check(tectonics_make(&plates, &lattice, &pool, &tectonics));
    uint8_t *plate =
        pass_make_like(pass, &(Layer){"plate", "1", LAYER_U8, .labels = label_plates(&tectonics),
                                      .label_count = tectonics.count});
    check(tectonics_outline(&tectonics, pass->frame, plate));
    check(tectonics_seabed(&tectonics, pass->frame, pass_make(pass, "seabed", LAYER_F32, "1")));
    check(tectonics_modulate(&tectonics, modulation, pass->frame, painted,
                             pass_make(pass, "uplift", LAYER_F32, "mm/yr")));
    return pass_end(pass);
}
