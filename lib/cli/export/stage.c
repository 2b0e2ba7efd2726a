#include "cli/export/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/system.h"
#include "cli/tool.h"

enum { OPEN_FOLDERS = 16 };

static Stage paths;
static int lock = -1;

static _Noreturn void fail(void) {
    die("cannot write %s: %s", paths.shown, strerror(errno));
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind;
    if (place->level > 0)
        remove(path);
    return 0;
}

static int open_up(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)place;
    if (kind == FTW_D && (info->st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    return 0;
}

static void empty_folder(const char *path) {
    nftw(path, open_up, OPEN_FOLDERS, FTW_PHYS);
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static const char *workroom; /* holds the stage, and is what the lock is on */

static void discard(void) {
    if (lock < 0)
        return;
    if (access(paths.folder, F_OK) != 0)
        rename(paths.aside, paths.folder);
    /* After a failure, other threads may still be adding a file each. */
    for (int tries = 0; tries < 4 && rmdir(workroom) != 0; tries++)
        empty_folder(workroom);
    close(lock);
    lock = -1;
}

/* Follows a link, so that it stays one. The folder itself need not exist. */
static const char *absolute(const char *folder) {
    char resolved[PATH_MAX], *path = tool_format("%s", folder);
    if (realpath(path, resolved))
        return tool_format("%s", resolved);
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = 0;
    const char *slash = strrchr(path, '/');
    const char *parent = slash ? tool_format("%.*s", (int)(slash + 1 - path), path) : ".";
    make_folders(parent);
    if (!*path || !realpath(parent, resolved))
        fail();
    return tool_format("%s/%s", resolved, slash ? slash + 1 : path);
}

/* The one who held the lock removes its folder, so a waiter must look again. */
static void take_lock(void) {
    for (;;) {
        if (mkdir(workroom, 0777) != 0 && errno != EEXIST)
            fail();
        const int fd = open(workroom, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0 && errno != ENOENT)
            fail();
        if (fd < 0)
            continue;
        struct stat held, named;
        flock(fd, LOCK_EX); /* some network file systems have no locks */
        if (fstat(fd, &held) == 0 && stat(workroom, &named) == 0 && held.st_ino == named.st_ino) {
            lock = fd;
            return;
        }
        close(fd);
    }
}

const Stage *stage_open(const char *folder) {
    paths.shown = folder;
    paths.folder = absolute(folder);
    const size_t length = strlen(paths.folder);
    char here[PATH_MAX];
    if (length == 1 || (getcwd(here, sizeof here) && strncmp(here, paths.folder, length) == 0 &&
                        (!here[length] || here[length] == '/')))
        die("%s: an export replaces its folder whole, so run this from outside it", folder);
    const char *name = strrchr(paths.folder, '/') + 1;
    workroom = tool_format("%.*s.graben-export-%s", (int)(name - paths.folder), paths.folder, name);
    paths.stage = tool_format("%s/new", workroom);
    paths.aside = tool_format("%s/old", workroom);
    take_lock();
    atexit(discard);
    if (access(paths.folder, F_OK) != 0)
        rename(paths.aside, paths.folder);
    empty_folder(workroom);
    if (mkdir(paths.stage, 0777) != 0)
        fail();
    return &paths;
}

void stage_make_parents(const char *path) {
    char parent[PATH_MAX];
    for (const char *slash = path + strlen(paths.stage); (slash = strchr(slash + 1, '/'));) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0777); /* a failure shows when the file is made */
    }
}

void stage_carry(const char *name) {
    char from[PATH_MAX], to[PATH_MAX];
    snprintf(from, sizeof from, "%s/%s", paths.folder, name);
    snprintf(to, sizeof to, "%s/%s", paths.stage, name);
    stage_make_parents(to);
    char target[PATH_MAX] = {0};
    const bool is_link = readlink(from, target, sizeof target - 1) >= 0;
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, 0) != 0 &&
        !(is_link ? symlink(target, to) == 0 : !file_copy(from, to, 0).failed))
        die("cannot keep %s/%s: %s", paths.shown, name, strerror(errno));
}

void stage_match_mode(const char *name) {
    const char *to = tool_format("%s/%s", paths.stage, name);
    struct stat old, now;
    if (lstat(tool_format("%s/%s", paths.folder, name), &old) != 0 || lstat(to, &now) != 0 ||
        old.st_ino == now.st_ino)
        return;
    if (chown(to, old.st_uid, old.st_gid) != 0 && chown(to, (uid_t)-1, old.st_gid) != 0)
        errno = 0; /* only root gives a file away, and only a member to a group */
    if (S_ISDIR(old.st_mode))
        utimensat(AT_FDCWD, to, (struct timespec[]){old.st_atim, old.st_mtim}, 0);
    chmod(to, old.st_mode & 07777);
}

static List *listed;
static size_t listed_prefix;

static int list_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    if (kind == FTW_DNR)
        die("cannot read the folder %s", path);
    if (place->level > 0)
        LIST_PUSH(listed, const char *,
                  tool_format("%s%s", path + listed_prefix, kind == FTW_DP ? "/" : ""));
    return 0;
}

List stage_list(const char *folder) {
    listed = tool_array(1, sizeof *listed);
    const char *root = tool_format("%s/.", folder);
    listed_prefix = strlen(root) + 1;
    nftw(root, list_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    check(list_status(listed));
    return *listed;
}

static bool exchange(void) {
#ifdef RENAME_EXCHANGE
    if (renameat2(AT_FDCWD, paths.stage, AT_FDCWD, paths.folder, RENAME_EXCHANGE) == 0)
        return true;
#endif
    return (rename(paths.folder, paths.aside) == 0 || errno == ENOENT) &&
           rename(paths.stage, paths.folder) == 0;
}

void stage_close(bool replace) {
    struct stat old;
    if (replace && stat(paths.folder, &old) == 0)
        chmod(paths.stage, old.st_mode & 07777);
    if (replace && !exchange())
        fail();
    discard();
}
