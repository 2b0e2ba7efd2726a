/* The handlers that run graben lock, and what tells the page that the locks have changed. */
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#include "base/checksum.h"
#include "cli/inputs/locks.h"
#include "studio/studio.h"

#define BAKED_GRID BAKE_FOLDER "/world.grid"

/* 0 if there is no such file. A file that is replaced gets another inode. */
static uint32_t stamp_of(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return 0;
    const FileName facts = path_of("%s %lld %lld %lld", path, (long long)info.st_ino,
                                   (long long)info.st_size, (long long)info.st_mtime);
    return checksum_of(facts.text, (int64_t)strlen(facts.text)) | 1;
}

void studio_add_lock_state(Json *json) {
    uint32_t sum = 0; /* in any order */
    DIR *folder = opendir(LOCK_FOLDER);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.')
            sum += stamp_of(path_of(LOCK_FOLDER "/%s", entry->d_name).text);
    if (folder)
        closedir(folder);
    json_integer(json, "locks_stamp", sum);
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

/* It takes the bake's lane, since it reads that folder. The tool judges the name and the window,
 * and --from stops it from building. */
Status studio_lock(void *context, HttpRequest *request) {
    Studio *studio = context;
    const bool is_valleys = *http_word(request, "valleys");
    TRY(check_folder(LOCK_FOLDER));
    TRY(check_folder(BAKE_FOLDER));
    if (!file_exists(BAKED_GRID))
        return FAIL("a lock keeps the ground of the last bake, and there is none; bake first");
    if (is_valleys && file_exists(LOCK_FOLDER "/" LOCK_VALLEYS LOCK_SUFFIX))
        return FAIL("the valleys are kept already; remove that lock to keep others");
    const FileName name = path_of("--name=%.256s", http_word(request, "name"));
    const FileName window = path_of("--window-m=%.256s", http_word(request, "window_m"));
    const char *const argv[] = {studio->graben,
                                "lock",
                                "--from",
                                BAKE_FOLDER,
                                is_valleys ? "--valleys" : name.text,
                                is_valleys ? NULL : window.text,
                                NULL};
    return studio_start_job(studio, LANE_BAKE, argv, request);
}

Status studio_unlock(void *studio, HttpRequest *request) {
    TRY(check_folder(LOCK_FOLDER));
    const FileName name = path_of("--remove=%.256s", http_word(request, "name"));
    TRY(job_ask((const char *[]){((Studio *)studio)->graben, "lock", name.text, NULL},
                &request->reply));
    return studio_send_state(studio, request);
}
