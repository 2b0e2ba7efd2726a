/* What a folder holds. */
#ifndef GRABEN_CLI_FOLDER_H
#define GRABEN_CLI_FOLDER_H

#include <time.h>

#include "base/memory.h"

/* The names (const char *) that start and end so, in no order; none if there is no such folder.
 * The list lasts as long as the program. */
List list_folder(const char *folder, const char *start, const char *end);

/* Text that changes when a file is rewritten or replaced; NULL if there is no such file. */
const char *file_stamp(const char *path);

static inline bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Whether there is a regular file with just these bytes. */
bool file_holds(const char *path, const void *bytes, int64_t count);

/* Reads up to `count` bytes from the start of a file. Returns how many, or -1. */
int64_t file_opening(const char *path, char *bytes, size_t count);

/* The megabytes of disk that a file takes, or a folder and all that is under it. */
double megabytes_under(const char *path);

/* Removes a file, or a folder and all that is under it. It follows no links. */
void remove_tree(const char *path);

#endif
