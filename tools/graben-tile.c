/* tile: a window of the world at a finer spacing, with detail, and a margin for erode to trim. */
#include "cli/inputs/classes.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "grid/read.h"
#include "mosaic/origin.h"
#include "tile/detail/tile.h"
#include "tile/erode/erode.h"
#include "tile/refine/strata.h"

static double metres[4] = {NAN}, cell_m = 2;
static int64_t rounds = ERODE_USUAL_ROUNDS, margin = -1, apron;
static DetailOptions detail = {.seed = 1, .gullies = 1, .roughness = 1, .shore = 1, .gully_m = NAN};
static List class_texts;
static bool is_local;

enum { ROCKY, GULLIED, THICKNESS, DIP, STRIKE };
static const SpecKey CLASS_KEYS[] = {[ROCKY] = {"rocky", 0, 1},
                                     [GULLIED] = {"gullied", 0, 1},
                                     [THICKNESS] = {"thickness_m", 0.1, 1e4},
                                     [DIP] = {"dip_deg", 0, 80},
                                     [STRIKE] = {"strike_deg", -360, 360},
                                     {0}};

static const Option options[] = {
    {"window-m", OPTION_REALS(metres, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "the window, in world metres"},
    LOCAL_OPTION(&is_local),
    {"cell-m", OPTION_REAL(&cell_m, 0.01, 1e6), "the spacing of the samples"},
    {"seed", OPTION_SEED(&detail.seed), "seed of the detail"},
    {"gullies", OPTION_REAL(&detail.gullies, 0, 4), "scales the gullies, fans and streams"},
    {"gully-m", OPTION_REAL(&detail.gully_m, 0.1, 1e6),
     "spacing of the largest gullies; by default 64, but from 4.4 to 32 of the world's cells"},
    {"roughness", OPTION_REAL(&detail.roughness, 0, 4),
     "scales the crags, and the grain of rock and turf"},
    {"shore", OPTION_REAL(&detail.shore, 0, 1), "scales cliffs, stacks, berms and dunes"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "a class's own surface, by any of rocky=X,gullied=X,thickness_m=X,dip_deg=X,strike_deg=X "
     "NAME; may be repeated"},
    {"rounds", OPTION_INTEGER(&rounds, 0, ERODE_MAX_ROUNDS),
     "the rounds that erode will run, which set the margin"},
    {"margin", OPTION_INTEGER(&margin, 0, 1 << 16),
     "samples of margin on each side, in place of what the rounds need"},
    {"apron", OPTION_INTEGER(&apron, 0, 1 << 12),
     "samples on each side that erode keeps for later passes, and trim removes"},
    {0},
};

static const Tool tool = {"tile", "a window of the world at a finer spacing, with detail", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

/* The layers that a tile reads, checked in just the rows that it reads. */
static const Grid *load_source(const Grid *world, const char *name, const Frame *tile) {
    Grid *source = tool_array(1, sizeof *source);
    source->frame = world->frame;
    for (int i = 0; i < FROM_LAYERS; i++) {
        const Layer *layer = grid_find(world, patch_source_name(i));
        if (layer && (layer->type == LAYER_RGB8 || (i >= FROM_CLASS && layer->type != LAYER_U8)))
            die("%s: layer \"%s\" cannot be of type %s", name, layer->name,
                layer_type_name(layer->type));
        if (layer)
            check(grid_put(source, layer));
    }
    const Frame *frame = &world->frame;
    const int64_t halo = detail_halo(frame, tile->cell_m, detail.gully_m);
    const CoreBox rows = window_rows_read(frame, window_source_box(frame, tile, halo));
    check_in(name, grid_verify_rows(source, rows.top, rows.height));
    return source;
}

/* Beds dip to the right of their strike. */
static bool choose_surfaces(const Spec *specs) {
    static ClassSurface surfaces[GRID_MAX_LABELS];
    bool has_bedding = false;
    for (int c = 0; specs && c < GRID_MAX_LABELS; c++) {
        const Spec *spec = &specs[c];
        const double dip = tan_deg(spec_value_or(spec, DIP, 0)),
                     strike_deg = spec_value_or(spec, STRIKE, 0);
        const bool bedded = !isnan(spec->values[THICKNESS]) || !isnan(spec->values[DIP]);
        surfaces[c] =
            (ClassSurface){(float)spec_value_or(spec, ROCKY, CLASS_SURFACE_USUAL.rocky),
                           (float)spec_value_or(spec, GULLIED, CLASS_SURFACE_USUAL.gullied),
                           (float)spec_value_or(spec, THICKNESS, bedded ? STRATA_USUAL_M : 0),
                           (float)(dip * cos_deg(strike_deg)), (float)(-dip * sin_deg(strike_deg))};
        has_bedding |= bedded;
    }
    detail.classes = specs ? surfaces : NULL;
    return has_bedding;
}

/* A layer of 0 and 1, which holds `inside` from `rim` samples in. */
static void mark(Pass *pass, const char *name, int64_t rim, uint8_t inside) {
    const Frame *frame = pass->frame;
    uint8_t *mask = pass_make(pass, name, LAYER_U8, "1");
    memset(mask, !inside, (size_t)frame_cells(frame));
    for (int64_t y = rim; y < frame->height - rim; y++)
        memset(mask + y * frame->width + rim, inside, (size_t)(frame->width - 2 * rim));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("window-m");
    output_refuse_terminal(command->out);
    const char *path = only_input(command), *name = input_name(path);
    const Grid *world = load_grid_unverified(path);
    need_layer(world, name, "height");
    need_flat(&world->frame, name);
    if (!is_local)
        window_on(&world->frame, metres);
    Frame lattice, window;
    check(window_lattice(&world->frame, cell_m, &lattice));
    check(window_of_metres(&world->frame, &lattice, metres, &window));
    const int64_t rim = margin < 0 ? erode_reach(rounds) : margin;
    const Frame frame = core_frame(&window, core_grown(core_box(&window, NULL), rim + apron));
    Pass *pass = pass_create(command, &frame, world);
    const Grid *source = load_source(world, name, &frame);
    origin_add_stamp(&pass->in.history, source, &frame);

    if (rim)
        mark(pass, "margin", rim, 0);
    if (apron)
        mark(pass, "core", rim + apron, 1);
    TileLayers layers = {.frame = pass->frame};
    for (int kind = 0; kind < PATCH_KINDS; kind++) {
        const Layer *layer = grid_find(source, patch_source_name(FROM_CLASS + kind));
        layers.kinds[kind] = layer ? pass_make_like(pass, layer) : NULL;
    }
    if (source_is_layered(source))
        layers.bed = pass_make(pass, "bed", LAYER_U8, "1");
    if (choose_surfaces(classes_named(world, name, &class_texts, CLASS_KEYS)) || layers.bed) {
        layers.strata_m = pass_make(pass, "strata", LAYER_F32, "m");
        layers.tilt_m = pass_make(pass, "tilt", LAYER_F32, "m");
    }
    layers.hardness = pass_make(pass, "hardness", LAYER_U8, "1");
    layers.bare = pass_make(pass, "bare", LAYER_U8, "1");
    layers.mantle = pass_make(pass, "mantle", LAYER_U8, "3cm");
    layers.debris = pass_make(pass, "debris", LAYER_U8, "3cm");
    layers.inflow = pass_make(pass, "inflow", LAYER_U8, "1");
    layers.calm = pass_make(pass, "calm", LAYER_U8, "1");
    layers.sand = pass_make(pass, "sand", LAYER_U8, "1");
    layers.rocky = pass_make(pass, "rocky", LAYER_U8, "1");
    layers.land = pass_make(pass, "land", LAYER_U8, "1");
    layers.water_m = pass_make(pass, "water", LAYER_F32, "m");
    layers.height_m = pass_make(pass, "height", LAYER_F32, "m");
    check_in(name, tile_make(source, &detail, &layers));
    pass_end(pass);
    if (lattice.cell_m != cell_m)
        note("the spacing is %.9g m, so that a whole number of cells spans the world",
             lattice.cell_m);
    return 0;
}
