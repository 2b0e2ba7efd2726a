#include "walk/output.h"

#include <errno.h>

#include "base/file.h"
#include "base/records.h"
#include "cli/export/bundle.h"
#include "cli/tool.h"
#include "grid/bilinear.h"
#include "mosaic/scatter/instances.h"
#include "tile/walk/tables.h"

#define MAX_FILE_BYTES ((int64_t)1 << 33)

static void add_blockers(const Mosaic *ground, Walkable *walkable) {
    const Posts at = posts_of_frame(&walkable->frame);
    const double half_m = at.step_m * (double)max_i64(at.width, at.height) / 2;
    const double east_m = at.step_m * (double)(2 * at.column + at.width) / 2;
    const double north_m = at.north_m - at.step_m * (double)(2 * at.row + at.height) / 2;
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        const Frame frame = mosaic_tile_frame(ground, tile);
        Instances near = {0};
        if (bilinear_distance_m(&frame, east_m, north_m) < 2 * half_m + 100)
            check(instances_read_beside(mosaic_tile_path(ground, tile), &near));
        for (int64_t i = 0; i < near.items.count; i++) {
            const Instance *item = (const Instance *)near.items.items + i;
            const double blocks_m = ((const InstanceKind *)near.kinds.items)[item->kind].blocks_m;
            if (blocks_m > 0)
                walkable_block(walkable, item->east_m, item->north_m, blocks_m * item->scale);
        }
        instances_free(&near);
    }
}

static const char *runs_name(const Frame *window) {
    return tool_format("%s.runs", walk_window_name(window).text);
}

static void write_runs(const char *name, const void *runs, size_t bytes) {
    FILE *file = fopen(bundle_path(name), "wbe");
    if (!file || (bytes && fwrite(runs, 1, bytes, file) != bytes) || fclose(file))
        die("%s: %s", name, strerror(errno));
}

static Text read_whole(const char *path) {
    Text text = {0};
    check_in(path, file_read(path, MAX_FILE_BYTES, &text));
    return text;
}

void walk_output_add(Mosaic *ground, const Frame *window, bool blockers, Regions *regions) {
    Walkable walkable = {0};
    List runs = {0};
    Text pbm = {0};
    check(walkable_read(ground, *window, &regions->gait, &walkable));
    if (blockers)
        add_blockers(ground, &walkable);
    const int64_t bytes = ceil_div(window->width, 8) * window->height;
    text_add(&pbm, "P4\n%lld %lld\n", (long long)window->width, (long long)window->height);
    list_reserve(&pbm, bytes, 1);
    check(list_status(&pbm));
    walkable_pack(&walkable, (uint8_t *)pbm.items + pbm.count);
    bundle_put(tool_format("%s.pbm", walk_window_name(window).text), pbm.items, pbm.count + bytes);
    check(regions_add(regions, &walkable, &runs));
    write_runs(runs_name(window), runs.items, (size_t)runs.count * sizeof(OpenRun));
    list_free(&runs);
    list_free(&pbm);
    pool_free(&walkable.pool);
}

void walk_output_finish(const Frame *window, const Regions *regions) {
    const char *name = runs_name(window);
    Text file = read_whole(bundle_path(name));
    OpenRun *runs = file.items;
    for (size_t i = 0; i < (size_t)file.count / sizeof *runs; i++)
        runs[i].owner = regions_of_patch(regions, runs[i].owner);
    write_runs(name, runs, (size_t)file.count);
    bundle_put_written(name);
    list_free(&file);
}

/* Turns over the bit of each cell of each run, which must leave none set. */
static bool runs_cover_bits(const Text *file, Text *pbm) {
    char *rest = pbm->items;
    int64_t width, height;
    if (!pbm->count || strcmp(next_field(&rest, '\n'), "P4") != 0 ||
        !next_integer(&rest, ' ', 1, INT32_MAX, &width) ||
        !next_integer(&rest, '\n', 1, INT32_MAX, &height))
        return false;
    const int64_t row_bytes = ceil_div(width, 8);
    if (pbm->count - (rest - (char *)pbm->items) != row_bytes * height ||
        (size_t)file->count % sizeof(OpenRun))
        return false;
    uint8_t *bits = (uint8_t *)rest, left = 0;
    for (size_t i = 0; i < (size_t)file->count / sizeof(OpenRun); i++) {
        const OpenRun run = ((const OpenRun *)file->items)[i];
        if (run.row < 0 || run.row >= height || run.column < 0 || run.length > width - run.column)
            return false;
        for (int64_t x = run.column; x - run.column < run.length; x++)
            bits[run.row * row_bytes + x / 8] ^= (uint8_t)(0x80 >> x % 8);
    }
    for (int64_t i = 0; i < row_bytes * height; i++)
        left |= bits[i];
    return !left;
}

bool walk_output_check(const char *folder) {
    static List entries;
    bool sound = true;
    if (!bundle_read_ledger(folder, &entries))
        die("%s is not a folder that graben walk wrote", folder);
    for (int64_t i = 0; i < entries.count; i++) {
        const char *name = ((const BundleEntry *)entries.items)[i].name,
                   *ending = strstr(name, ".pbm");
        if (!ending)
            continue;
        Text bits = read_whole(tool_format("%s/%s", folder, name));
        Text runs = read_whole(tool_format("%s/%.*s.runs", folder, (int)(ending - name), name));
        if (!runs_cover_bits(&runs, &bits)) {
            warn("%s/%s and its runs do not hold the same cells", folder, name);
            sound = false;
        }
        list_free(&bits);
        list_free(&runs);
    }
    return sound;
}
