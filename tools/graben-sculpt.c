/* sculpt: adds an author's changes to a tile, or finds them in one that was edited elsewhere. */

#include "cli/inputs/decals.h"
#include "cli/inputs/tile_pass.h"
#include "tile/earthworks/sculpt.h"

static List sculpt_texts;
static const char *edited, *rivers;
static double tolerance_m = 0.05, drift_m = 0.5;

static const Option options[] = {
    {"sculpt", OPTION_PATHS(&sculpt_texts, DECAL_SHAPE),
     "a raster of changes in height to add; may be repeated"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"),
     "the table of reaches, to report any that are dammed"},
    {"drift-m", OPTION_REAL(&drift_m, 0, 1e6),
     "report a sculpt whose ground has moved by more than this since it was made"},
    {"edited", OPTION_PATH(&edited, DECAL_SHAPE),
     "make a sculpt instead: these heights, less the input's"},
    {"tolerance-m", OPTION_REAL(&tolerance_m, 0, 1e6),
     "with --edited, a smaller difference is the editor's rounding, and is dropped"},
    {0},
};

static const Tool tool = {"sculpt", "apply an author's changes to a tile, or extract them", NULL,
                          TOOL_PASS, options};

static int subtract(Pass *whole) {
    const Frame *frame = whole->frame;
    const float *generated_m = pass_need_f32(whole, "height");
    const Decal theirs = decal_load(whole->command, DECAL_EDITED, edited, frame);
    if (theirs.width != frame->width || theirs.height != frame->height)
        die("%s does not fit: it is %lld x %lld samples, and %s is %lld x %lld", theirs.name,
            (long long)theirs.width, (long long)theirs.height, whole->source,
            (long long)frame->width, (long long)frame->height);
    float *delta_m = tool_array(frame_cells(frame), sizeof *delta_m);
    const CoreBox box =
        sculpt_subtract(frame, theirs.values, generated_m, (float)tolerance_m, delta_m);
    if (!box.width)
        die("%s is nowhere more than %g m from %s, so there is no sculpt to make", theirs.name,
            tolerance_m, whole->source);
    const Frame part = core_frame(frame, box);
    Pass *pass = pass_create(whole->command, &part, NULL);
    core_cut(frame, box, generated_m, sizeof(float), pass_make(pass, "base", LAYER_F32, "m"));
    core_cut(frame, box, delta_m, sizeof(float), pass_make(pass, "delta", LAYER_F32, "m"));
    return pass_end(pass);
}

static void report_dams(Pass *pass, const float *water_m) {
    const List *segments = load_channel_segments(rivers, pass->frame);
    const float *before_m = pass_need_f32(pass, "water");
    const uint8_t *core = pass_find_bytes(pass, "core");
    int32_t reported = 0;
    for (int64_t i = 0; i < segments->count; i++) {
        const ChannelSegment *segment = (const ChannelSegment *)segments->items + i;
        const int64_t dam = channel_find_dam(pass->frame, segment, before_m, water_m);
        if (dam >= 0 && (!core || core[dam]) && segment->from.reach != reported) {
            reported = segment->from.reach;
            warn_at_sample(pass->frame, dam, "sculpting dams the river",
                           tool_format("%s; lower the ground along the river again",
                                       by_hand(tool_format(" (reach %d)", reported))));
        }
    }
}

/* A new layer that starts as `old`, if there is that. */
static uint8_t *revise_bytes(Pass *pass, const char *name, const uint8_t *old) {
    uint8_t *values = old ? pass_make(pass, name, LAYER_U8, "1") : NULL;
    if (values)
        memory_copy(values, old, frame_cells(pass->frame));
    return values;
}

static int apply(Pass *pass) {
    const Decal *sculpts = decals_load(pass->command, DECAL_SCULPT, &sculpt_texts, pass->frame);
    Sculpted ground = {.frame = pass->frame, .core = pass_core(pass)};
    ground.land = revise_bytes(pass, "land", pass_find_mask(pass, "land"));
    ground.water_cover = revise_bytes(pass, "water_cover", pass_find_bytes(pass, "water_cover"));
    if (grid_find(&pass->in, "water"))
        ground.water_m = pass_revise_metres(pass, "water");
    ground.height_m = pass_revise_metres(pass, "height");
    for (int64_t i = 0; i < sculpt_texts.count; i++) {
        Drift drift;
        check(sculpt_apply(&sculpts[i], &ground, &drift));
        if (drift.most_m > drift_m)
            warn_at_sample(
                pass->frame, drift.at,
                tool_format("the ground under %s has moved since it was made, by up to %.3g m",
                            sculpts[i].name, drift.most_m),
                "; look at it again, and lock ground before you sculpt it");
    }
    if (rivers && ground.water_m && sculpt_texts.count)
        report_dams(pass, ground.water_m);
    return pass_end(pass);
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    if (edited && (sculpt_texts.count || rivers))
        die("--edited makes a sculpt, so it goes with neither --sculpt nor --rivers");
    if (!edited && !sculpt_texts.count && !rivers)
        die("give --sculpt to apply a sculpt, or --edited to make one");
    need_layer(&pass->in, pass->source, "height");
    return edited ? subtract(pass) : apply(pass);
}
