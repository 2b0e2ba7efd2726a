#include "make/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/file.h"
#include "cli/folder.h"
#include "cli/receipts/ledger.h"
#include "cli/receipts/migrate.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/dry_run.h"

#define LOCK "state/lock"
#define EARLIER "state/earlier/"

enum { MAX_TEXT_BYTES = 1 << 26, SEAL_BYTES = 9 };

static List files;

const List *state_files(void) {
    return &files;
}

bool state_has_lock(void) {
    struct stat info;
    return lstat(LOCK, &info) == 0 && S_ISREG(info.st_mode) &&
           (ledger_receipt(LOCK) || migration_is_needed());
}

bool state_lock(const char *shown, bool only_reads, bool may_wait) {
    if (!state_has_lock() && only_reads)
        return false;
    if (!state_has_lock()) {
        migration_recognise();
        ledger_start();
        ledger_claim(LOCK);
    }
    const int lock = open(LOCK, only_reads ? O_RDONLY : O_RDWR | O_CREAT | O_NOFOLLOW, 0666);
    const int kind = only_reads ? LOCK_SH : LOCK_EX;
    if (lock < 0)
        die("cannot build in %s: %s", shown, strerror(errno));
    if (flock(lock, kind | LOCK_NB) == 0)
        return false;
    if (errno != EWOULDBLOCK) {
        warn("%s cannot be locked (%s), so start no second build there", shown, strerror(errno));
        return false;
    }
    if (!may_wait)
        die("another build is running in %s", shown);
    note("waiting for another build in %s to end", shown);
    if (flock(lock, kind) != 0)
        die("cannot lock %s: %s", shown, strerror(errno));
    return true;
}

static const char *text_if_any(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size <= MAX_TEXT_BYTES &&
                   access(path, R_OK) == 0
               ? text_string(read_file(path, MAX_TEXT_BYTES))
               : NULL;
}

/* It needs no sync: each run compares these files, so it rewrites one that a power cut spoiled. */
static void write_whole(const char *path, const void *bytes, int64_t count) {
    if (dry_run_is_on())
        make_folders(folder_of_name(path));
    else
        ledger_claim(path);
    check_in(tool_format("cannot write %s", path), file_replace(path, bytes, count, 0));
}

void state_save(const char *name, const void *bytes, int64_t count) {
    const char *path = tool_format("state/%s", name), *earlier = tool_format(EARLIER "%s", name);
    const bool is_flags = ends_with(name, ".args");
    LIST_PUSH(&files, const char *, path);
    if (is_flags)
        LIST_PUSH(&files, const char *, earlier);
    if (file_holds(path, bytes, count))
        return;
    const char *old = is_flags ? text_if_any(path) : NULL;
    if (old)
        write_whole(earlier, old, (int64_t)strlen(old));
    write_whole(path, bytes, count);
}

void state_save_text(const char *name, const char *text) {
    state_save(name, text, (int64_t)strlen(text));
}

void state_save_stamp(const char *name, const char *path) {
    const char *stamp = file_stamp(path);
    if (!stamp)
        die("%s: %s", path, strerror(errno));
    state_save_text(name, tool_format("%s\n", stamp));
}

const char *state_earlier(const char *name) {
    return text_if_any(tool_format(EARLIER "%s", name));
}

/* A memo is a checksum of its answer, the question's length, the question and the answer. */
static const char *seal_of(const char *answer) {
    return tool_format("%08x\n", checksum_of(answer, (int64_t)strlen(answer)));
}

static const char *heading_of(const char *question) {
    return tool_format("%zu\n%s\n", strlen(question), question);
}

void state_remember(const char *name, const char *question, const char *answer) {
    state_save_text(tool_format("%s.memo", name),
                    tool_format("%s%s%s", seal_of(answer), heading_of(question), answer));
}

const char *state_recall(const char *out, const char *name, const char *question) {
    const char *memo = text_if_any(tool_format("%s/state/%s.memo", out, name));
    const char *heading = heading_of(question);
    if (!memo || strlen(memo) < SEAL_BYTES || !starts_with(memo + SEAL_BYTES, heading))
        return NULL;
    const char *answer = memo + SEAL_BYTES + strlen(heading);
    return starts_with(memo, seal_of(answer)) ? answer : NULL;
}
