#include "cli/inputs/keeps.h"

const KeptTiles *keeps_load(const List *paths, const Frame *frame) {
    const Lock *locks = frame ? locks_load(paths, frame) : NULL;
    KeptTiles *kept = tool_array(paths->count, sizeof *kept);
    for (int64_t i = 0; i < paths->count; i++)
        check_in(word_at(paths, i),
                 keep_open(locks ? &locks[i] : lock_load(word_at(paths, i)), &kept[i]));
    return kept;
}
