#include "cli/mend.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/bundle.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/release.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/wire.h"

#define FAILURES "state/failures"
#define SETTLED "state/settled" /* dated when the last build ended */

enum { MAX_FAILURES_BYTES = 1 << 26, CLOCK_SLACK_S = 1, LONG_AGO_S = 1000000000 };

static bool exists(const char *folder, const char *name) {
    return access(tool_format("%s/%s", folder, name), F_OK) == 0;
}

/* Empties or makes a file, and dates it by the file system's clock, which may be a server's. */
static struct timespec touch(const char *path) {
    struct stat info = {0};
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (fd < 0 || futimens(fd, NULL) != 0 || fstat(fd, &info) != 0 || close(fd) != 0)
        die("cannot write %s: %s", path, strerror(errno));
    return info.st_mtim;
}

static bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool remove_if_damaged(const char *path) {
    const int fd = open(path, O_RDONLY);
    if (fd < 0)
        return false;
    Grid *grid = tool_array(1, sizeof *grid);
    Status status = grid_read(fd, grid);
    if (!status.failed)
        status = grid_verify_rows(grid, 0, grid->frame.height);
    close(fd);
    grid_free(grid);
    if (!status.failed || unlink(path) != 0)
        return false;
    warn("%s is removed, to be made again: %s", path, status.cause);
    return true;
}

/* An export, a release and another build each look after themselves. */
static bool is_looked_after(const char *folder) {
    return strcmp(folder, RELEASES) == 0 || exists(folder, BUNDLE_LEDGER) ||
           exists(folder, "state/lock");
}

/* Outside state/, a file may be one that a user put among the products, so it is kept. */
static void make_stale(const char *path) {
    const struct timespec long_ago[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = LONG_AGO_S}};
    if (starts_with(path, "state/"))
        unlink(path);
    else if (utimensat(AT_FDCWD, path, long_ago, 0) != 0)
        die("%s is dated in the future, and cannot be dated again: %s", path, strerror(errno));
}

/* A file in a folder of products is ours if it starts as our grids do, or as a power cut leaves
 * one. */
static bool may_be_ours(const char *path) {
    static const char magic[] = "graben grid 1\n";
    char start[sizeof magic] = {0};
    if (!strchr(path, '/'))
        return true;
    const int fd = open(path, O_RDONLY);
    const ssize_t got = fd < 0 ? -1 : read(fd, start, sizeof magic - 1);
    if (fd >= 0)
        close(fd);
    return got >= 0 && strncmp(start, magic, strlen(start)) == 0;
}

static void mend_path(const char *path, struct timespec settled, time_t now) {
    struct stat info;
    if (lstat(path, &info) != 0 || strcmp(path, "state/lock") == 0)
        return;
    if (S_ISDIR(info.st_mode) && !is_looked_after(path)) {
        const List names = list_folder(path, "", "");
        for (int64_t i = 0; i < names.count; i++) {
            const char *name = word_at(&names, i);
            if (starts_with(name, OUTPUT_TEMPORARY_PREFIX))
                unlink(tool_format("%s/%s", path, name));
            else if (*name != '.')
                mend_path(tool_format("%s/%s", path, name), settled, now);
        }
    } else if (S_ISREG(info.st_mode) && info.st_mtime > now + CLOCK_SLACK_S) {
        make_stale(path); /* it would hide every edit until the clock caught up with it */
    } else if (S_ISREG(info.st_mode) && ends_with(path, ".grid") && !starts_with(path, "state/") &&
               is_later(info.st_ctim, settled) && may_be_ours(path)) {
        remove_if_damaged(path);
    }
}

void mend(const char *product) {
    struct stat info;
    const time_t now = touch(FAILURES).tv_sec;
    mend_path(product, stat(SETTLED, &info) == 0 ? info.st_mtim : (struct timespec){0}, now);
}

void mend_top(void) {
    const List names = list_folder(".", OUTPUT_TEMPORARY_PREFIX, "");
    for (int64_t i = 0; i < names.count; i++)
        unlink(word_at(&names, i));
}

/* Grids can be checked here. For any other file in grids/, the word of its reader is taken. */
static bool remove_if_at_fault(const char *path, const char *failure) {
    if (ends_with(path, ".grid"))
        return remove_if_damaged(path);
    if (!starts_with(path, "grids/") || !starts_with(failure, tool_format("%s: ", path)) ||
        unlink(path) != 0)
        return false;
    warn("%s is removed, to be made again", path);
    return true;
}

/* A file is removed only once, so a disk that spoils whatever is written ends in an error. */
static bool remove_culprits(const Products *products, List *removed) {
    const int64_t before = removed->count;
    char *lines = tool_format("%s", text_string(read_file(FAILURES, MAX_FAILURES_BYTES)));
    while (*lines) {
        const char *failure = next_field(&lines, '\n');
        for (char *words = tool_format("%s", failure); *words;) {
            const char *path = next_field(&words, words[strcspn(words, " ,:;")]);
            while (starts_with(path, "./"))
                path += strlen("./");
            const char *top = tool_format("%.*s", (int)strcspn(path, "/"), path);
            if (has_word(&products->tops, top) && !is_looked_after(top) && !strstr(path, "..") &&
                !has_word(removed, path) && remove_if_at_fault(path, failure))
                LIST_PUSH(removed, const char *, path);
        }
    }
    check(list_status(removed));
    return removed->count > before;
}

int mend_and_run(const Products *products, const Request *request) {
    List *removed = tool_array(1, sizeof *removed);
    int status;
    do {
        touch(FAILURES);
        setenv(REPORT_FAILURES, FAILURES, 1);
        status = dag_run(request, mend_top); /* world.grid may be begun, and never finished */
        unsetenv(REPORT_FAILURES);
    } while (status != 0 && remove_culprits(products, removed));
    touch(SETTLED);
    return status;
}
