#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"

enum { MOST_NAME_BYTES = 200, MOST_TRIES = 100, BLOCK_BYTES = 1 << 16 };

static int folder_length(const char *path) {
    return strrchr(path, '/') ? (int)(strrchr(path, '/') + 1 - path) : 0;
}

/* A temporary name, but for its last six letters. Returns false if that is too long. */
static bool start_name(const char *path, char name[PATH_MAX]) {
    const int folder = folder_length(path);
    return snprintf(name, PATH_MAX, "%.*s" TEMPORARY_PREFIX "%.*s-", folder, path, MOST_NAME_BYTES,
                    path + folder) < PATH_MAX - 8;
}

void atomic_abandon(AtomicFile *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary[0])
        unlink(file->temporary);
    file->stream = NULL;
    file->temporary[0] = 0;
}

static Status give_up(AtomicFile *file) {
    const Status status = FAIL("%s", strerror(errno));
    atomic_abandon(file);
    return status;
}

/* mkstemp would ignore the umask. */
Status atomic_open(AtomicFile *file, const char *path, int traits) {
    struct stat old;
    const bool inherits = traits & FILE_INHERITS && stat(path, &old) == 0;
    char name[PATH_MAX];
    file->traits = traits;
    if (!inherits || !realpath(path, file->path))
        snprintf(file->path, sizeof file->path, "%s", path);
    if (!start_name(file->path, name))
        return FAIL("%s", strerror(ENAMETOOLONG));
    const size_t start = strlen(name);
    int fd = -1;
    for (int tries = 0; fd < 0 && tries < MOST_TRIES && (!tries || errno == EEXIST); tries++) {
        snprintf(name + start, 8, "%06x", hash_at((uint32_t)time(NULL), getpid(), tries) >> 8);
        fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, inherits ? 0600 : 0666);
    }
    if (fd < 0)
        return give_up(file);
    memcpy(file->temporary, name, strlen(name) + 1);
    if (inherits)
        fchmod(fd, old.st_mode & 0777);
    if ((file->stream = fdopen(fd, "wb")))
        return OK;
    close(fd);
    return give_up(file);
}

Status atomic_close(AtomicFile *file) {
    FILE *stream = file->stream;
    if (stream && (fflush(stream) != 0 || ferror(stream) ||
                   (file->traits & FILE_SYNCS && fsync(fileno(stream)) != 0)))
        return give_up(file);
    file->stream = NULL;
    return stream && fclose(stream) != 0 ? give_up(file) : OK;
}

Status atomic_commit(AtomicFile *file) {
    TRY(atomic_close(file));
    if (rename(file->temporary, file->path) != 0)
        return give_up(file);
    file->temporary[0] = 0;
    return OK;
}

Status file_replace(const char *path, const void *bytes, int64_t count, int traits) {
    AtomicFile file = {0};
    TRY(atomic_open(&file, path, traits));
    if (count)
        fwrite(bytes, 1, (size_t)count, file.stream);
    return atomic_commit(&file);
}

Status file_read(const char *path, int64_t limit, Text *text) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return FAIL("not a plain file");
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return FAIL("%s", strerror(errno));
    const Status status = text_read(text, stream, limit);
    fclose(stream);
    return status;
}

void file_remove_temporaries(const char *path) {
    char start[PATH_MAX], folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    DIR *entries = start_name(path + folder_length(path), start) ? opendir(folder) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (starts_with(entry->d_name, start) && strlen(entry->d_name) == strlen(start) + 6)
            unlinkat(dirfd(entries), entry->d_name, 0);
    if (entries)
        closedir(entries);
}

static bool copy_bytes(int source, int target, const struct stat *info) {
    uint8_t block[BLOCK_BYTES];
    off_t at = 0;
    ssize_t got;
    for (; (got = read(source, block, sizeof block)) > 0; at += got) {
        const bool is_blank = !block[0] && memcmp(block, block + 1, (size_t)got - 1) == 0;
        for (ssize_t done = 0, wrote; !is_blank && done < got; done += wrote)
            if ((wrote = pwrite(target, block + done, (size_t)(got - done), at + done)) < 0)
                return false;
    }
    if (got < 0 || ftruncate(target, at) != 0)
        return false;
    futimens(target, (struct timespec[]){info->st_atim, info->st_mtim});
    return fsync(target) == 0;
}

Status file_copy(const char *from, const char *to, unsigned withheld) {
    struct stat info;
    const int source = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const int target =
        source >= 0 && fstat(source, &info) == 0
            ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, info.st_mode & ~withheld)
            : -1;
    const Status status =
        target >= 0 && copy_bytes(source, target, &info) ? OK : FAIL("%s", strerror(errno));
    if (source >= 0)
        close(source);
    return target >= 0 && close(target) != 0 ? FAIL("%s", strerror(errno)) : status;
}

Status file_sync(const char *path) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const Status status = fd >= 0 && fsync(fd) == 0 ? OK : FAIL("%s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return status;
}

FILE *file_spool(const Text *bytes) {
    FILE *file = tmpfile();
    if (!file ||
        (fwrite(bytes->items, (size_t)bytes->count, 1, file) == 1 && fseek(file, 0, SEEK_SET) == 0))
        return file;
    const int cause = errno;
    fclose(file);
    errno = cause;
    return NULL;
}
