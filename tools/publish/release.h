/* Numbered, unchanging copies of a world under the current folder, and the link to the newest. Each
 * call dies on failure, and a release that is not finished is removed. */
#ifndef GRABEN_PUBLISH_RELEASE_H
#define GRABEN_PUBLISH_RELEASE_H

#include "base/text.h"

#define RELEASES "published"
#define RELEASE_LINK "current"
#define RELEASE_DRAFT RELEASES "/.graben-next"
#define RELEASE_MANIFEST "SHA256SUMS"

typedef struct {
    const char *name;
    const char *hash;   /* SHA-256 in hex; NULL until it is known */
    const char *listed; /* what a manifest gives, though the file may have changed since */
} Released;

/* Why no release can be made here; NULL if one can. */
const char *release_obstacle(void);

/* Takes the lock, and clears away what a killed run left. Returns the folder that the link names,
 * or NULL if there is no release there. */
const char *release_start(void);

/* The manifest of the current release, as Released. */
List release_read_manifest(void);

/* Whether the current release has a file of this name with the same bytes. */
bool release_holds(const char *name);

/* Each puts a file in the draft: the current release's own, or a copy of any. */
void release_share(const char *name);
void release_copy(const char *path, const char *name);

/* Writes the manifest of `files` (Released), numbers the draft, moves the link to it, and removes
 * all but the last `keep` releases. Only the files that a manifest lists are removed. */
void release_finish(List *files, int64_t keep);

/* The folder that release_finish will make. */
const char *release_next_folder(void);

#endif
