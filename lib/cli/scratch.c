#include "cli/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *scratch_folder(void) {
    const char *folder = getenv("GRABEN_SCRATCH");
    return folder && *folder ? folder : NULL;
}

static bool is_grid(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && strcmp(suffix, ".grid") == 0;
}

bool scratch_holds(const char *path) {
    const char *folder = scratch_folder();
    return folder && strncmp(path, folder, strlen(folder)) == 0 && is_grid(path);
}

#ifdef SYNC_FILE_RANGE_WRITE
enum { SETTLE_FROM_CELLS = 1 << 23, STRETCH_BYTES = 8 << 20 };

/* A stretch at a time, and each waited for. A call that waits for room in the disk's queue holds
 * pages that the pass may need, and keeps the process from ending. */
static void settle_folder(int parent, const char *name) {
    const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const int file = is_grid(entry->d_name)
                             ? openat(fd, entry->d_name, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                             : -1;
        struct stat info;
        if (file < 0)
            continue;
        if (fstat(file, &info) == 0)
            for (off_t at = 0; at < info.st_size; at += STRETCH_BYTES)
                sync_file_range(file, at, STRETCH_BYTES,
                                SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
        close(file);
    }
    if (folder)
        closedir(folder);
    else if (fd >= 0)
        close(fd);
}

static void *settle(void *folder) {
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        settle_folder(fd, "land");
        settle_folder(fd, ".");
        close(fd);
    }
    return NULL;
}

void scratch_settle(const Frame *frame) {
    pthread_t thread;
    if (scratch_folder() && frame_cells(frame) >= SETTLE_FROM_CELLS &&
        pthread_create(&thread, NULL, settle, (void *)scratch_folder()) == 0)
        pthread_detach(thread);
}
#else
void scratch_settle(const Frame *frame) {
    (void)frame;
}
#endif
