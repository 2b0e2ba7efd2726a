#include "lock/tiles_built.h"

#include <unistd.h>

#include "base/records.h"
#include "cli/argfile.h"
#include "cli/inputs/decals.h"
#include "cli/system.h"
#include "grid/extent.h"
#include "grid/local.h"
#include "grid/read.h"
#include "mosaic/origin.h"
#include "mosaic/receipt.h"
#include "tile/scatter/scatter.h"
#include "tiles/witness.h"

enum { MAX_TEXT_BYTES = 1 << 27, USUAL_APRON = 64 };

/* "" if there is no such file. */
static char *text_of(const char *folder, const char *name) {
    const char *path = tool_format("%s/%s", folder, name);
    return tool_format("%s", access(path, F_OK) == 0 ? read_text_file(path, MAX_TEXT_BYTES) : "");
}

/* What follows `flag` in each word of one of the build's files of flags that starts with it. */
static List values_of(const char *out, const char *name, const char *flag) {
    List *words = tool_array(2, sizeof *words), *values = words + 1;
    check_in(name, argfile_split(text_of(out, name), words));
    for (int64_t i = 0; i < words->count; i++)
        if (starts_with(word_at(words, i), flag))
            LIST_PUSH(values, const char *, word_at(words, i) + strlen(flag));
    return *values;
}

static void load_sculpts(const char *out, const Frame *lattice, Built *built) {
    const List specs = values_of(out, "state/sculpt-files.args", "--sculpt=");
    Decal *sculpts = tool_array(specs.count, sizeof *sculpts);
    for (int64_t i = 0; i < specs.count; i++) {
        char *file = tool_format("%s", word_at(&specs, i));
        const char *keys = next_field(&file, ' ');
        sculpts[i] = decal_load(&(Command){0}, DECAL_SCULPT,
                                tool_format("%s %s/%s", keys, out, file), lattice);
    }
    built->sculpts = sculpts;
    built->sculpt_count = specs.count;
}

static const char *decal_lines(char *witness) {
    const char *lines = "";
    while (*witness) {
        const char *line = next_line(&witness);
        lines = starts_with(line, "decal ") ? tool_format("%s%s\n", lines, line) : lines;
    }
    return lines;
}

/* The build's sculpts may have changed since the tile was made, and then nothing says what is in
 * it. */
static bool has_known_sculpts(const Built *built, const char *folder, int64_t apron,
                              BuiltTile *tile) {
    const Frame *frame = &tile->grid->frame;
    const Frame whole = core_frame(frame, core_grown(core_box(frame, NULL), apron));
    Text *now = tool_array(1, sizeof *now);
    for (int64_t i = 0; i < built->sculpt_count; i++)
        check(witness_add_decal(now, &whole, &built->sculpts[i]));
    const char *then = decal_lines(text_of(folder, "finish.witness"));
    tile->is_sculpted = *then;
    return !*then || strcmp(then, decal_lines(tool_format("%s", text_string(now)))) == 0;
}

/* The first release kept no receipts, so its things are judged by whether they stand on the ground.
 */
static bool stand_on(const Instances *things, const Grid *tile) {
    const Frame *frame = &tile->frame;
    const Extent inner = extent_grown(extent_of_frame(frame), -SCATTER_REACH_M - frame->cell_m);
    const InstanceKind *kinds = things->kinds.items;
    for (int64_t i = 0; i < things->items.count; i++) {
        const Instance *at = (const Instance *)things->items.items + i;
        const double foot_m = fmin(kinds[at->kind].blocks_m * at->scale, SCATTER_REACH_M);
        if (extents_touch(frame, inner, extent_with(EXTENT_EMPTY, at->east_m, at->north_m, 0)) &&
            fabsf(scatter_foot_m(frame, grid_find(tile, "height")->data, at, foot_m) -
                  at->height_m) > 0.01F)
            return false;
    }
    return true;
}

static const Instances *load_things(const char *folder, const Grid *tile) {
    const char *path = tool_format("%s/scatter.txt", folder);
    if (access(path, F_OK) != 0 || receipt_check(path).failed)
        return NULL;
    Instances *things = tool_array(1, sizeof *things);
    check(instances_read(path, things));
    return stand_on(things, tile) ? things : NULL;
}

static bool is_wanted(const Frame *tile, const Frame *lattice, const List *blocks) {
    const Local its = local_of(tile), ours = local_of(lattice);
    for (int64_t i = 0; tile->world_width == lattice->world_width && i < blocks->count; i++)
        if (tile->wrap == lattice->wrap && local_is_same(&its, &ours) &&
            core_overlaps((const Frame *)blocks->items + i, tile))
            return true;
    return false;
}

Built built_load(const Capture *capture, const Frame *lattice, const List *blocks) {
    Built built = {{0}, NULL, 0};
    const char *out = capture->out;
    const List aprons = values_of(out, "state/tiles.args", "--apron=");
    int64_t apron = USUAL_APRON;
    if (aprons.count && (!parse_integer(word_at(&aprons, 0), &apron) || apron < 0 || apron > 4096))
        die("%s/state/tiles.args is damaged; run graben make", out);
    load_sculpts(out, lattice, &built);
    if (receipt_check(tool_format("%s/tiles/tiles.txt", out)).failed)
        return built;
    for (char *rest = text_of(out, "tiles/tiles.txt"); *rest;) {
        char *line = next_line(&rest);
        const char *folder = tool_format("%s/tiles/%s", out, next_field(&line, '/')),
                   *path = tool_format("%s/tile.grid", folder);
        if (access(path, F_OK) != 0)
            continue;
        Grid *grid = load_grid_unverified(path);
        BuiltTile tile = {grid, NULL, false};
        if (!is_wanted(&grid->frame, lattice, blocks) || origin_differs(grid, capture->world) ||
            !has_known_sculpts(&built, folder, apron, &tile)) {
            grid_free(grid);
            continue;
        }
        if (need_layer(grid, path, "height")->type != LAYER_F32)
            die("%s: layer \"height\" must be of type f32", path);
        check_in(path, grid_verify_rows(grid, 0, grid->frame.height));
        tile.things = load_things(folder, grid);
        LIST_PUSH(&built.tiles, BuiltTile, tile);
    }
    return built;
}
