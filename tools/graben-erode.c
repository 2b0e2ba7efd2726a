/* erode: cliff bands, talus and rills, the same in every window. */
#include "cli/inputs/decals.h"
#include "cli/inputs/tile_pass.h"
#include "cli/places.h"
#include "tile/erode/erode.h"
#include "tile/refine/strata.h"

static ErodeOptions weather = {.seed = 1,
                               .rounds = ERODE_USUAL_ROUNDS,
                               .strength = 1,
                               .ledges = 1,
                               .gullies = NAN,
                               .strata_m = STRATA_USUAL_M,
                               .repose_deg = 34};
static List protect_texts;

static const Option options[] = {
    {"seed", OPTION_SEED(&weather.seed), "seed of the rills, the joints and the strata"},
    {"rounds", OPTION_INTEGER(&weather.rounds, 0, ERODE_MAX_ROUNDS),
     "rounds of rain; more give longer and deeper rills, move talus further, and need a wider "
     "margin"},
    {"strength", OPTION_REAL(&weather.strength, 0, 16), "scales how fast water cuts"},
    {"gullies", OPTION_REAL(&weather.gullies, 0, 4),
     "scales the gullies of smooth slopes and the alcoves of walls; by default 1, or 0 after tile, "
     "which makes its own"},
    {"ledges", OPTION_REAL(&weather.ledges, 0, 2), "scales how far hard beds stand out"},
    {"strata-m", OPTION_REAL(&weather.strata_m, 0.1, 1e4),
     "mean thickness of a soft bed with its hard cap"},
    {"repose-deg", OPTION_REAL(&weather.repose_deg, 5, 80), "the steepest that talus lies"},
    {"protect", OPTION_PATHS(&protect_texts, DECAL_SHAPE),
     "a mask of ground to leave alone, placed as a sculpt is; may be repeated"},
    {0},
};

static const Tool tool = {"erode", "weathering, running water and talus", NULL, TOOL_PASS, options};

/* The greatest of the layer protect and the masks; NULL if there is none. */
static const uint8_t *gather_protect(Pass *pass) {
    const Frame *frame = pass->frame;
    const Layer *protect = grid_find(&pass->in, "protect");
    if (!protect && !protect_texts.count)
        return NULL;
    const Decal *masks = decals_load(pass->command, DECAL_PROTECT, &protect_texts, frame);
    uint8_t *shares = tool_array(frame_cells(frame), sizeof *shares);
    float *row = tool_array(frame->width, sizeof *row);
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t k = protect ? -1 : 0; k < protect_texts.count; k++) {
            if (k < 0)
                layer_read(protect, y * frame->width, frame->width, row);
            else if (!decal_row(&masks[k], masks[k].values, frame, y, row))
                continue;
            const float whole = k < 0 && protect->type == LAYER_U8 ? 255 : 1;
            uint8_t *line = shares + y * frame->width;
            for (int64_t x = 0; x < frame->width; x++)
                line[x] = (uint8_t)max_i64(line[x], byte_of_share(row[x] / whole));
        }
    return shares;
}

static const uint8_t *greater(const uint8_t *a, const uint8_t *b, int64_t count) {
    if (!a || !b)
        return a ? a : b;
    uint8_t *most = tool_array(count, sizeof *most);
    for (int64_t i = 0; i < count; i++)
        most[i] = a[i] > b[i] ? a[i] : b[i];
    return most;
}

static CoreBox find_window(Pass *pass, int64_t reach) {
    const Frame *frame = pass->frame;
    const uint8_t *margin = pass_find_bytes(pass, "margin");
    const CoreBox box = core_inside_margin(frame, margin);
    if (!box.width)
        die("%s is all margin", pass->source);
    const int64_t rim = min_i64(min_i64(box.left, frame->width - box.left - box.width),
                                min_i64(box.top, frame->height - box.top - box.height));
    const bool is_part = frame->width != frame->world_width || frame->height != frame->world_height;
    if ((margin || is_part) && rim < reach)
        warn("the margin is %lld samples, but %lld rounds reach %lld, so this window may not match "
             "its neighbours; give tile the same --rounds, or that --margin",
             (long long)rim, (long long)weather.rounds, (long long)reach);
    return box;
}

static void put(Pass *pass, const char *name, LayerType type, const char *unit, void *data) {
    Layer layer;
    check(layer_describe(&layer, name, type, unit));
    layer.data = data;
    check(grid_put(&pass->made, &layer));
}

int main(int argc, char **argv) {
    Pass *whole = pass_begin(argc, argv, &tool);
    need_flat(whole->frame, whole->source);
    ErodeInput input = {.frame = whole->frame, .height_m = pass_need_f32(whole, "height")};
    input.water_m = pass_find_f32(whole, "water");
    input.land = pass_find_mask(whole, "land");
    input.hardness = pass_find_bytes(whole, "hardness");
    input.bare = pass_find_bytes(whole, "bare");
    input.mantle = pass_find_bytes(whole, "mantle");
    input.debris = pass_find_bytes(whole, "debris");
    input.inflow = pass_find_bytes(whole, "inflow");
    input.strata_m = pass_find_f32(whole, "strata");
    input.tilt_m = pass_find_f32(whole, "tilt");
    if (isnan(weather.gullies))
        weather.gullies = !input.hardness;
    const uint8_t *calm = pass_find_bytes(whole, "calm");
    input.protect = gather_protect(whole);
    input.calm = greater(calm, input.protect, frame_cells(whole->frame));
    input.mends_shores = calm && input.land && input.water_m;
    input.window = find_window(whole, erode_reach_of(&input, &weather));
    Eroded eroded;
    check(erode(&input, &weather, tool_array(1, sizeof(Pool)), &eroded));

    const char *const used[] = {"land",   "water", /* only if they are mended */
                                "margin", "calm",  "bare",     "mantle", "debris", "inflow",
                                "strata", "tilt",  "hardness", "height", NULL};
    Pass *pass = pass_cut(whole, input.window, used + (input.mends_shores ? 0 : 2));
    if (input.mends_shores) {
        put(pass, "land", LAYER_U8, "1", eroded.land);
        put(pass, "water", LAYER_F32, "m", eroded.water_m);
    }
    if (calm) /* with the masks in it, for channel */
        core_cut(whole->frame, input.window, input.calm, 1, pass_make(pass, "calm", LAYER_U8, "1"));
    put(pass, "hardness", LAYER_U8, "1", eroded.hardness);
    put(pass, "flow", LAYER_F32, "m2", eroded.flow_m2);
    put(pass, "wear", LAYER_F32, "m", eroded.wear_m);
    put(pass, "deposit", LAYER_F32, "m", eroded.deposit_m);
    put(pass, "soil", LAYER_F32, "m", eroded.soil_m);
    put(pass, "height", LAYER_F32, "m", eroded.height_m);
    pass_end(pass);
    note("wore %.1f m3: %.1f laid down, %.1f washed away or over the window's edges",
         eroded.worn_m3, eroded.laid_m3, eroded.worn_m3 - eroded.laid_m3);
    return 0;
}
