/* The studio's files. It runs in the world folder, and outlives any failure here. */
#ifndef GRABEN_STUDIO_FILES_H
#define GRABEN_STUDIO_FILES_H

#include <limits.h>

#include "base/file.h"
#include "base/text.h"

/* Unsaved work and its drafts. Nothing whose name starts with a dot is served as a file. */
#define STUDIO_FOLDER ".graben-studio"

/* The mask or the heightmap of the lock in hand. */
#define LOCK_UPLOAD STUDIO_FOLDER "/file.upload"

typedef struct {
    char text[PATH_MAX];
} FileName;

/* A name that is too long comes back empty, and so names no file. */
FileName path_of(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether `name`, with its links followed, lies in `folder`. Its last part need not exist. */
bool path_is_inside(const char *folder, const char *name);

bool file_exists(const char *path);

/* Replaces `content`. A file that is absent is empty. */
Status file_load(const char *path, int64_t limit, Text *content);

/* Writes new content for a file of the world, which then waits beside it for file_commit. */
Status file_stage(const char *path, const Text *content, AtomicFile *staged);
Status file_commit(AtomicFile *staged);

/* Stages and commits. */
Status file_save(const char *path, const Text *content);

bool text_equal(const Text *a, const Text *b);

/* Frees `text`, and moves `from` there. */
void text_take(Text *text, Text *from);

#endif
