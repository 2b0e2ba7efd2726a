#include "cli/bundle.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/numeric.h"
#include "cli/stage.h"
#include "cli/tool.h"
#include "formats/portable.h"

enum { BLOCK_BYTES = 1 << 16 };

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

void bundle_open(const char *folder, const char *kind) {
    if (!folder)
        die("--out is needed: the folder to write");
    stage = stage_open(folder);
    own_kind = kind;
    struct stat info;
    if (stat(stage->folder, &info) == 0 && !S_ISDIR(info.st_mode))
        die("%s is a file, where the export's folder should go", folder);
    const char *was = bundle_read_ledger(folder, &earlier);
    if (was && strcmp(was, kind) != 0)
        die("%s holds an export of graben %s; name another folder, or remove it", folder, was);
    if (!was && stage_list_files(folder).count)
        die("%s has files but no " BUNDLE_LEDGER ", so it is not an earlier export; name a new "
            "folder, or remove it",
            folder);
}

static void enter(BundleEntry entry) {
#pragma omp critical(bundle_members)
    {
        entry.name = pool_text(&names, entry.name, strlen(entry.name));
        LIST_PUSH(&members, BundleEntry, entry);
    }
}

static bool folder_holds(const char *name, const uint8_t *bytes, int64_t count) {
    const int fd = open(path_in(stage->folder, name).text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    struct stat info;
    bool same = fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && info.st_size == count;
    uint8_t block[BLOCK_BYTES];
    for (int64_t done = 0; same && done < count; done += BLOCK_BYTES) {
        const size_t length = (size_t)min_i64(BLOCK_BYTES, count - done);
        same = read(fd, block, length) == (ssize_t)length && !memcmp(block, bytes + done, length);
    }
    if (fd >= 0)
        close(fd);
    return same;
}

static Path staged_path(const char *name) {
    const Status portable = portable_path_check(name);
    if (portable.failed)
        fail(name, portable.cause);
    const Path path = path_in(stage->stage, name);
    stage_make_parents(path.text);
    return path;
}

/* Returns whether the file had to be written. */
static bool stage_bytes(const char *name, const uint8_t *bytes, int64_t count) {
    const Path path = staged_path(name);
    if (folder_holds(name, bytes, count)) {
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

static void carry_foreign_files(void) {
    const List files = stage_list_files(stage->folder);
    for (int64_t i = 0; i < files.count; i++) {
        const char *name = word_at(&files, i);
        if (strcmp(name, BUNDLE_LEDGER) != 0 && !bundle_lists(&earlier, name) &&
            !bundle_lists(&members, name))
            stage_carry(name);
    }
}

static void sync_file(const char *name) {
    const int fd = open(path_in(stage->stage, name).text, O_RDONLY);
    if (fd < 0 || fsync(fd) != 0 || close(fd) != 0)
        fail(name, strerror(errno));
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
        carry_foreign_files();
        for (int64_t i = 0; i < members.count; i++)
            if (all[i].is_new)
                sync_file(all[i].name);
        sync_file(BUNDLE_LEDGER);
    }
    stage_close(changed);
    note("%s: %lld files, %.1f MB; %lld written, %lld unchanged", stage->shown,
         (long long)members.count, (double)bytes / 1e6, (long long)written,
         (long long)(members.count - written));
    list_free(&members);
    list_free(&earlier);
    pool_free(&names);
}
