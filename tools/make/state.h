/* The state/ folder of a build: what Make's rules read in place of an author's files. All but the
 * call that takes `out` work in the current folder, and each dies on failure. */
#ifndef GRABEN_MAKE_STATE_H
#define GRABEN_MAKE_STATE_H

#include "base/memory.h"

/* Whether a build has been here, and left its lock. */
bool state_has_lock(void);

/* Takes the lock, which lasts until this program and all that it starts have ended. One that only
 * reads makes no lock, and shares it with others that do. Returns whether it had to wait. */
bool state_lock(const char *shown, bool only_reads, bool may_wait);

/* Each replaces state/NAME only if its content differs. */
void state_save(const char *name, const void *bytes, int64_t count);
void state_save_text(const char *name, const char *text);

/* Saves text that changes whenever `path` is rebuilt or replaced, even by an older file. */
void state_save_stamp(const char *name, const char *path);

/* The text that a file of flags had before its last change, or NULL. */
const char *state_earlier(const char *name);

/* A memo keeps an answer that is slow to find. `question` holds all that the answer depends on.
 * state_recall needs no lock, and gives NULL unless the memo is whole and of the same question. */
void state_remember(const char *name, const char *question, const char *answer);
const char *state_recall(const char *out, const char *name, const char *question);

/* The files (const char *) that this run has saved or found up to date, from the output folder. */
const List *state_files(void);

#endif
