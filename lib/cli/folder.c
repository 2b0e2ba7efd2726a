#include "cli/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/tool.h"

enum { OPEN_FOLDERS = 16, BYTES_PER_BLOCK = 512, READ_BYTES = 1 << 16 };

List list_folder(const char *folder, const char *start, const char *end) {
    List *names = tool_array(1, sizeof *names);
    DIR *listing = opendir(folder);
    if (!listing && (errno == ENOMEM || errno == EMFILE || errno == ENFILE))
        die("cannot list %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (starts_with(name, start) && ends_with(name, end))
            LIST_PUSH(names, const char *, tool_format("%s", name));
    }
    if (listing)
        closedir(listing);
    check(list_status(names));
    return *names;
}

const char *file_stamp(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return NULL;
    return tool_format("%lld bytes, changed at %lld.%09ld", (long long)info.st_size,
                       (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

bool file_holds(const char *path, const void *bytes, int64_t count) {
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    struct stat info;
    bool same = fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && info.st_size == count;
    uint8_t block[READ_BYTES];
    for (int64_t done = 0; same && done < count; done += READ_BYTES) {
        const size_t length = (size_t)min_i64(READ_BYTES, count - done);
        same = read(fd, block, length) == (ssize_t)length &&
               !memcmp(block, (const uint8_t *)bytes + done, length);
    }
    if (fd >= 0)
        close(fd);
    return same;
}

int64_t file_opening(const char *path, char *bytes, size_t count) {
    const int fd = open(path, O_RDONLY);
    const ssize_t got = fd < 0 ? -1 : read(fd, bytes, count);
    if (fd >= 0)
        close(fd);
    return got;
}

static double counted_bytes;

static int count_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)path, (void)place;
    counted_bytes += kind == FTW_F ? (double)info->st_blocks * BYTES_PER_BLOCK : 0;
    return 0;
}

double megabytes_under(const char *path) {
    counted_bytes = 0;
    nftw(path, count_one, OPEN_FOLDERS, FTW_PHYS);
    return counted_bytes / 1e6;
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
