#include "cli/release.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"

#define DISCARDED RELEASES "/.old"
#define NEXT_LINK RELEASES "/.link"

enum { BLOCK_BYTES = 1 << 16, HASH_DIGITS = 64, MAX_MANIFEST_BYTES = 1 << 28 };

static void discard(void) {
    remove_tree(RELEASE_DRAFT);
    remove_tree(DISCARDED);
    unlink(NEXT_LINK);
}

static _Noreturn void fail(const char *path) {
    die("cannot write %s: %s", path, strerror(errno));
}

const char *release_start(void) {
    make_folders(RELEASES);
    const int lock = open(RELEASES "/.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        fail(RELEASES);
    flock(lock, LOCK_EX); /* some network file systems have no locks */
    discard();
    atexit(discard);
    char folder[PATH_MAX];
    const ssize_t length = readlink(RELEASE_LINK, folder, sizeof folder);
    if (length < 0 && errno != ENOENT)
        die(RELEASE_LINK " is in the way: it should be a link to a release; move it elsewhere");
    if (length < 0 || access(RELEASE_LINK "/" RELEASE_MANIFEST, R_OK) != 0)
        return NULL;
    return tool_format("%.*s", (int)length, folder);
}

static const char *in_current(const char *name) {
    return tool_format(RELEASE_LINK "/%s", name);
}

List release_read_manifest(void) {
    const char *path = in_current(RELEASE_MANIFEST);
    List *files = tool_array(1, sizeof *files);
    struct stat manifest, file;
    if (stat(path, &manifest) != 0)
        return *files;
    for (char *rest = tool_format("%s", read_text_file(path, MAX_MANIFEST_BYTES)); *rest;) {
        char *name = next_field(&rest, '\n');
        const char *hash = next_field(&name, ' ');
        if (strlen(hash) != HASH_DIGITS || *name++ != ' ')
            continue;
        const bool is_untouched =
            stat(in_current(name), &file) == 0 && file.st_mtime <= manifest.st_mtime;
        LIST_PUSH(files, Released, (Released){name, is_untouched ? hash : NULL});
    }
    check(list_status(files));
    return *files;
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

/* A copy, since a link would let whatever spoils the build's file spoil the release too. Blocks of
 * zeros become holes. */
void release_copy(const char *path, const char *name) {
    static uint8_t block[BLOCK_BYTES];
    const char *copy = drafted(name);
    FILE *from = open_input(path);
    struct stat info;
    const int to = open(copy, O_WRONLY | O_CREAT | O_EXCL, 0444);
    if (to < 0 || fstat(fileno(from), &info) != 0)
        fail(copy);
    off_t at = 0;
    for (size_t got; (got = fread(block, 1, sizeof block, from)) > 0; at += (off_t)got) {
        const bool is_blank = !block[0] && memcmp(block, block + 1, got - 1) == 0;
        for (ssize_t done = 0, wrote; !is_blank && done < (ssize_t)got; done += wrote)
            if ((wrote = pwrite(to, block + done, got - (size_t)done, at + done)) < 0)
                fail(copy);
    }
    if (ferror(from))
        die("%s: %s", path, strerror(errno));
    fclose(from);
    if (ftruncate(to, at) != 0 || futimens(to, (struct timespec[]){info.st_atim, info.st_mtim}) ||
        fsync(to) != 0 || close(to) != 0)
        fail(copy);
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
    if (run_filter(argv, "", said) != 0 || strcspn(text_string(said), " ") != HASH_DIGITS)
        die("%s failed on %s: %s", argv[0], path, text_string(said));
    return tool_format("%.*s", HASH_DIGITS, text_string(said));
}

static int compare_numbers(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static const char *folder_of(int64_t number) {
    return tool_format(RELEASES "/%04lld", (long long)number);
}

/* Of int64_t, the oldest first. */
static const List *release_numbers(void) {
    const List names = list_folder(RELEASES, "", "");
    List *numbers = tool_array(1, sizeof *numbers);
    for (int64_t i = 0, number; i < names.count; i++)
        if (parse_integer(word_at(&names, i), &number) && number > 0 && number < INT32_MAX &&
            ends_with(folder_of(number), tool_format("/%s", word_at(&names, i))))
            LIST_PUSH(numbers, int64_t, number);
    check(list_status(numbers));
    list_sort(numbers, sizeof(int64_t), compare_numbers);
    return numbers;
}

const char *release_next_folder(void) {
    const List *numbers = release_numbers();
    return folder_of(numbers->count ? ((int64_t *)numbers->items)[numbers->count - 1] + 1 : 1);
}

/* Some file systems cannot sync a folder, and need not. */
static void sync_folder(const char *path) {
    const int fd = open(path, O_RDONLY);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

void release_finish(List *files, int64_t keep) {
    Text *manifest = tool_array(1, sizeof *manifest);
    for (int64_t i = 0; i < files->count; i++) {
        const Released *file = (const Released *)files->items + i;
        text_add(manifest, "%s  %s\n", file->hash ? file->hash : hash_of(drafted(file->name)),
                 file->name);
    }
    output_text(drafted(RELEASE_MANIFEST), manifest);
    sync_folder(RELEASE_DRAFT);
    const char *folder = release_next_folder();
    if (symlink(folder, NEXT_LINK) != 0)
        fail(RELEASE_LINK);
    if (rename(RELEASE_DRAFT, folder) != 0)
        fail(folder);
    sync_folder(RELEASES);
    if (rename(NEXT_LINK, RELEASE_LINK) != 0)
        fail(RELEASE_LINK);
    sync_folder(".");
    /* A release loses its number before its files, so one that has a number is whole. */
    const List *numbers = release_numbers();
    for (int64_t i = 0; i < numbers->count - keep; i++) {
        const char *old = folder_of(((int64_t *)numbers->items)[i]);
        if (rename(old, DISCARDED) != 0)
            warn("cannot remove %s: %s", old, strerror(errno));
        remove_tree(DISCARDED);
    }
}
