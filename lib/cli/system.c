#include "cli/system.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/tool.h"

static const char *program;

/* Under OMP_PROC_BIND and its like, the runtime ties the first thread to the first core. Every
 * program run from here would inherit that one core, and jobs side by side would share it. */
static void free_first_thread(void) {
#ifdef CPU_SET
    if (omp_get_proc_bind() == omp_proc_bind_false)
        return;
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int cores[CPU_SETSIZE];
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            return;
        omp_get_place_proc_ids(place, cores);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)cores[i], &all);
    }
    sched_setaffinity(0, sizeof all, &all);
#endif
}

void system_start(const char *argv0) {
    program = argv0;
    free_first_thread();
}

static bool find_program(char path[PATH_MAX]) {
    if (realpath("/proc/self/exe", path))
        return true;
    if (strchr(program, '/'))
        return realpath(program, path);
    const char *folders = getenv("PATH");
    for (char *rest = tool_format("%s", folders ? folders : ""); *rest;)
        if (realpath(tool_format("%s/%s", next_field(&rest, ':'), program), path))
            return true;
    return false;
}

const char *program_folder(void) {
    char path[PATH_MAX];
    if (!find_program(path))
        die("cannot find the folder that %s was run from", program);
    return tool_format("%.*s", (int)(strrchr(path, '/') - path), path);
}

const char *shared_file(const char *name) {
    const char *path = tool_format("%s/../share/graben/%s", program_folder(), name);
    if (access(path, R_OK) != 0)
        die("%s: %s; the programs need share/graben beside their folder", path, strerror(errno));
    return path;
}

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

FILE *open_input(const char *path) {
    if (strcmp(path, "-") == 0) {
        if (isatty(STDIN_FILENO))
            die("stdin is a terminal; pipe the input in or name a file (--help says more)");
        return stdin;
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        die("%s: %s", path, strerror(errno));
    return file;
}

const Text *read_file(const char *path, int64_t limit) {
    Text *text = tool_array(1, sizeof *text);
    FILE *file = open_input(path);
    check_in(input_name(path), text_read(text, file, limit));
    if (file != stdin)
        fclose(file);
    return text;
}

/* Windows editors and PowerShell's > save text this way. */
static const char *from_utf16(const Text *text) {
    size_t left = (size_t)text->count, room = 2 * left;
    char *from = text->items, *result = tool_array((int64_t)room + 1, 1), *to = result;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    const bool converted = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return converted && result + strlen(result) == to ? result : NULL;
}

const char *as_utf8(const Text *file) {
    const char *string = text_string(file);
    if (strncmp(string, "\xff\xfe", 2) == 0 || strncmp(string, "\xfe\xff", 2) == 0)
        return from_utf16(file);
    return (int64_t)strlen(string) == file->count ? skip_bom(string) : NULL;
}

const char *read_text_file(const char *path, int64_t limit) {
    const char *text = as_utf8(read_file(path, limit));
    if (!text)
        die("%s: not a text file; save it as UTF-8", input_name(path));
    return text;
}

void make_folders(const char *path) {
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/')
            continue;
        const char *folder = tool_format("%.*s", (int)end, path);
        struct stat info;
        if (mkdir(folder, 0777) == 0)
            continue;
        const int cause = errno == EEXIST ? ENOTDIR : errno;
        if (stat(folder, &info) != 0 || !S_ISDIR(info.st_mode))
            die("cannot make the folder %s: %s", folder, strerror(cause));
    }
}

int run_filter(const char *const *argv, Text *output) {
    int status = 0;
    check(process_filter(argv, "", output, output, &status));
    return status;
}
