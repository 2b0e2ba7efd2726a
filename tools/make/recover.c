#include "make/recover.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/records.h"
#include "cli/folder.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/read.h"

#define FAILURES "state/failures"
#define SETTLED "state/settled" /* dated when the last build ended */

enum { MAX_FAILURES_BYTES = 1 << 26, CLOCK_SLACK_S = 1, LONG_AGO_S = 1000000000 };

/* Empties or makes a file, and dates it by the file system's clock, which may be a server's. */
static struct timespec touch(const char *name) {
    struct stat info = {0};
    ledger_claim(name);
    const int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
    if (fd < 0 || futimens(fd, NULL) != 0 || fstat(fd, &info) != 0 || close(fd) != 0)
        die("cannot write %s: %s", name, strerror(errno));
    return info.st_mtim;
}

static Status verify(const char *name) {
    const int fd = open(name, O_RDONLY);
    if (fd < 0)
        return OK;
    Grid *grid = tool_array(1, sizeof *grid);
    Status status = grid_read(fd, grid);
    if (!status.failed)
        status = grid_verify_rows(grid, 0, grid->frame.height);
    close(fd);
    grid_free(grid);
    return status;
}

static bool remove_if_damaged(const char *name) {
    const Status status = verify(name);
    if (!status.failed || !ledger_owns(name) || !ledger_remove(name))
        return false;
    warn("%s is removed, to be made again: %s", name, status.cause);
    return true;
}

static bool is_unchecked_grid(const char *name, const struct stat *info) {
    struct stat settled;
    return ends_with(name, ".grid") &&
           (stat(SETTLED, &settled) != 0 || is_later(info->st_ctim, settled.st_mtim));
}

/* A date in the future would hide every edit until the clock caught up with it. */
static bool is_unsound(const Receipt *receipt, const struct stat *info, time_t now) {
    return strcmp(receipt->name, "state/lock") != 0 &&
           (!receipt_is_finished(receipt->text) || info->st_mtime > now + CLOCK_SLACK_S);
}

bool recover_trusts(const Receipt *receipt) {
    struct stat info;
    return lstat(receipt->name, &info) == 0 && S_ISREG(info.st_mode) &&
           !is_unsound(receipt, &info, time(NULL)) &&
           !(is_unchecked_grid(receipt->name, &info) && verify(receipt->name).failed);
}

/* A product stays until its successor is whole. */
static void make_stale(const char *name) {
    const struct timespec long_ago[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = LONG_AGO_S}};
    if (starts_with(name, "state/")) {
        ledger_remove(name);
    } else if (ledger_owns(name)) {
        ledger_restore(name, RECEIPT_BEGUN);
        if (utimensat(AT_FDCWD, name, long_ago, AT_SYMLINK_NOFOLLOW) != 0)
            die("%s is to be made again, and cannot be dated so: %s", name, strerror(errno));
    }
}

static void recover_file(const Receipt *receipt, time_t now) {
    struct stat info;
    const bool is_there = lstat(receipt->name, &info) == 0 && S_ISREG(info.st_mode);
    if (!is_there || !receipt_is_finished(receipt->text))
        file_remove_temporaries(receipt->name);
    if (!is_there)
        ledger_restore(receipt->name, NULL);
    else if (!(is_unchecked_grid(receipt->name, &info) && remove_if_damaged(receipt->name)) &&
             is_unsound(receipt, &info, now))
        make_stale(receipt->name);
}

struct timespec recover(const List *receipts) {
    const struct timespec now = touch(FAILURES);
    ledger_remove_temporaries();
    for (const Receipt *at = receipts->items; at < (Receipt *)receipts->items + receipts->count;
         at++)
        if (!ends_with(at->name, "/") && strcmp(at->name, FAILURES) != 0)
            recover_file(at, now.tv_sec);
    return now;
}

/* Grids can be checked here. For any other file in grids/, the word of its reader is taken. */
static bool remove_if_at_fault(const char *name) {
    if (ends_with(name, ".grid"))
        return remove_if_damaged(name);
    if (!starts_with(name, "grids/") || !ledger_remove(name))
        return false;
    warn("%s is removed, to be made again", name);
    return true;
}

/* A file is removed only once, so a disk that spoils whatever is written ends in an error. */
static bool remove_culprits(List *removed) {
    const int64_t before = removed->count;
    char *lines = tool_format("%s", text_string(read_file(FAILURES, MAX_FAILURES_BYTES)));
    while (*lines) {
        const char *name = next_line(&lines);
        while (starts_with(name, "./"))
            name += strlen("./");
        if (!has_word(removed, name) && ledger_owns(name) && remove_if_at_fault(name))
            LIST_PUSH(removed, const char *, name);
    }
    return removed->count > before;
}

int run_and_recover(const Request *request) {
    List *removed = tool_array(1, sizeof *removed);
    int status;
    do {
        touch(FAILURES);
        setenv(FAILURES_VARIABLE, FAILURES, 1);
        status = dag_run(request);
        unsetenv(FAILURES_VARIABLE);
    } while (status != 0 && remove_culprits(removed));
    touch(SETTLED);
    return status;
}
