#include "cli/inputs/locks.h"

#include "cli/folder.h"
#include "cli/system.h"

enum { MAX_LOCKS = 1000 };

List lock_files(const char *world) {
    const List all = list_folder(tool_format("%s/" LOCK_FOLDER, world), "", LOCK_SUFFIX);
    List *shown = tool_array(1, sizeof *shown);
    for (int64_t i = 0; i < all.count; i++) {
        if (!is_printable_line(word_at(&all, i)))
            die("%s/" LOCK_FOLDER ": a lock's name is not a line of text; rename it", world);
        if (*word_at(&all, i) != '.') /* such as the shadows that macOS leaves on other disks */
            LIST_PUSH(shown, const char *, word_at(&all, i));
    }
    if (shown->count > MAX_LOCKS)
        die("%s/" LOCK_FOLDER ": a world may have %d locks", world, MAX_LOCKS);
    list_sort(shown, sizeof(const char *), compare_words);
    return *shown;
}

const Lock *lock_load(const char *path) {
    Lock *lock = tool_array(1, sizeof *lock);
    lock->source = path;
    check_in(path, lock_decode(read_file(path, LOCK_MAX_BYTES), lock));
    return lock;
}

const Lock *locks_load(const List *paths, const Frame *frame) {
    Lock *locks = tool_array(paths->count, sizeof *locks);
    for (int64_t i = 0; i < paths->count; i++) {
        locks[i] = *lock_load(word_at(paths, i));
        check_in(locks[i].source, lock_check_world(&locks[i], frame));
    }
    return locks;
}

const Kept *locks_open(const List *paths, const Frame *frame) {
    if (frame_cells(frame) != frame->world_width * frame->world_height)
        die("this is a window of a world, and locks are kept in the whole");
    const Lock *locks = locks_load(paths, frame);
    Kept *kept = tool_array(paths->count, sizeof *kept);
    for (int64_t i = 0; i < paths->count; i++)
        check_in(locks[i].source, kept_open(&locks[i], frame, &kept[i]));
    return kept;
}

const Grid *lock_need_grid(const Lock *lock, const char *part) {
    Grid *grid = tool_array(1, sizeof *grid);
    check_in(lock->source, lock_grid(lock, part, grid));
    return grid;
}
