#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/tool.h"

enum { MOST_NAME_BYTES = 200 };

static FILE *file;
static const char *shown_name, *final_path;
static const char *volatile temporary_path;
static volatile off_t stdout_start = -1; /* where our bytes begin, if stdout is a regular file */

static void discard(void) {
    if (temporary_path)
        unlink(temporary_path);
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

static const char *base_of(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *start_of_halves(const char *path) {
    return tool_format(OUTPUT_TEMPORARY_PREFIX "%.*s-", MOST_NAME_BYTES, base_of(path));
}

static char *template_beside(const char *path) {
    return tool_format("%.*s%sXXXXXX", (int)(base_of(path) - path), path, start_of_halves(path));
}

static mode_t usual_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

void output_remove_halves(const char *path) {
    const char *folder = tool_format("%.*s.", (int)(base_of(path) - path), path);
    const List halves = list_folder(folder, start_of_halves(path), "");
    for (int64_t i = 0; i < halves.count; i++)
        unlink(tool_format("%s/%s", folder, word_at(&halves, i)));
}

Status replace_file(const char *path, const void *bytes, int64_t count) {
    char *half = template_beside(path);
    const int fd = mkstemp(half);
    if (fd < 0)
        return FAIL("%s", strerror(errno));
    fchmod(fd, usual_mode());
    int64_t done = 0;
    for (ssize_t wrote; done < count; done += wrote)
        if ((wrote = write(fd, (const char *)bytes + done, (size_t)(count - done))) < 0)
            break;
    const int cause = errno;
    if (close(fd) == 0 && done == count && rename(half, path) == 0)
        return OK;
    const Status status = FAIL("%s", strerror(done < count ? cause : errno));
    unlink(half);
    return status;
}

static FILE *open_temporary(const char *path, const struct stat *old) {
    char resolved[PATH_MAX]; /* a link stays a link */
    final_path = old && realpath(path, resolved) ? tool_format("%s", resolved) : path;
    char *name = template_beside(final_path);
    const int fd = mkstemp(name);
    if (fd < 0)
        return NULL;
    temporary_path = name;
    fchmod(fd, old ? old->st_mode & 0777 : usual_mode());
    return fdopen(fd, "wb");
}

FILE *output_open(const char *path) {
    struct stat old;
    shown_name = is_stdout(path) ? "stdout" : path;
    if (is_stdout(path))
        file = open_stdout();
    else if (stat(path, &old) != 0)
        file = open_temporary(path, NULL);
    else
        file = S_ISREG(old.st_mode) ? open_temporary(path, &old) : fopen(path, "wb");
    if (!file)
        die("cannot write %s: %s", shown_name, strerror(errno));
    return file;
}

/* Grids in the folder that GRABEN_SCRATCH names are not synced. Their checksums show any damage
 * from a power cut, and they can be made again. */
static bool needs_sync(void) {
    const char *scratch = getenv("GRABEN_SCRATCH");
    return temporary_path && !(scratch && *scratch && starts_with(shown_name, scratch) &&
                               ends_with(shown_name, ".grid"));
}

bool output_will_sync(void) {
    return needs_sync();
}

void output_close(Status written) {
    if (!written.failed &&
        (fflush(file) != 0 || ferror(file) || (needs_sync() && fsync(fileno(file)) != 0) ||
         (file != stdout && fclose(file) != 0) ||
         (temporary_path && rename(temporary_path, final_path) != 0)))
        written = FAIL("%s", strerror(errno));
    if (written.failed)
        die("cannot write %s: %s", shown_name, written.cause);
    temporary_path = NULL;
    stdout_start = -1;
}

void output_text(const char *path, const Text *text) {
    check(list_status(text));
    fwrite(text_string(text), 1, (size_t)text->count, output_open(path));
    output_close(OK);
}
