#include "cli/export/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"
#include "cli/export/stage.h"
#include "cli/folder.h"
#include "cli/tool.h"
#include "formats/file_names.h"

static const Stage *stage;
static const char *own_kind;
static List earlier, members; /* of BundleEntry */
static Pool names;

typedef struct {
    char text[PATH_MAX];
} Path;

static Path path_in(const char *folder, const char *name) {
    Path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        die("%s: the path is too long", stage->shown);
    return path;
}

/* Only the first thread to fail speaks, and the others wait here for the exit. */
static _Noreturn void fail(const char *name, const char *cause) {
#pragma omp critical(bundle_failure)
    die("cannot write %s/%s: %s", stage->shown, name, cause);
    abort();
}

const char *bundle_obstacle(const char *folder, const char *kind) {
    struct stat info;
    if (stat(folder, &info) != 0)
        return lstat(folder, &info) == 0
                   ? tool_format("%s is a link to nothing, where the export's folder should go",
                                 folder)
                   : NULL;
    if (!S_ISDIR(info.st_mode))
        return tool_format("%s is a file, where the export's folder should go", folder);
    const char *was = bundle_read_ledger(folder, tool_array(1, sizeof(List)));
    if (was && strcmp(was, kind) != 0)
        return tool_format("%s holds an export of graben %s; name another folder, or remove it",
                           folder, was);
    const List found = was ? (List){0} : stage_list(folder);
    for (int64_t i = 0; i < found.count; i++)
        if (!ends_with(word_at(&found, i), "/"))
            return tool_format("%s has files, such as %s, but no " BUNDLE_LEDGER
                               " of graben's, so it is "
                               "not an earlier export; name a new folder, or move them",
                               folder, word_at(&found, i));
    return NULL;
}

void bundle_open(const char *folder, const char *kind) {
    if (!folder)
        die("--out is needed: the folder to write");
    stage = stage_open(folder);
    own_kind = kind;
    const char *obstacle = bundle_obstacle(folder, kind);
    if (obstacle)
        die("%s", obstacle);
    bundle_read_ledger(folder, &earlier);
}

static void enter(BundleEntry entry) {
#pragma omp critical(bundle_members)
    {
        entry.name = pool_text(&names, entry.name, strlen(entry.name));
        LIST_PUSH(&members, BundleEntry, entry);
    }
}

/* Only a regular file of the last export may be replaced, and only in real folders. */
static void refuse_obstacle(const char *name) {
    Path path = path_in(stage->folder, name);
    const size_t root = strlen(stage->folder) + 1;
    bool is_last = true;
    for (char *end = strchr(path.text, 0); end > path.text + root; is_last = false) {
        struct stat info;
        *end = 0;
        const bool is_ours = strcmp(name, BUNDLE_LEDGER) == 0 || bundle_find(&earlier, name);
        if (lstat(path.text, &info) == 0 &&
            !(is_last ? S_ISREG(info.st_mode) && is_ours : S_ISDIR(info.st_mode)))
            fail(path.text + root,
                 "it is in the way, and graben did not make it; move it elsewhere");
        end = strrchr(path.text, '/');
    }
}

static Path staged_path(const char *name) {
    const Status portable = portable_path_check(name);
    if (portable.failed)
        fail(name, portable.cause);
    refuse_obstacle(name);
    const Path path = path_in(stage->stage, name);
    stage_make_parents(path.text);
    return path;
}

/* Returns whether the file had to be written. */
static bool stage_bytes(const char *name, const uint8_t *bytes, int64_t count) {
    const Path path = staged_path(name);
    if (file_holds(path_in(stage->folder, name).text, bytes, count)) {
        stage_carry(name);
        return false;
    }
    const int fd = open(path.text, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (fd < 0)
        fail(name, strerror(errno));
    for (int64_t done = 0, wrote; done < count; done += wrote)
        if ((wrote = write(fd, bytes + done, (size_t)(count - done))) < 0)
            fail(name, strerror(errno));
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); /* the disk works while the next is made */
#endif
    if (close(fd) != 0)
        fail(name, strerror(errno));
    return true;
}

void bundle_put(const char *name, const void *bytes, int64_t count) {
    const bool is_new = stage_bytes(name, bytes, count);
    enter((BundleEntry){name, count, checksum_of(bytes, count), is_new});
}

void bundle_put_text(const char *name, const Text *text) {
    const Status status = list_status(text);
    if (status.failed)
        fail(name, status.cause);
    bundle_put(name, text_string(text), text->count);
}

void bundle_put_picture(const char *name, const Picture *picture) {
    Text file = {0};
    const Status status = picture_encode(picture, &file);
    if (status.failed)
        fail(name, status.cause);
    bundle_put_text(name, &file);
    list_free(&file);
}

const char *bundle_path(const char *name) {
    return tool_format("%s", staged_path(name).text);
}

void bundle_put_written(const char *name) {
    const Path path = staged_path(name), old_path = path_in(stage->folder, name);
    BundleEntry entry = {.name = name}, old;
    if (!bundle_measure(path.text, &entry))
        fail(name, strerror(errno));
    struct stat info;
    const bool same = lstat(old_path.text, &info) == 0 && S_ISREG(info.st_mode) &&
                      info.st_size == entry.bytes && bundle_measure(old_path.text, &old) &&
                      old.checksum == entry.checksum;
    if (same && unlink(path.text) == 0)
        stage_carry(name);
    entry.is_new = !same;
    enter(entry);
}

/* A file that only the last export had goes, unless it has since been changed. */
static bool is_dropped(const char *name) {
    const BundleEntry *was = bundle_find(&earlier, name);
    const Path path = path_in(stage->folder, name);
    BundleEntry now;
    struct stat info;
    return was && lstat(path.text, &info) == 0 && S_ISREG(info.st_mode) &&
           bundle_measure(path.text, &now) && now.bytes == was->bytes &&
           now.checksum == was->checksum;
}

static bool was_made_for_members(const char *folder) {
    for (int64_t i = 0; i < earlier.count; i++)
        if (starts_with(((const BundleEntry *)earlier.items)[i].name, folder))
            return true;
    return false;
}

/* A folder comes after its files, so it gets its mode when it is full. */
static void carry_the_rest(void) {
    const List found = stage_list(stage->folder);
    for (int64_t i = 0; i < found.count; i++) {
        const char *name = word_at(&found, i);
        if (ends_with(name, "/")) {
            const Path path = path_in(stage->stage, name);
            if (access(path.text, F_OK) != 0 && !was_made_for_members(name))
                stage_make_parents(path.text);
            stage_match_mode(name);
        } else if (strcmp(name, BUNDLE_LEDGER) == 0 || bundle_find(&members, name)) {
            stage_match_mode(name);
        } else if (!is_dropped(name)) {
            stage_carry(name);
        }
    }
}

static void sync_file(const char *name) {
    const Status status = file_sync(path_in(stage->stage, name).text);
    if (status.failed)
        fail(name, status.cause);
}

void bundle_close(void) {
    check(pool_status(&names));
    check(list_status(&members));
    list_sort(&members, sizeof(BundleEntry), bundle_compare_entries);
    const BundleEntry *all = members.items;
    const char **paths = tool_array(members.count + 1, sizeof *paths);
    Text *ledger = tool_array(1, sizeof *ledger);
    text_add(ledger, "graben export %s\n", own_kind);
    int64_t written = 0, bytes = 0;
    for (int64_t i = 0; i < members.count; i++) {
        const BundleEntry *entry = &all[i];
        text_add(ledger, "%08x %lld %s\n", entry->checksum, (long long)entry->bytes, entry->name);
        paths[i] = entry->name;
        written += all[i].is_new;
        bytes += entry->bytes;
    }
    paths[members.count] = BUNDLE_LEDGER;
    check_in(stage->shown, portable_paths_distinct(paths, members.count + 1));
    check(list_status(ledger));
    const bool changed = stage_bytes(BUNDLE_LEDGER, ledger->items, ledger->count) || written;
    if (changed) {
        for (int64_t i = 0; i < members.count; i++)
            if (all[i].is_new)
                sync_file(all[i].name);
        sync_file(BUNDLE_LEDGER);
        carry_the_rest();
    }
    stage_close(changed);
    note("%s: %lld files, %.1f MB; %lld written, %lld unchanged", stage->shown,
         (long long)members.count, (double)bytes / 1e6, (long long)written,
         (long long)(members.count - written));
    list_free(&members);
    list_free(&earlier);
    pool_free(&names);
}
