#include "studio/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output.h"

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
    struct stat info;
    Status status = OK;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return FAIL("%s is not a plain file", path);
    FILE *file = fopen(path, "rbe");
    if (file) {
        status = text_read(&read, file, limit);
        fclose(file);
    } else if (errno != ENOENT) {
        status = FAIL("%s", strerror(errno));
    }
    if (!status.failed)
        text_take(content, &read);
    list_free(&read);
    return status.failed ? FAIL("%s: %s", path, status.cause) : OK;
}

void file_abandon(Staged *staged) {
    if (staged->temporary.text[0])
        unlink(staged->temporary.text);
    staged->temporary.text[0] = 0;
}

static Status give_up(Staged *staged) {
    const Status status = FAIL("cannot write %s: %s", staged->path.text, strerror(errno));
    file_abandon(staged);
    return status;
}

Status file_stage(const char *path, const Text *content, Staged *staged) {
    TRY(list_status(content));
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists || !realpath(path, staged->path.text)) /* a link stays a link */
        staged->path = path_of("%s", path);
    if (!path_is_inside(".", staged->path.text))
        return FAIL("%s is not in the world folder, and the studio writes nowhere else", path);
    staged->temporary =
        path_of("%s" OUTPUT_TEMPORARY_PREFIX "studio-%s", folder_of(staged->path.text).text,
                staged->path.text + strlen(folder_of(staged->path.text).text));
    unlink(staged->temporary.text); /* what a crash left */
    FILE *file = fopen(staged->temporary.text, "wbxe");
    if (!file)
        return give_up(staged);
    if (exists)
        fchmod(fileno(file), old.st_mode & 0777);
    fwrite(text_string(content), 1, (size_t)content->count, file);
    const bool is_whole = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && is_whole ? OK : give_up(staged);
}

Status file_commit(Staged *staged) {
    if (rename(staged->temporary.text, staged->path.text) != 0)
        return give_up(staged);
    staged->temporary.text[0] = 0;
    return OK;
}

Status file_replace(const char *path, const Text *content) {
    Staged staged = {0};
    TRY(file_stage(path, content, &staged));
    return file_commit(&staged);
}
