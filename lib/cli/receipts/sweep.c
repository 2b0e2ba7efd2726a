#include "cli/receipts/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/receipts/ledger.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "mosaic/store.h"

static const char *after_number(const char *text, const char *before) {
    const size_t digits =
        text && starts_with(text, before) ? strspn(text + strlen(before), "0123456789") : 0;
    return digits ? text + strlen(before) + digits : NULL;
}

const char *after_tile_name(const char *text) {
    return after_number(after_number(text, "x"), "_y");
}

const char *after_piece_name(const char *text) {
    return after_number(after_number(text, *text == 'l' ? "land-" : "islets-"), "-");
}

static bool is_in_build(void) {
    return getenv(LEDGER_JOB);
}

static bool is_witness(const char *path) {
    char line[128] = "";
    FILE *file = fopen(path, "r");
    const bool has_line = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    const char *last = strrchr(line, ' '), *size = after_number(after_number(line, ""), " ");
    return has_line &&
           ((size && *size == ';') || (last && strspn(last + 1, "0123456789abcdef") == 16));
}

/* A piece, or what was solved from one. */
static bool is_from_split(const char *path) {
    Grid *grid = tool_array(1, sizeof *grid);
    const bool is =
        !store_map(path, grid).failed && starts_with(text_string(&grid->history), "split\n");
    grid_free(grid);
    return is;
}

static bool is_recognised(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           (ends_with(path, ".grid") ? is_from_split : is_witness)(path);
}

void listed_begin(const char *path) {
    struct stat info;
    if (is_in_build())
        ledger_begin(path);
    else if (lstat(path, &info) == 0 && !is_recognised(path))
        die("%s is in the way: graben did not make it; move it elsewhere", path);
    else
        make_folders(folder_of_name(path));
}

void listed_finish(const char *path) {
    if (is_in_build())
        ledger_finish(path, "");
}

bool listed_is_whole(const char *path) {
    if (!is_in_build())
        return is_recognised(path);
    const char *receipt = ledger_receipt(path);
    return receipt && receipt_is_finished(receipt);
}

typedef const char *(*AfterName)(const char *text);

/* The name of the tile or piece that a file in the folder belongs to, if that is not listed. */
static const char *unlisted_owner(const char *file, AfterName after, const List *names) {
    const char *end = after(file);
    const char *name =
        end && strchr("./", *end) ? tool_format("%.*s", (int)(end - file), file) : NULL;
    return name && !has_sorted_word(names, name) ? name : NULL;
}

/* Returns how many lost a file that ends so. */
static int64_t sweep_build(const char *folder, AfterName after, const List *names,
                           const char *counted) {
    const List receipts = ledger_list();
    const char *start = tool_format("%s/", folder);
    int64_t count = 0;
    for (int64_t i = receipts.count; i-- > 0;) { /* a folder's files come before it */
        const char *name = ((const Receipt *)receipts.items)[i].name;
        if (starts_with(name, start) && unlisted_owner(name + strlen(start), after, names))
            count += ledger_remove(name) && ends_with(name, counted);
    }
    return count;
}

static bool remove_recognised(const char *path) {
    return is_recognised(path) && unlink(path) == 0;
}

void sweep_tiles(const char *folder, const List *names) {
    int64_t removed =
        is_in_build() ? sweep_build(folder, after_tile_name, names, "/ground.witness") : 0;
    const List files = is_in_build() ? (List){0} : list_folder(folder, "x", "");
    for (int64_t i = 0; i < files.count; i++) {
        const char *path = tool_format("%s/%s", folder, word_at(&files, i));
        struct stat info;
        if (!unlisted_owner(word_at(&files, i), after_tile_name, names) ||
            *after_tile_name(word_at(&files, i)) || lstat(path, &info) != 0 ||
            !S_ISDIR(info.st_mode) || !remove_recognised(tool_format("%s/ground.witness", path)))
            continue;
        remove_recognised(tool_format("%s/finish.witness", path));
        rmdir(path);
        removed++;
    }
    if (removed)
        note("deleted %lld tiles that are no longer listed", (long long)removed);
}

void sweep_pieces(const char *folder, const List *names) {
    if (is_in_build()) {
        sweep_build(folder, after_piece_name, names, "");
        return;
    }
    const List files = list_folder(folder, "", ".in.grid");
    for (int64_t i = 0; i < files.count; i++) {
        const char *name = unlisted_owner(word_at(&files, i), after_piece_name, names);
        if (name && remove_recognised(tool_format("%s/%s.in.grid", folder, name)))
            remove_recognised(tool_format("%s/%s.grid", folder, name));
    }
}
