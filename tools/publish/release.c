#include "publish/release.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numeric.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "publish/changes.h"

#define NEXT_LINK RELEASES "/.graben-link"
#define LOCK RELEASES "/.graben-lock"
#define RETIRED ".graben-retired" /* the manifest of a release that is being removed */

enum { BLOCK_BYTES = 1 << 16, HASH_DIGITS = 64, MAX_MANIFEST_BYTES = 1 << 28 };

static void discard(void) {
    remove_tree(RELEASE_DRAFT);
    unlink(NEXT_LINK);
}

static _Noreturn void fail(const char *path) {
    die("cannot write %s: %s", path, strerror(errno));
}

static const char *folder_of(int64_t number) {
    return tool_format(RELEASES "/%04lld", (long long)number);
}

static bool is_a(const char *path, mode_t kind) {
    struct stat info;
    return lstat(path, &info) == 0 && (info.st_mode & S_IFMT) == kind;
}

/* The number that a path such as published/0007 has; otherwise 0. */
static int64_t number_of(const char *path) {
    int64_t number;
    return starts_with(path, RELEASES "/") && parse_integer(path + strlen(RELEASES "/"), &number) &&
                   number > 0 && number < INT32_MAX && strcmp(folder_of(number), path) == 0
               ? number
               : 0;
}

/* A release's account of its changes opens with its own name, which a copy's does not. */
static bool is_release(const char *folder) {
    const char *account = tool_format("%s/" CHANGES_TEXT, folder);
    return number_of(folder) && is_a(folder, S_IFDIR) &&
           (is_a(tool_format("%s/" RETIRED, folder), S_IFREG) ||
            (is_a(tool_format("%s/" RELEASE_MANIFEST, folder), S_IFREG) && is_a(account, S_IFREG) &&
             starts_with(text_string(read_file(account, MAX_MANIFEST_BYTES)),
                         tool_format("%s ", folder))));
}

/* Of int64_t, the oldest first. */
static const List *release_numbers(void) {
    const List names = list_folder(RELEASES, "", "");
    List *numbers = tool_array(1, sizeof *numbers);
    for (int64_t i = 0; i < names.count; i++) {
        const char *folder = tool_format(RELEASES "/%s", word_at(&names, i));
        if (is_release(folder))
            LIST_PUSH(numbers, int64_t, number_of(folder));
    }
    check(list_status(numbers));
    list_sort(numbers, sizeof(int64_t), compare_i64);
    return numbers;
}

const char *release_next_folder(void) {
    const List *numbers = release_numbers();
    int64_t number = numbers->count ? ((int64_t *)numbers->items)[numbers->count - 1] + 1 : 1;
    for (struct stat info; lstat(folder_of(number), &info) == 0;)
        number++;
    return folder_of(number);
}

static const char *linked_folder(void) {
    char folder[PATH_MAX];
    const ssize_t length = readlink(RELEASE_LINK, folder, sizeof folder);
    return tool_format("%.*s", (int)max_i64(length, 0), folder);
}

const char *release_obstacle(void) {
    struct stat info;
    if (lstat(RELEASES, &info) == 0 && !S_ISDIR(info.st_mode) && !release_numbers()->count)
        return RELEASES " is in the way: it should be a folder for releases; move it elsewhere";
    const char *linked = linked_folder();
    const bool is_ours =
        number_of(linked) &&
        (lstat(linked, &info) != 0 || access(RELEASE_LINK "/" RELEASE_MANIFEST, F_OK) == 0);
    if (lstat(RELEASE_LINK, &info) == 0 && !is_ours)
        return RELEASE_LINK " is in the way: it should be a link to a release; move it elsewhere";
    return NULL;
}

const char *release_start(void) {
    if (release_obstacle())
        die("%s", release_obstacle());
    make_folders(RELEASES);
    const int lock = open(LOCK, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lock < 0)
        fail(RELEASES);
    flock(lock, LOCK_EX); /* some network file systems have no locks */
    discard();
    atexit(discard);
    return access(RELEASE_LINK "/" RELEASE_MANIFEST, R_OK) == 0 ? linked_folder() : NULL;
}

static const char *in_current(const char *name) {
    return tool_format(RELEASE_LINK "/%s", name);
}

static List read_manifest(const char *folder, const char *manifest_name) {
    const char *path = tool_format("%s/%s", folder, manifest_name);
    List *files = tool_array(1, sizeof *files);
    struct stat manifest, file;
    if (stat(path, &manifest) != 0)
        return *files;
    for (char *rest = tool_format("%s", read_text_file(path, MAX_MANIFEST_BYTES)); *rest;) {
        char *name = next_field(&rest, '\n');
        const char *hash = next_field(&name, ' ');
        if (strlen(hash) != HASH_DIGITS || *name++ != ' ')
            continue;
        const bool is_untouched = lstat(tool_format("%s/%s", folder, name), &file) == 0 &&
                                  S_ISREG(file.st_mode) && file.st_mtime <= manifest.st_mtime;
        LIST_PUSH(files, Released, (Released){name, is_untouched ? hash : NULL, hash});
    }
    check(list_status(files));
    return *files;
}

List release_read_manifest(void) {
    return read_manifest(RELEASE_LINK, RELEASE_MANIFEST);
}

bool release_holds(const char *name) {
    const char *ours = file_stamp(name), *theirs = file_stamp(in_current(name));
    if (!ours || !theirs || strcmp(ours, theirs) == 0) /* a copy keeps its source's date */
        return ours && theirs;
    FILE *files[] = {open_input(name), open_input(in_current(name))};
    static uint8_t blocks[2][BLOCK_BYTES];
    size_t got;
    bool same;
    do {
        got = fread(blocks[0], 1, BLOCK_BYTES, files[0]);
        same = fread(blocks[1], 1, BLOCK_BYTES, files[1]) == got &&
               memcmp(blocks[0], blocks[1], got) == 0;
    } while (same && got);
    same = same && !ferror(files[0]) && !ferror(files[1]);
    fclose(files[0]);
    fclose(files[1]);
    return same;
}

static const char *drafted(const char *name) {
    const char *path = tool_format(RELEASE_DRAFT "/%s", name);
    make_folders(tool_format("%.*s", (int)(strrchr(path, '/') - path), path));
    return path;
}

/* A copy, since a link would let whatever spoils the build's file spoil the release too. */
void release_copy(const char *path, const char *name) {
    const Status status = file_copy(path, drafted(name), 0333);
    if (status.failed)
        die("cannot copy %s into " RELEASES ": %s", path, status.cause);
}

void release_share(const char *name) {
    if (link(in_current(name), drafted(name)) != 0)
        release_copy(in_current(name), name);
}

static const char *hash_of(const char *path) {
#ifdef __APPLE__
    const char *const argv[] = {"shasum", "-a", "256", path, NULL};
#else
    const char *const argv[] = {"sha256sum", path, NULL};
#endif
    Text *said = tool_array(1, sizeof *said);
    if (run_filter(argv, said) != 0 || strcspn(text_string(said), " ") != HASH_DIGITS)
        die("%s failed on %s: %s", argv[0], path, text_string(said));
    return tool_format("%.*s", HASH_DIGITS, text_string(said));
}

static bool passes_a_link(const char *folder, const char *name) {
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
        if (!is_a(tool_format("%s/%.*s", folder, (int)(slash - name), name), S_IFDIR))
            return true;
    return false;
}

/* A file that is read-only and no later than the manifest is as it was released. Any other, as
 * after a copy of the folder, is asked for its hash. */
static bool is_as_released(const char *path, const Released *file) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           ((file->hash && !(info.st_mode & 0222)) || strcmp(hash_of(path), file->listed) == 0);
}

/* It loses its manifest before its files, so a folder that has one is whole. */
static void retire(const char *folder) {
    const char *retired = tool_format("%s/" RETIRED, folder);
    if (!is_a(retired, S_IFREG) &&
        rename(tool_format("%s/" RELEASE_MANIFEST, folder), retired) != 0) {
        warn("cannot remove %s: %s", folder, strerror(errno));
        return;
    }
    const List files = read_manifest(folder, RETIRED);
    for (const Released *file = files.items; file < (Released *)files.items + files.count; file++) {
        char *path = tool_format("%s/%s", folder, file->name);
        if (strchr("./", *file->name) || strstr(file->name, "/.") ||
            passes_a_link(folder, file->name))
            continue;
        if (is_as_released(path, file))
            unlink(path);
        for (char *slash; (slash = strrchr(path, '/')) > path + strlen(folder); rmdir(path))
            *slash = 0;
    }
    unlink(retired);
    if (rmdir(folder) != 0)
        note("%s is no longer a release, and stays for the other files in it", folder);
}

void release_finish(List *files, int64_t keep) {
    Text *manifest = tool_array(1, sizeof *manifest);
    for (int64_t i = 0; i < files->count; i++) {
        const Released *file = (const Released *)files->items + i;
        text_add(manifest, "%s  %s\n", file->hash ? file->hash : hash_of(drafted(file->name)),
                 file->name);
    }
    output_text(drafted(RELEASE_MANIFEST), manifest);
    file_sync(RELEASE_DRAFT); /* some file systems cannot sync a folder, and need not */
    const char *folder = release_next_folder();
    if (symlink(folder, NEXT_LINK) != 0)
        fail(RELEASE_LINK);
    if (rename(RELEASE_DRAFT, folder) != 0)
        fail(folder);
    file_sync(RELEASES);
    if (rename(NEXT_LINK, RELEASE_LINK) != 0)
        fail(RELEASE_LINK);
    file_sync(".");
    const List *numbers = release_numbers();
    for (int64_t i = 0; i < numbers->count - keep; i++)
        retire(folder_of(((int64_t *)numbers->items)[i]));
}
