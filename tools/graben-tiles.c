/* tiles: lists a world's tiles for Make, with witnesses of just what each one reads. */
#include "cli/folder.h"
#include "cli/inputs/decals.h"
#include "cli/inputs/keeps.h"
#include "cli/inputs/tile_pass.h"
#include "cli/output.h"
#include "cli/places.h"
#include "cli/receipts/sweep.h"
#include "cli/system.h"
#include "tile/detail/detail.h"
#include "tile/erode/erode.h"
#include "tile/refine/tiling.h"
#include "tile/wind/bedforms.h"
#include "tiles/witness.h"

/* Detail follows the slopes of the world's cells, and cells that are this large have next to none.
 */
#define BLANK_CELL_M 2000
#define BLANK_SAMPLES 100

static double size_m = 5000, cell_m = 2, gully_m = NAN, metres[4] = {NAN};
static int64_t rounds = ERODE_USUAL_ROUNDS, apron = 64;
static bool sea;
static const char *folder, *rivers;
static List sculpt_texts, protect_texts, draped, lock_paths;

static const Option options[] = {
    {"dir", OPTION_PATH(&folder, "DIR"), "the folder that gets a folder xX_yY for each tile"},
    {"size-m", OPTION_REAL(&size_m, 1, 1e9), "the side of a tile"},
    {"cell-m", OPTION_REAL(&cell_m, 0.01, 1e6), "the spacing of the samples"},
    {"window-m", OPTION_REALS(metres, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12),
     "list only what lies in this window"},
    {"sea", OPTION_FLAG(&sea), "list the tiles of open sea too"},
    {"rounds", OPTION_INTEGER(&rounds, 0, ERODE_MAX_ROUNDS), "as tile will be given"},
    {"apron", OPTION_INTEGER(&apron, 0, 1 << 12), "as tile will be given"},
    {"gully-m", OPTION_REAL(&gully_m, 0.1, 1e6), "as tile will be given"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "as channel will be given"},
    {"sculpt", OPTION_PATHS(&sculpt_texts, DECAL_SHAPE), "as sculpt will be given"},
    {"protect", OPTION_PATHS(&protect_texts, DECAL_SHAPE), "as erode will be given"},
    {"drape", OPTION_TEXTS(&draped, "LAYER"),
     "a layer that drape will be given, if the world has it"},
    {"lock", OPTION_PATHS(&lock_paths, "FILE"), "as keep will be given, where it reaches"},
    {0},
};

static const Tool tool = {"tiles", "list a world's tiles, and what each depends on", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static const Grid *world;
static const Decal *sculpts, *masks;
static const KeptTiles *locks;
static uint64_t *lock_sums;
static List names; /* of the tiles that are listed */

/* Returns whether it had changed. */
static bool save(const char *name, const char *file, Text *witness) {
    const char *path = tool_format("%s/%s/%s", folder, name, file);
    const bool changed =
        !listed_is_whole(path) || !file_holds(path, witness->items, witness->count);
    if (changed) {
        listed_begin(path);
        output_text(path, witness);
        listed_finish(path);
    }
    list_free(witness);
    return changed;
}

static void add_window(Text *list, const char *variable, const char *name, const Frame *frame) {
    const int64_t cells[] = {frame->column, frame->world_height - frame->row - frame->height,
                             frame->width, frame->height};
    text_add(list, "%s.%s := ", variable, name);
    for (int i = 0; i < 4; i++)
        text_add(list, i < 3 ? "%s," : "%s\n",
                 digits_of_double((double)cells[i] * frame->cell_m).text);
}

/* Locks are listed by their places among the flags, from 1. */
static void add_locks(const char *name, const Frame *kept, Text *list, Text *witness) {
    for (int64_t i = 0; i < lock_paths.count; i++) {
        bool reaches;
        check_in(word_at(&lock_paths, i), keep_reaches(&locks[i], kept, &reaches));
        if (!reaches)
            continue;
        text_add(list, "locks.%s += %lld\n", name, (long long)i + 1);
        lock_sums[i] = lock_sums[i] ? lock_sums[i] : witness_of_lock(locks[i].lock);
        text_add(witness, "lock %016llx\n", (unsigned long long)lock_sums[i]);
    }
}

/* Returns whether the tile is new or changed; -1 if it is open sea. */
static int add_tile(const char *name, const Frame *window, Text *list) {
    const Frame *source = &world->frame;
    const Frame kept = core_frame(window, core_grown(core_box(window, NULL), apron));
    const Frame cut = core_frame(&kept, core_grown(core_box(&kept, NULL), erode_reach(rounds)));
    check(frame_check(&cut));
    Text ground = {0}, finish = {0};
    for (int64_t i = 0; i < sculpt_texts.count; i++)
        check(witness_add_decal(&finish, &kept, &sculpts[i]));
    if (!sea && !finish.count && !tiling_has_land(world, window))
        return -1;
    for (int64_t i = 0; i < draped.count; i++)
        if (grid_find(world, word_at(&draped, i)))
            witness_add_layer(&finish, source, grid_find(world, word_at(&draped, i)),
                              window_source_box(source, &kept, 0));
    const List *segments = rivers ? load_channel_segments(rivers, &kept) : &(List){0};
    witness_add_segments(&finish, segments);
    witness_add_frame(&ground, source);
    witness_add_frame(&ground, &cut);
    for (int i = 0; i < FROM_LAYERS; i++)
        if (grid_find(world, patch_source_name(i)))
            witness_add_layer(
                &ground, source, grid_find(world, patch_source_name(i)),
                window_source_box(source, &cut, detail_halo(source, cut.cell_m, gully_m)));
    for (int i = 0; i < ERG_LAYERS; i++)
        if (grid_find(world, erg_layer_name(i)))
            witness_add_layer(&ground, source, grid_find(world, erg_layer_name(i)),
                              bedforms_source_box(source, &kept));
    for (int64_t i = 0; i < protect_texts.count; i++)
        check(witness_add_decal(&ground, &cut, &masks[i]));
    text_add(list, "tiles += %s\n", name);
    add_window(list, "window", name, window);
    add_window(list, "surround", name, &cut);
    add_locks(name, &kept, list, &finish);
    LIST_PUSH(&names, const char *, name);
    const bool changed = save(name, "ground.witness", &ground);
    return save(name, "finish.witness", &finish) || changed;
}

/* Counts those that are skipped, unchanged and changed. */
static void add_tiles(const List *tiles, Text *list, int64_t outcomes[3]) {
    for (int64_t i = 0; i < tiles->count; i++) {
        const TilePlace *tile = (const TilePlace *)tiles->items + i;
        outcomes[1 + add_tile(tile->name, &tile->window, list)]++;
    }
}

/* A lock of another chart is refused only if it is in the way. */
static const Frame *window_of(const Frame *lattice) {
    static Frame window;
    window = *lattice;
    if (tool_given("window-m"))
        check(window_of_metres(&world->frame, lattice, metres, &window));
    return &window;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("dir");
    const char *path = only_input(command);
    world = load_grid_unverified(path);
    need_layer(world, input_name(path), "height");
    need_flat(&world->frame, input_name(path));
    window_on(&world->frame, metres);
    Frame lattice;
    check(window_lattice(&world->frame, cell_m, &lattice));
    List *tiles = tool_array(1, sizeof *tiles);
    check(tiling_make(&world->frame, &lattice, size_m, tool_given("window-m") ? metres : NULL,
                      tiles));
    sculpts = decals_load(command, DECAL_SCULPT, &sculpt_texts, &lattice);
    masks = decals_load(command, DECAL_PROTECT, &protect_texts, &lattice);
    locks = keeps_load(&lock_paths, local_of(&lattice).is_chart ? window_of(&lattice) : &lattice);
    lock_sums = tool_array(lock_paths.count, sizeof *lock_sums);

    Text *list = tool_array(1, sizeof *list);
    int64_t outcomes[3] = {0};
    add_tiles(tiles, list, outcomes);
    if (outcomes[0] == tiles->count && tool_given("window-m")) { /* so its sea is what is wanted */
        sea = true;
        outcomes[0] = 0;
        add_tiles(tiles, list, outcomes);
    }
    const int64_t listed = outcomes[1] + outcomes[2];
    if (!listed)
        die("every tile is open sea; choose some with --window-m, or set --sea to build them all");
    output_text(command->out, list);
    note("tiles: %lld, of which new or changed: %lld; open sea, skipped: %lld", (long long)listed,
         (long long)outcomes[2], (long long)outcomes[0]);
    if (world->frame.cell_m > BLANK_CELL_M && world->frame.cell_m > BLANK_SAMPLES * cell_m)
        warn("the world's cells of %.3g km hold no hills, so its tiles are nearly flat; "
             "graben-chart(1) shows how to make a region a world of its own, with valleys",
             world->frame.cell_m / 1000);
    list_sort(&names, sizeof(const char *), compare_words);
    sweep_tiles(folder, &names);
    return 0;
}
