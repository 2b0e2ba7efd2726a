/* carve: roads, pads and the index of marks, in a tile. */
#include "cli/inputs/marks.h"
#include "cli/output.h"
#include "cli/places.h"
#include "tile/earthworks/carve.h"

static const char *earthworks_path;
static bool protect_only;

static const Option options[] = {
    {"works", OPTION_PATH(&earthworks_path, "FILE"), "from graben mark --works, or graben stake"},
    {"protect-only", OPTION_FLAG(&protect_only),
     "make only the layer protect, which keeps erosion off the roads and pads"},
    {0},
};

static const Tool tool = {"carve", "grade roads and flatten pads", NULL, TOOL_PASS, options};

static void protect(Pass *pass, const Earthworks *works) {
    const float *before = pass_find_f32(pass, "protect");
    float *share = pass_make(pass, "protect", LAYER_F32, "1");
    if (before)
        memory_copy(share, before, frame_cells(pass->frame) * (int64_t)sizeof *share);
    check(carve_protect(pass->frame, works, share));
}

/* The tiles of a world with no pass keep the header, and so the bytes, that they have always had.
 */
static int kinds_to_label(const Earthworks *works) {
    return memchr(works->kinds, MARK_PASS, (size_t)works->mark_count) ? MARK_KINDS : MARK_PASS;
}

static void carve_layers(Pass *pass, const Earthworks *works) {
    Carving carving = {.ground_m = pass_need_f32(pass, "height"),
                       .water_m = pass_find_f32(pass, "water"),
                       .land = pass_find_mask(pass, "land")};
    carving.mark = pass_make_like(pass, &(Layer){"mark", "1", LAYER_U8, .labels = works->labels,
                                                 .label_count = works->mark_count});
    carving.kind =
        pass_make_like(pass, &(Layer){"mark_kind", "1", LAYER_U8, .labels = MARK_KIND_LABELS,
                                      .label_count = kinds_to_label(works)});
    carving.deck_m = pass_make(pass, "deck", LAYER_F32, "m");
    carving.height_m = pass_make(pass, "height", LAYER_F32, "m");
    check(carve(pass->frame, works, &carving));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("works");
    output_refuse_terminal(command->out);
    output_refuse_input(command->out, earthworks_path);
    Pass *pass = pass_read(command);
    need_flat(pass->frame, pass->source);
    const Earthworks *works = earthworks_load_for(earthworks_path, pass->frame);
    if (protect_only)
        protect(pass, works);
    else
        carve_layers(pass, works);
    return pass_end(pass);
}
