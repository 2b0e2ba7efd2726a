#include "cli/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "cli/folder.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"

/* A replaced file waits in HELD until a build uses its successor, and then moves to EARLIER. */
#define HELD "state/held"
#define EARLIER "state/earlier"

enum { MAX_TEXT_BYTES = 1 << 26, SEAL_BYTES = 9 };

bool state_lock(const char *out, bool may_wait) {
    static const char *const folders[] = {HELD, EARLIER, "grids"};
    for (int i = 0; i < COUNT_OF(folders); i++)
        make_folders(tool_format("%s/%s", out, folders[i]));
    const int lock = open(tool_format("%s/state/lock", out), O_RDWR | O_CREAT, 0666);
    if (lock < 0)
        die("cannot build in %s: %s", out, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        return false;
    if (errno != EWOULDBLOCK) {
        warn("%s cannot be locked (%s), so start no second build there", out, strerror(errno));
        return false;
    }
    if (!may_wait)
        die("another build is running in %s", out);
    note("waiting for another build in %s to end", out);
    if (flock(lock, LOCK_EX) != 0)
        die("cannot lock %s: %s", out, strerror(errno));
    return true;
}

static bool holds(const char *path, const void *bytes, int64_t count) {
    struct stat info;
    return stat(path, &info) == 0 && info.st_size == count &&
           (!count || memcmp(text_string(read_file(path, count)), bytes, (size_t)count) == 0);
}

/* It needs no sync: each run compares these files, so it mends one that a power cut spoiled. */
static void write_whole(const char *path, const void *bytes, int64_t count) {
    static const char temporary[] = "state/" OUTPUT_TEMPORARY_PREFIX "state";
    FILE *file = fopen(temporary, "wb");
    if (file && (!count || fwrite(bytes, 1, (size_t)count, file) == (size_t)count) &&
        fclose(file) == 0 && rename(temporary, path) == 0)
        return;
    const int cause = errno;
    unlink(temporary);
    die("cannot write %s: %s", path, strerror(cause));
}

void state_save(const char *name, const void *bytes, int64_t count) {
    const char *path = tool_format("state/%s", name), *held = tool_format(HELD "/%s", name);
    if (holds(path, bytes, count) || (holds(held, bytes, count) && rename(held, path) == 0))
        return;
    if (access(held, F_OK) != 0)
        rename(path, held);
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

void state_commit(void) {
    const List names = list_folder(HELD, "", "");
    for (int64_t i = 0; i < names.count; i++) {
        const char *name = word_at(&names, i), *held = tool_format(HELD "/%s", name);
        if (*name != '.' && rename(held, tool_format(EARLIER "/%s", name)) != 0 && unlink(held))
            die("cannot remove %s: %s", held, strerror(errno));
    }
}

static const char *text_if_any(const char *path) {
    return access(path, R_OK) == 0 ? text_string(read_file(path, MAX_TEXT_BYTES)) : NULL;
}

const char *state_earlier(const char *name) {
    const char *held = text_if_any(tool_format(HELD "/%s", name));
    return held ? held : text_if_any(tool_format(EARLIER "/%s", name));
}

/* A memo is a checksum of its answer, the question's length, the question and the answer. */
static const char *seal_of(const char *answer) {
    return tool_format("%08x\n", checksum_of(answer, (int64_t)strlen(answer)));
}

static const char *heading_of(const char *question) {
    return tool_format("%zu\n%s\n", strlen(question), question);
}

void state_remember(const char *name, const char *question, const char *answer) {
    const char *path = tool_format("state/%s.memo", name);
    const char *text = tool_format("%s%s%s", seal_of(answer), heading_of(question), answer);
    if (!holds(path, text, (int64_t)strlen(text)))
        write_whole(path, text, (int64_t)strlen(text));
}

const char *state_recall(const char *out, const char *name, const char *question) {
    const char *memo = text_if_any(tool_format("%s/state/%s.memo", out, name));
    const char *heading = heading_of(question);
    if (!memo || strlen(memo) < SEAL_BYTES || !starts_with(memo + SEAL_BYTES, heading))
        return NULL;
    const char *answer = memo + SEAL_BYTES + strlen(heading);
    return starts_with(memo, seal_of(answer)) ? answer : NULL;
}
