/* The detail of a new lock: its tiles, their things, and its cells of surface.grid. */
#include <sys/stat.h>
#include <unistd.h>

#include "cli/pass.h"
#include "grid/bilinear.h"
#include "grid/extent.h"
#include "grid/local.h"
#include "lock/tiles_made.h"
#include "lock/tiles_plan.h"
#include "lock/tiles_sheet.h"
#include "lock/tiling.h"
#include "mosaic/mix.h"
#include "mosaic/receipt.h"
#include "tile/keep/block.h"
#include "tile/refine/window.h"
#include "tile/scatter/scatter.h"

enum { COPYING_S = 1 }; /* by which a copy of a folder may put its files out of order */

static void note_materials(const Grid *block, const Handover *handover, KeptTiles *kept) {
    Layer used = {"material0", .labels = kept->materials.items,
                  .label_count = (int)kept->materials.count};
    bool is_seen[MIX_SLOTS][GRID_MAX_LABELS] = {{0}};
    for (int k = 0; k < MIX_SLOTS; k++) {
        const Layer *layer = grid_find(block, MIX_LAYERS[k]);
        for (int64_t i = 0; layer && layer->label_count && i < frame_cells(&block->frame); i++) {
            const uint8_t code = ((const uint8_t *)layer->data)[i];
            uint8_t index;
            if (is_seen[k][code] || code >= layer->label_count ||
                keep_place(handover, i % block->frame.width, i / block->frame.width).rest_gone >= 1)
                continue;
            is_seen[k][code] = true;
            check(layer_label(&used, layer->labels[code], &kept->pool, &index));
        }
    }
    kept->materials = (List){(void *)used.labels, used.label_count, used.label_count, 0};
}

static void add_block(Capture *capture, KeptTiles *kept, const char *name, const Grid *sheet,
                      const Frame *frame) {
    Grid *block = tool_array(1, sizeof *block);
    block->frame = *frame;
    for (const Layer *layer = sheet->layers; layer < sheet->layers + sheet->layer_count; layer++) {
        const int64_t size = layer_type_bytes(layer->type);
        void *samples;
        check(grid_make(block, layer, &samples));
        for (Overlap on = {.east = 0}; core_next_overlap(frame, &sheet->frame, &on);)
            for (int64_t y = on.box.top; y < on.box.top + on.box.height; y++)
                memcpy((char *)samples + (y * frame->width + on.box.left) * size,
                       (char *)layer->data +
                           overlap_sample(&on, &sheet->frame, on.box.left, y) * size,
                       (size_t)(on.box.width * size));
    }
    const Handover handover = keep_handover(kept, starts_with(name, KEEP_DETAIL), frame);
    Text *packed = tool_array(1, sizeof *packed);
    note_materials(block, &handover, kept);
    check(block_pack(&handover, block, packed));
    capture_part(capture, name, packed);
    grid_free(block);
}

/* A plot's things stay together, in the block that holds its middle, since their order counts. */
static bool holds_plot(const KeptTiles *kept, const Frame *block, const Instance *at) {
    const double middle_m = SCATTER_PLOT_M * (floor(at->east_m / SCATTER_PLOT_M) + 0.5),
                 north_m = SCATTER_PLOT_M * (floor(at->north_m / SCATTER_PLOT_M) + 0.5);
    const double east_m =
        block->wrap ? fmin(middle_m, frame_world_width_m(block) - block->cell_m / 2) : middle_m;
    return core_holds((CoreBox){block->column, block->world_height - block->row - block->height,
                                block->width, block->height},
                      (int64_t)floor(east_m / block->cell_m),
                      (int64_t)floor(north_m / block->cell_m)) &&
           keep_away_m(kept, true, east_m, north_m) <
               keep_cover_m(kept) + SCATTER_PLOT_M + block->cell_m;
}

static void add_things(Capture *capture, KeptTiles *kept, const char *name, const Instances *all,
                       const Frame *block) {
    List things = {0};
    for (int64_t i = 0; i < all->items.count; i++) {
        Instance at = ((const Instance *)all->items.items)[i];
        if (!holds_plot(kept, block, &at))
            continue;
        check(keep_kind(&kept->kinds, (const InstanceKind *)all->kinds.items + at.kind, &at.kind));
        LIST_PUSH(&things, Instance, at);
    }
    if (things.count) {
        Text *packed = tool_array(1, sizeof *packed);
        check(block_pack_things(&things, packed));
        capture_part(capture, name, packed);
    }
    list_free(&things);
}

static void add_detail(Capture *capture, KeptTiles *kept, const Frame *lattice) {
    List blocks = plan_blocks(kept, true, lattice);
    Built built = blocks.count ? built_load(capture, lattice, &blocks) : (Built){{0}, NULL, 0};
    for (int64_t first = 0, end; first < blocks.count; first = end) {
        Grid *sheet = tool_array(1, sizeof *sheet);
        sheet->frame = plan_sheet(lattice, &blocks, first, &end);
        sheet_fill(capture, kept, &built, sheet);
        Instances things = sheet_things(capture, kept, &built, sheet);
        for (int64_t i = first; i < end; i++) {
            const Frame *block = (const Frame *)blocks.items + i;
            add_block(capture, kept, tool_format(KEEP_DETAIL "%lld", (long long)i), sheet, block);
            add_things(capture, kept, tool_format(KEEP_THINGS "%lld", (long long)i), &things,
                       block);
            show_progress((double)(i + 1) / (double)blocks.count);
        }
        instances_free(&things);
        grid_free(sheet);
    }
    list_free(&built.tiles);
    list_free(&blocks);
}

/* The first release kept no receipts, so only its dates can tell. */
static bool is_current(const char *out, const char *surface_path) {
    struct stat surface, world;
    if (stat(surface_path, &surface) != 0)
        return false;
    if (access(receipt_path(out, "surface.grid").text, F_OK) == 0)
        return !receipt_check(surface_path).failed;
    return stat(tool_format("%s/world.grid", out), &world) == 0 &&
           surface.st_mtime + COPYING_S >= world.st_mtime;
}

static void add_surface(Capture *capture, KeptTiles *kept) {
    const Frame *map = &capture->world->frame, *window = &capture->lock->frame;
    const char *path = tool_format("%s/surface.grid", capture->out);
    const Grid *surface = is_current(capture->out, path) ? load_grid(path) : NULL;
    if (!surface || frame_differences(map, &surface->frame, "", tool_array(1, sizeof(Text))))
        surface = make_surface(capture, capture_window(capture->world, window));
    Frame lattice = frame_of_world(map->world_width, map->world_height, map->cell_m, map->wrap);
    lattice.sphere = lattice.georeferenced = map->sphere;
    List blocks = plan_blocks(kept, false, &lattice);
    for (int64_t i = 0; i < blocks.count; i++)
        add_block(capture, kept, tool_format(KEEP_SURFACE "%lld", (long long)i), surface,
                  (const Frame *)blocks.items + i);
    list_free(&blocks);
}

static void report_untiled(const KeptTiles *kept) {
    const Frame *frame = &kept->lock->frame;
    int64_t locked = 0, untiled = 0;
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const bool is_locked = kept->lock->distance[i] == 0;
        locked += is_locked;
        untiled +=
            is_locked && keep_away_m(kept, true, frame_wrapped_east_m(frame, i % frame->width),
                                     frame_north_m(frame, i / frame->width)) > frame->cell_m;
    }
    if (untiled)
        note("%.3g %% of the lock lies outside tiles.window_m, and keeps no detail; if the window "
             "grows over it, take the lock again with --replace",
             100 * (double)untiled / (double)locked);
}

static KeptTiles *kept_start(const Capture *capture, const Tiling *tiling) {
    KeptTiles *kept = tool_array(1, sizeof *kept);
    *kept = (KeptTiles){capture->lock, KEEP_EVERYWHERE,
                        .world = capture_window(capture->world, &capture->lock->frame)};
    kept->band_m = keep_band_m(capture->lock, tiling->cell_m);
    return kept;
}

static void add_index(Capture *capture, const KeptTiles *kept) {
    Text *index = tool_array(1, sizeof *index);
    keep_add_index(kept, index);
    capture_part(capture, KEEP_INDEX, index);
}

static KeptTiles *add_tiles(Capture *capture, const Tiling *tiling) {
    KeptTiles *kept = kept_start(capture, tiling);
    const double *m = tiling->window_m;
    if (m[2] > 0)
        kept->window_m = (Extent){m[0], m[1], m[0] + m[2], m[1] + m[3]};
    Frame lattice;
    check_in("tiles.cell_m", window_lattice(&capture->world->frame, tiling->cell_m, &lattice));
    if (!local_of(&lattice).is_chart) {
        lattice.crs = NULL;
        lattice.georeferenced = false;
    }
    kept->band_m = keep_band_m(capture->lock, lattice.cell_m);
    add_detail(capture, kept, &lattice);
    report_untiled(kept);
    return kept;
}

/* A globe's own index names the materials and kinds of the detail too. */
static KeptTiles *add_chart(Capture *capture, Tiling *tiling) {
    KeptTiles *kept = kept_start(capture, tiling);
    Capture *chart = tool_array(1, sizeof *chart);
    if (!tiling_on_chart(capture, tiling, chart)) {
        note("the lock lies outside any window of tiles, and keeps no detail; if tiles.window_m "
             "comes over it, take the lock again with --replace");
        return kept;
    }
    const KeptTiles *inner = add_tiles(chart, tiling);
    add_index(chart, inner);
    Text *file = tool_array(1, sizeof *file);
    check(lock_encode(&chart->parts, file));
    capture_part(capture, KEEP_CHART, file);
    kept->materials = inner->materials;
    kept->kinds = inner->kinds;
    return kept;
}

void capture_tiles(Capture *capture) {
    if (capture->lock->is_valleys)
        return;
    Tiling tiling = tiling_read(capture);
    KeptTiles *kept =
        capture->world->frame.sphere ? add_chart(capture, &tiling) : add_tiles(capture, &tiling);
    add_surface(capture, kept);
    add_index(capture, kept);
}
