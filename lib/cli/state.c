#include "cli/state.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"

/* What a build writes, beside the contents of grids/ and state/. */
static const char *const PRODUCTS[] = {
    "world.grid",      "preview.png",       "heightmap.png",    "draft.png",
    "plan.json",       "plan.txt",          "stats.json",       "report.html",
    "faults.geojson",  "rivers.geojson",    "lakes.geojson",    "overlay.json",
    "overlay.geojson", "overlay-draft.png", "marks-draft.json", "marks-draft.png"};

void state_refuse_input(const char *out, const char *input) {
    for (int i = 0; i < COUNT_OF(PRODUCTS); i++)
        output_refuse_input(tool_format("%s/%s", out, PRODUCTS[i]), input);
    const List snapshots = list_folder(tool_format("%s/state", out), "", "");
    for (int64_t i = 0; i < snapshots.count; i++)
        output_refuse_input(tool_format("%s/state/%s", out, word_at(&snapshots, i)), input);
}

static bool is_product(const char *folder, const char *name) {
    for (int i = 0; i < COUNT_OF(PRODUCTS); i++)
        if (strcmp(name, PRODUCTS[i]) == 0)
            return true;
    const char *suffix = strrchr(name, '.');
    return strcmp(folder, "state") == 0 ||
           (strcmp(folder, ".") != 0 && suffix && strcmp(suffix, ".grid") == 0);
}

/* A product dated after `now` would hide every edit until the clock caught up with it. */
static void tidy(const char *folder, time_t now) {
    const List names = list_folder(folder, "", "");
    for (int64_t i = 0; i < names.count; i++) {
        const char *name = word_at(&names, i), *path = tool_format("%s/%s", folder, name);
        struct stat info;
        if (strncmp(name, OUTPUT_TEMPORARY_PREFIX, strlen(OUTPUT_TEMPORARY_PREFIX)) == 0 ||
            (is_product(folder, name) && strcmp(name, "lock") != 0 && stat(path, &info) == 0 &&
             S_ISREG(info.st_mode) && info.st_mtime > now + 1))
            unlink(path);
    }
}

void state_open(const char *out) {
    make_folders(tool_format("%s/state", out));
    make_folders(tool_format("%s/grids", out));
    const int lock = chdir(out) == 0 ? open("state/lock", O_RDWR | O_CREAT, 0666) : -1;
    if (lock < 0)
        die("cannot build in %s: %s", out, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        note("waiting for another build in %s to end", out);
        flock(lock, LOCK_EX);
    }
    const time_t now = time(NULL);
    tidy(".", now);
    tidy("grids", now);
    tidy("grids/land", now);
    tidy("state", now);
}

bool state_save(const char *name, const void *bytes, int64_t count) {
    const char *path = tool_format("state/%s", name);
    struct stat info;
    if (stat(path, &info) == 0 && info.st_size == count &&
        memcmp(text_string(read_file(path, count)), bytes, (size_t)count) == 0)
        return false;
    fwrite(bytes, 1, (size_t)count, output_open(path));
    output_close(OK);
    return true;
}

bool state_save_text(const char *name, const char *text) {
    return state_save(name, text, (int64_t)strlen(text));
}

void state_save_stamp(const char *name, const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        die("%s: %s", path, strerror(errno));
    state_save_text(name,
                    tool_format("%lld bytes, changed at %lld.%09ld\n", (long long)info.st_size,
                                (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec));
}
