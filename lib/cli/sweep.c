#include "cli/sweep.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/tool.h"

/* All that tile.mk makes. The witness that shows a folder to be a tile's goes last. */
static const char *const PRODUCTS[] = {
    "tile.grid",      "eroded.grid",   "hillshade.png", "satellite.png", "flow.png",
    "wear.png",       "deposit.png",   "mark.png",      "scatter.txt",   "marks.cut",
    "marks.works",    "caves.cut",     "caves.geojson", "dungeons.cut",  "dungeons.json",
    "finish.witness", "ground.witness"};

static bool is_tile(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode) &&
           access(tool_format("%s/ground.witness", path), F_OK) == 0;
}

static void empty_tile(const char *path) {
    const List halves = list_folder(path, ".graben-tmp-", "");
    for (int64_t i = 0; i < halves.count; i++)
        unlink(tool_format("%s/%s", path, ((const char **)halves.items)[i]));
    for (int i = 0; i < COUNT_OF(PRODUCTS); i++)
        unlink(tool_format("%s/%s", path, PRODUCTS[i]));
}

void sweep_tiles(const char *folder, const char *manifest) {
    const List names = list_folder(folder, "x", "");
    long long removed = 0, left = 0;
    for (int64_t i = 0; i < names.count; i++) {
        const char *name = ((const char **)names.items)[i];
        const char *path = tool_format("%s/%s", folder, name);
        if (strstr(manifest, tool_format("tiles += %s\n", name)) || !is_tile(path))
            continue;
        empty_tile(path);
        removed++;
        left += rmdir(path) != 0;
    }
    if (removed)
        note("deleted %lld tiles that are no longer listed", removed);
    if (left)
        note("%lld of their folders stay in %s, since they hold other files", left, folder);
}
