#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/tool.h"

static FILE *file;
static const char *shown_name;
static AtomicFile staged;                /* unless the output is a stream or a device */
static volatile off_t stdout_start = -1; /* where our bytes begin, if stdout is a regular file */

static void discard(void) {
    if (staged.temporary[0])
        unlink(staged.temporary);
    if (stdout_start >= 0 && ftruncate(STDOUT_FILENO, stdout_start) == 0)
        close(STDOUT_FILENO); /* or exit would flush the buffer after the cut */
}

static void on_signal(int number) {
    /* In tmpfs, reading a hole of a mapped file takes space. */
    static const char shrank[] =
        "graben: an input file shrank while it was being read, or its disk is full or failing\n";
    discard();
    if (number == SIGBUS && write(STDERR_FILENO, shrank, sizeof shrank - 1) > 0)
        _exit(EXIT_TROUBLE);
    signal(number, SIG_DFL);
    raise(number);
}

void output_guard(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGBUS};
    atexit(discard);
    for (int i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], on_signal) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
}

static bool is_stdout(const char *path) {
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

void output_refuse_terminal(const char *path) {
    if (is_stdout(path) && isatty(STDOUT_FILENO))
        die("will not write binary data to a terminal; redirect it, pipe it or use --out FILE");
}

void output_refuse_input(const char *path, const char *input) {
    struct stat ours, theirs;
    const int found = strcmp(input, "-") ? stat(input, &theirs) : fstat(STDIN_FILENO, &theirs);
    if (!is_stdout(path) && found == 0 && stat(path, &ours) == 0 && S_ISREG(ours.st_mode) &&
        ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino)
        die("%s: the output would replace an input; give it another name", path);
}

static FILE *open_stdout(void) {
    struct stat info;
    if (fstat(STDOUT_FILENO, &info) == 0 && S_ISREG(info.st_mode)) {
        const bool appends = fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND;
        if (appends || lseek(STDOUT_FILENO, 0, SEEK_CUR) == info.st_size)
            stdout_start = info.st_size;
    }
#ifdef F_SETPIPE_SZ
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20); /* fewer switches between passes */
#endif
    return stdout;
}

/* Grids in the folder that GRABEN_SCRATCH names are not synced. Their checksums show any damage
 * from a power cut, and they can be made again. */
static bool is_scratch(const char *path) {
    const char *scratch = getenv("GRABEN_SCRATCH");
    return scratch && *scratch && starts_with(path, scratch) && ends_with(path, ".grid");
}

FILE *output_open(const char *path) {
    struct stat old;
    Status status = OK;
    shown_name = is_stdout(path) ? "stdout" : path;
    if (is_stdout(path)) {
        file = open_stdout();
    } else if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
        status = (file = fopen(path, "wb")) ? OK : FAIL("%s", strerror(errno));
    } else {
        status = atomic_open(&staged, path, FILE_INHERITS | (is_scratch(path) ? 0 : FILE_SYNCS));
        file = staged.stream;
    }
    if (status.failed)
        die("cannot write %s: %s", shown_name, status.cause);
    return file;
}

bool output_will_sync(void) {
    return staged.stream && staged.traits & FILE_SYNCS;
}

/* A rename onto an old file makes ext4 send the new one to the disk at once, and the next sync of
 * any file waits for that. Trading names does not, so scratch that is soon replaced never goes. */
static Status commit_unsynced(void) {
    TRY(atomic_close(&staged));
#ifdef RENAME_EXCHANGE
    struct stat old;
    if (lstat(staged.path, &old) == 0 && S_ISREG(old.st_mode) &&
        renameat2(AT_FDCWD, staged.temporary, AT_FDCWD, staged.path, RENAME_EXCHANGE) == 0) {
        atomic_abandon(&staged); /* which is now the old file */
        return OK;
    }
#endif
    return atomic_commit(&staged);
}

void output_close(Status written) {
    if (!written.failed && staged.stream)
        written = output_will_sync() ? atomic_commit(&staged) : commit_unsynced();
    else if (!written.failed &&
             (fflush(file) != 0 || ferror(file) || (file != stdout && fclose(file) != 0)))
        written = FAIL("%s", strerror(errno));
    if (written.failed)
        die("cannot write %s: %s", shown_name, written.cause);
    stdout_start = -1;
}

void output_text(const char *path, const Text *text) {
    check(list_status(text));
    fwrite(text_string(text), 1, (size_t)text->count, output_open(path));
    output_close(OK);
}
