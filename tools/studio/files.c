#include "studio/files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FileName path_of(const char *format, ...) {
    FileName path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = 0;
    va_end(arguments);
    return path;
}

/* With its slash; "" for a bare name. */
static FileName folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return path_of("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

bool path_is_inside(const char *folder, const char *name) {
    FileName root, real;
    struct stat info;
    const FileName path = *name == '/' ? path_of("%s", name) : path_of("%s/%s", folder, name);
    const bool exists = lstat(path.text, &info) == 0;
    if (!path.text[0] || !realpath(folder, root.text) ||
        !realpath(exists ? path.text : folder_of(path.text).text, real.text))
        return false;
    const size_t length = strlen(root.text);
    return strncmp(real.text, root.text, length) == 0 &&
           (real.text[length] == '/' || (!exists && !real.text[length]));
}

bool file_exists(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

bool text_equal(const Text *a, const Text *b) {
    return a->count == b->count && memcmp(text_string(a), text_string(b), (size_t)a->count) == 0;
}

void text_take(Text *text, Text *from) {
    list_free(text);
    *text = *from;
    *from = (Text){0};
}

Status file_load(const char *path, int64_t limit, Text *content) {
    Text read = {0};
    const bool is_absent = access(path, F_OK) != 0 && errno == ENOENT;
    const Status status = is_absent ? OK : file_read(path, limit, &read);
    if (!status.failed)
        text_take(content, &read);
    list_free(&read);
    return status.failed ? FAIL("%s: %s", path, status.cause) : OK;
}

static Status named(const char *path, Status status) {
    return status.failed ? FAIL("cannot write %s: %s", path, status.cause) : OK;
}

Status file_stage(const char *path, const Text *content, AtomicFile *staged) {
    TRY(list_status(content));
    FileName real;
    if (!realpath(path, real.text))
        real = path_of("%s", path);
    if (!path_is_inside(".", real.text))
        return FAIL("%s is not in the world folder, and the studio writes nowhere else", path);
    file_remove_temporaries(real.text);
    TRY(named(path, atomic_open(staged, real.text, FILE_SYNCS | FILE_INHERITS)));
    fwrite(text_string(content), 1, (size_t)content->count, staged->stream);
    return named(path, atomic_close(staged));
}

Status file_commit(AtomicFile *staged) {
    return named(staged->path, atomic_commit(staged));
}

Status file_save(const char *path, const Text *content) {
    AtomicFile staged = {0};
    TRY(file_stage(path, content, &staged));
    return file_commit(&staged);
}
