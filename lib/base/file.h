/* Files that appear whole or not at all. Each is written in its own folder, under a name that is
 * TEMPORARY_PREFIX, its own name, a dash and six more letters, and is then renamed. */
#ifndef GRABEN_BASE_FILE_H
#define GRABEN_BASE_FILE_H

#include <limits.h>

#include "base/text.h"

#define TEMPORARY_PREFIX ".graben-tmp-"

enum {
    FILE_SYNCS = 1,   /* it is on the disk before it gets its name */
    FILE_INHERITS = 2 /* it keeps the old file's mode, and a link stays a link */
};

/* Starts as {0}. */
typedef struct {
    FILE *stream; /* NULL once it is closed */
    int traits;
    char path[PATH_MAX], temporary[PATH_MAX]; /* the second is "" when there is no such file */
} AtomicFile;

/* The causes of these failures do not name the file. After one, nothing of it is left. */
Status atomic_open(AtomicFile *file, const char *path, int traits);
Status atomic_close(AtomicFile *file);  /* so that several can be written before any is renamed */
Status atomic_commit(AtomicFile *file); /* closes it if need be, and gives it its name */
void atomic_abandon(AtomicFile *file);

/* Opens, writes and commits. */
Status file_replace(const char *path, const void *bytes, int64_t count, int traits);

/* Appends a regular file, and fails if it has more than `limit` bytes. */
Status file_read(const char *path, int64_t limit, Text *text);

/* A file with no name that holds these bytes, open at its start. NULL, with errno set, on failure.
 */
FILE *file_spool(const Text *bytes);

/* Removes what killed writers of `path` left. */
void file_remove_temporaries(const char *path);

/* Makes a new file, synced and with the old one's dates. It has the old mode, less `withheld`.
 * Blocks of zeros become holes. */
Status file_copy(const char *from, const char *to, unsigned withheld);

/* Waits until a file or a folder is on the disk. */
Status file_sync(const char *path);

#endif
