#include "make/ownership.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/export/bundle.h"
#include "cli/folder.h"
#include "cli/receipts/ledger.h"
#include "cli/receipts/sweep.h"
#include "cli/tool.h"
#include "make/state.h"
#include "publish/release.h"

/* The rules' names for the files of any tile, and of any landmass. */
#define ANY_TILE "tiles/TILE/"
#define ANY_PIECE "grids/land/PIECE"

static const char *generic_name(const char *name) {
    const char *tile =
        starts_with(name, "tiles/") ? after_tile_name(name + strlen("tiles/")) : NULL;
    const char *piece =
        starts_with(name, "grids/land/") ? after_piece_name(name + strlen("grids/land/")) : NULL;
    return tile && *tile == '/' ? tool_format(ANY_TILE "%s", tile + 1)
           : piece              ? tool_format(ANY_PIECE "%s", piece)
                                : name;
}

/* A seed is a build of its own, which refuses what is in its way. */
static const char *seed_obstacle(const char *folder) {
    return access(tool_format("%sstate/lock", folder), F_OK) == 0 ? NULL : ledger_obstacle(folder);
}

/* An export, the releases and a seed each keep their own records. */
static const char *obstacle_to(const char *name) {
    if (!ends_with(name, "/"))
        return ledger_obstacle(name);
    if (strcmp(name, RELEASES "/") == 0)
        return release_obstacle();
    if (starts_with(name, "seeds/"))
        return seed_obstacle(name);
    const char *folder = tool_format("%.*s", (int)strlen(name) - 1, name);
    return bundle_obstacle(folder, folder);
}

static bool is_looked_after(const char *name) {
    if (strcmp(name, RELEASES) == 0 || strcmp(name, RELEASE_LINK) == 0)
        return !release_obstacle();
    return ledger_receipt(tool_format("state/%s.exported", name)) && !bundle_obstacle(name, name);
}

static bool holds_foreign(const char *folder, const List *known) {
    const List names = list_folder(*folder ? folder : ".", "", "");
    for (int64_t i = 0; i < names.count; i++) {
        const char *base = word_at(&names, i), *name = tool_format("%s%s", folder, base);
        struct stat info;
        if (!strcmp(base, ".") || !strcmp(base, "..") || starts_with(base, ".graben-") ||
            has_sorted_word(known, name) || lstat(name, &info) != 0)
            continue;
        const char *inner = tool_format("%s/", name);
        if (S_ISDIR(info.st_mode) && (has_sorted_word(known, inner) || !strcmp(name, "state"))
                ? holds_foreign(inner, known)
                : *folder || !is_looked_after(name))
            return true;
    }
    return false;
}

bool ownership_finds_foreign(const List *receipts) {
    List *known = tool_array(1, sizeof *known);
    for (const Receipt *at = receipts->items; at < (Receipt *)receipts->items + receipts->count;
         at++) {
        if (ledger_doubts(at))
            return true;
        LIST_PUSH(known, const char *, at->name);
    }
    return holds_foreign("", known);
}

static void refuse(const char *obstacle) {
    if (obstacle)
        die("%s", obstacle);
}

/* Which tiles and landmasses there will be is not known until the world is built. */
static void refuse_any(const char *name, const Forecast *forecast) {
    const bool is_tile = starts_with(name, ANY_TILE);
    const char *folder = is_tile ? "tiles/" : "grids/land/";
    refuse(ledger_obstacle(folder));
    const List names = list_folder(folder, "", "");
    for (int64_t i = 0; i < names.count; i++) {
        const char *base = word_at(&names, i);
        const char *path = is_tile ? tool_format("%s%s/%s", folder, base, name + strlen(ANY_TILE))
                                   : tool_format("%s%s", folder, base);
        if (strcmp(generic_name(path), name) == 0 &&
            (!is_tile || forecast_may_list_tile(forecast, base)))
            refuse(ledger_obstacle(path));
    }
}

void ownership_refuse_obstacles(const Products *products, const List *planned,
                                const Forecast *forecast) {
    for (int64_t i = 0; i < state_files()->count; i++)
        refuse(ledger_obstacle(word_at(state_files(), i)));
    /* Make reads these whatever it is asked for. */
    for (int64_t i = 0; i < products->files.count; i++)
        if (starts_with(word_at(&products->files, i), "state/"))
            refuse(ledger_obstacle(word_at(&products->files, i)));
    for (int64_t i = 0; i < planned->count; i++) {
        const char *name = word_at(planned, i);
        if (starts_with(name, ANY_TILE) || starts_with(name, ANY_PIECE))
            refuse_any(name, forecast);
        else
            refuse(obstacle_to(name));
    }
}

/* Dies if an author's file is `top`, or under it. */
static void refuse_sources_in(const char *top, const Sources *sources) {
    char owned[PATH_MAX];
    const Source *files = sources->files.items;
    for (int64_t i = 0; i < sources->files.count && (i || realpath(top, owned)); i++)
        if (starts_with(files[i].real_path, owned) &&
            strchr("/", files[i].real_path[strlen(owned)]))
            die("%s: the build's %s would replace this input; copy it out of the output folder",
                files[i].path, top);
}

void ownership_refuse_sources(const Products *products, const Sources *sources) {
    for (int64_t i = 0; i < products->exports.count; i++)
        if (access(tool_format("%s/" BUNDLE_LEDGER, word_at(&products->exports, i)), F_OK) == 0)
            refuse_sources_in(word_at(&products->exports, i), sources);
    for (int64_t i = 0; i < products->tops.count; i++)
        refuse_sources_in(word_at(&products->tops, i), sources);
}

void ownership_remove_leftovers(const List *receipts, const Products *products,
                                const Sources *sources) {
    List saved = *state_files();
    list_sort(&saved, sizeof(const char *), compare_words);
    for (int64_t i = receipts->count; i-- > 0;) { /* a folder's files come before it */
        const char *name = ((const Receipt *)receipts->items)[i].name;
        if (ends_with(name, "/")) {
            ledger_remove(name);
        } else if (!has_sorted_word(&products->files, generic_name(name)) &&
                   !has_sorted_word(&saved, name)) {
            refuse_sources_in(name, sources);
            if (!ledger_remove(name))
                note("%s is no longer a product, and stays since it has been changed", name);
        }
    }
}
