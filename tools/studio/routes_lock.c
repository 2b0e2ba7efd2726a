/* The handlers that run graben lock, and what tells the page that the locks or the bake have
 * changed. */
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/checksum.h"
#include "cli/inputs/locks.h"
#include "studio/studio.h"

#define BAKED_GRID BAKE_FOLDER "/world.grid"

/* Each stroke is answered with the state, which a crowded folder must not slow. */
enum { MOST_STAMPED = 1000 };

/* 0 if there is no such file. A file that is replaced gets another inode. */
static uint32_t stamp_of(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return 0;
    const FileName facts =
        path_of("%s %lld %lld %lld.%ld", path, (long long)info.st_ino, (long long)info.st_size,
                (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
    return checksum_of(facts.text, (int64_t)strlen(facts.text)) | 1;
}

/* Of the files in a folder, and in those up to `depth` below it, in any order. */
static uint32_t stamp_of_folder(const char *path, int depth, int *room) {
    uint32_t sum = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder)) && --*room > 0;) {
        if (*entry->d_name == '.')
            continue;
        const FileName inner = path_of("%s/%s", path, entry->d_name);
        const uint32_t stamp = stamp_of(inner.text);
        sum += stamp || !depth ? stamp : stamp_of_folder(inner.text, depth - 1, room);
    }
    if (folder)
        closedir(folder);
    return sum;
}

/* The folder's stamp covers the inputs that the page does not edit, and the bake's own products. */
void studio_add_lock_state(Json *json) {
    json_integer(json, "locks_stamp", stamp_of_folder(LOCK_FOLDER, 0, &(int){MOST_STAMPED}));
    json_integer(json, "folder_stamp", stamp_of_folder(".", 1, &(int){MOST_STAMPED}));
    json_integer(json, "bake_stamp", stamp_of(BAKED_GRID));
}

static Status check_folder(const char *name) {
    return path_is_inside(".", name)
               ? OK
               : FAIL("%s leads out of the world folder, and the studio works nowhere else", name);
}

Status studio_list_locks(void *studio, HttpRequest *request) {
    TRY(check_folder(LOCK_FOLDER));
    return job_ask((const char *[]){((Studio *)studio)->graben, "lock", "--json", NULL},
                   &request->reply);
}

/* The flag that names the mask or the heightmap, which is the body, or that of the request before.
 */
static Status take_file(const HttpRequest *request, const char **flag) {
    const char *with = http_word(request, "with");
    if (strcmp(with, "mask") != 0 && strcmp(with, "heightmap") != 0)
        return FAIL("with must be mask or heightmap");
    if (request->body.count)
        TRY(file_save(LOCK_UPLOAD, &request->body));
    *flag = *with == 'm' ? "--mask=" LOCK_UPLOAD : "--heightmap=" LOCK_UPLOAD;
    return file_exists(LOCK_UPLOAD) ? OK : FAIL("choose the %s again", with);
}

/* It takes the bake's lane, since it reads that folder. The tool judges the name and the numbers,
 * and --from stops it from building. */
Status studio_lock(void *context, HttpRequest *request) {
    static const char *const words[][2] = {
        {"name", "--name="}, {"window_m", "--window-m="}, {"raise_m", "--raise-m="}};
    static const char *const switches[][2] = {
        {"valleys", "--valleys"}, {"no_tiles", "--no-tiles"}, {"replace", "--replace"}};
    Studio *studio = context;
    const bool is_valleys = *http_word(request, "valleys");
    TRY(check_folder(LOCK_FOLDER));
    TRY(check_folder(BAKE_FOLDER));
    if (!file_exists(BAKED_GRID))
        return FAIL("a lock keeps the ground of the last bake, and there is none; bake first");
    if (is_valleys && !*http_word(request, "replace") &&
        file_exists(LOCK_FOLDER "/" LOCK_VALLEYS LOCK_SUFFIX))
        return FAIL("the valleys are kept already; remove that lock to keep others");
    if (!is_valleys && !*http_word(request, "name"))
        return FAIL("a lock needs a name");
    FileName flags[COUNT_OF(words)];
    const char *argv[6 + COUNT_OF(words) + COUNT_OF(switches)] = {studio->graben, "lock", "--from",
                                                                  BAKE_FOLDER};
    int count = 4;
    for (int i = 0; i < COUNT_OF(words); i++) {
        flags[i] = path_of("%s%.256s", words[i][1], http_word(request, words[i][0]));
        if (*http_word(request, words[i][0]))
            argv[count++] = flags[i].text;
    }
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (*http_word(request, switches[i][0]))
            argv[count++] = switches[i][1];
    if (*http_word(request, "with"))
        TRY(take_file(request, &argv[count]));
    return studio_start_job(studio, LANE_BAKE, argv, request);
}

Status studio_unlock(void *studio, HttpRequest *request) {
    TRY(check_folder(LOCK_FOLDER));
    const FileName name = path_of("--remove=%.256s", http_word(request, "name"));
    TRY(job_ask((const char *[]){((Studio *)studio)->graben, "lock", name.text, NULL},
                &request->reply));
    return studio_send_state(studio, request);
}
