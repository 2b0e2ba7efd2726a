/* publish: copies a built world into a numbered release, checks it, and moves a link to it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/export/bundle.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/receipts/ledger.h"
#include "cli/receipts/migrate.h"
#include "cli/system.h"
#include "publish/changes.h"
#include "publish/release.h"

#define STAMPS RELEASES "/.graben-stamps"

enum { MAX_LIST_BYTES = 1 << 28 };

static int64_t keep = 3;
static const char *settings;

static const Option options[] = {
    {"keep", OPTION_INTEGER(&keep, 1, 10000), "how many releases to keep"},
    {"settings", OPTION_PATH(&settings, "FILE"),
     "lines that say what the world was made from, to compare with the last release's"},
    {0},
};

static const Tool tool = {"publish", "make a built world the current one", "FILE|EXPORT...", 0,
                          options};

static const char *const OWN_FILES[] = {CHANGES_SETTINGS, CHANGES_TEXT, CHANGES_PICTURE};
static List files; /* of Released */

static bool is_own(const char *name) {
    for (int i = 0; i < COUNT_OF(OWN_FILES); i++)
        if (strcmp(name, OWN_FILES[i]) == 0)
            return true;
    return strcmp(name, RELEASE_MANIFEST) == 0;
}

static void add_file(const char *name) {
    struct stat info;
    if (strchr("./", *name) || strstr(name, "/.") || strchr(name, '\\') || is_own(name) ||
        !is_printable_line(name))
        die("%s cannot be published; name files by plain paths from the output folder", name);
    if (stat(name, &info) != 0)
        die("%s: %s", name, strerror(errno));
    if (!S_ISREG(info.st_mode))
        die("%s is neither a file nor an export's folder", name);
    if (!starts_with(name, "grids/"))
        check(receipt_check(name));
    LIST_PUSH(&files, Released, (Released){.name = name});
}

/* Each line of such a list names a file in a tile's folder. The pictures made of a tile go with it.
 */
static void add_tiles(const char *list) {
    for (char *rest = tool_format("%s", read_text_file(list, MAX_LIST_BYTES)); *rest;) {
        const char *path = tool_format("tiles/%s", next_field(&rest, '\n'));
        const char *folder = tool_format("%.*s", (int)(strrchr(path, '/') - path), path);
        const List pictures = list_folder(folder, "", ".png");
        add_file(path);
        for (int64_t i = 0; ends_with(path, "/tile.grid") && i < pictures.count; i++)
            if (ledger_receipt(tool_format("%s/%s", folder, word_at(&pictures, i))))
                add_file(tool_format("%s/%s", folder, word_at(&pictures, i)));
    }
}

static void add_operand(const char *name) {
    List *entries = tool_array(1, sizeof *entries);
    const bool is_export = bundle_read_ledger(name, entries);
    if (is_export)
        check(receipt_check(tool_format("state/%s.exported", name)));
    add_file(is_export ? tool_format("%s/" BUNDLE_LEDGER, name) : name);
    for (int64_t i = 0; i < entries->count; i++)
        add_file(tool_format("%s/%s", name, ((BundleEntry *)entries->items)[i].name));
    if (starts_with(name, "tiles/") && ends_with(name, ".txt") &&
        !strchr(strchr(name, '/') + 1, '/'))
        add_tiles(name);
}

static int compare_files(const void *a, const void *b) {
    return strcmp(((const Released *)a)->name, ((const Released *)b)->name);
}

static const Released *find_file(const List *sorted, const char *name) {
    const Released key = {.name = name};
    return sorted->count
               ? bsearch(&key, sorted->items, (size_t)sorted->count, sizeof key, compare_files)
               : NULL;
}

static void gather(const List *operands) {
    for (int64_t i = 0; i < operands->count; i++)
        add_operand(word_at(operands, i));
    check(list_status(&files));
    list_sort(&files, sizeof(Released), compare_files);
    Released *all = files.items;
    int64_t kept = 0;
    for (int64_t i = 0; i < files.count; i++)
        if (!kept || compare_files(&all[kept - 1], &all[i]) != 0)
            all[kept++] = all[i];
    files.count = kept;
}

/* While this text stays the same, so do the first `count` files and their copies. */
static const Text *stamps(int64_t count) {
    Text *text = tool_array(1, sizeof *text);
    for (const Released *file = files.items; count-- > 0; file++) {
        const char *theirs = file_stamp(tool_format(RELEASE_LINK "/%s", file->name));
        text_add(text, "%s: %s; %s\n", file->name, file_stamp(file->name), theirs ? theirs : "");
    }
    check(list_status(text));
    return text;
}

/* Gives its old hash to each file that has not changed. */
static bool find_changes(Changes *changes) {
    List old = release_read_manifest();
    list_sort(&old, sizeof(Released), compare_files);
    for (Released *file = files.items; file < (Released *)files.items + files.count; file++) {
        const Released *was = find_file(&old, file->name);
        file->hash = was && was->hash && release_holds(file->name) ? was->hash : NULL;
        if (!file->hash)
            LIST_PUSH(was ? &changes->changed : &changes->added, const char *, file->name);
    }
    for (int64_t i = 0; i < old.count; i++) {
        const char *name = ((const Released *)old.items)[i].name;
        if (!is_own(name) && !find_file(&files, name))
            LIST_PUSH(&changes->removed, const char *, name);
    }
    check(list_status(&changes->changed));
    check(list_status(&changes->added));
    check(list_status(&changes->removed));
    return changes->changed.count + changes->added.count + changes->removed.count > 0;
}

static void draft_and_check(void) {
    for (const Released *file = files.items; file < (Released *)files.items + files.count; file++) {
        if (!file->hash && ends_with(file->name, ".grid"))
            grid_free(load_grid(file->name));
        if (file->hash)
            release_share(file->name);
        else
            release_copy(file->name, file->name);
    }
    if (settings)
        release_copy(settings, CHANGES_SETTINGS);
    Text *said = tool_array(1, sizeof *said);
    if (find_file(&files, "world.grid") &&
        run_tool((const char *[]){"check", "--quiet", RELEASE_DRAFT, NULL}, said) != 0) {
        fputs(text_string(said), stderr);
        warn("the world fails its check, so " RELEASE_LINK " stays as it was");
        exit(EXIT_DIFFERENT);
    }
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (!command->operands.count)
        die("name the files to publish; graben make publish builds a world and does so");
    migration_recognise();
    gather(&command->operands);
    const int64_t count = files.count;
    Changes *changes = tool_array(1, sizeof *changes);
    changes->before = release_start();
    if (changes->before && access(STAMPS, R_OK) == 0 &&
        !strcmp(text_string(read_file(STAMPS, MAX_LIST_BYTES)), text_string(stamps(count))))
        return 0;
    if (find_changes(changes)) {
        draft_and_check();
        changes->problems = changes_read_problems();
        const Text *summary = changes_write(changes);
        for (int i = 0; i < COUNT_OF(OWN_FILES); i++)
            if (access(tool_format(RELEASE_DRAFT "/%s", OWN_FILES[i]), F_OK) == 0)
                LIST_PUSH(&files, Released, (Released){.name = OWN_FILES[i]});
        check(list_status(&files));
        release_finish(&files, keep);
        if (!command->quiet)
            output_text(NULL, summary);
        for (int64_t i = 0; command->quiet && i < changes->problems.count; i++)
            warn("%s", word_at(&changes->problems, i));
    }
    output_text(STAMPS, stamps(count));
    return 0;
}
