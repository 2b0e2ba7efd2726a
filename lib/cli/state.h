/* The state/ folder of a build: what Make's rules read in place of an author's files. All but the
 * calls that take `out` work in the current folder, and each dies on failure. */
#ifndef GRABEN_CLI_STATE_H
#define GRABEN_CLI_STATE_H

#include <stdbool.h>
#include <stdint.h>

/* Makes the output folder and takes its lock, which lasts until this program and all that it starts
 * have ended. Returns whether it had to wait. */
bool state_lock(const char *out, bool may_wait);

/* Each replaces state/NAME only if its content differs. An edit that is undone before the next
 * state_commit leaves the file as it was, date and all. */
void state_save(const char *name, const void *bytes, int64_t count);
void state_save_text(const char *name, const char *text);

/* Saves text that changes whenever `path` is rebuilt or replaced, even by an older file. */
void state_save_stamp(const char *name, const char *path);

/* Says that a build is about to use the files as they now are. */
void state_commit(void);

/* The text that state/NAME had before its last change, or NULL. */
const char *state_earlier(const char *name);

/* A memo keeps an answer that is slow to find. `question` holds all that the answer depends on.
 * state_recall needs no lock, and gives NULL unless the memo is whole and of the same question. */
void state_remember(const char *name, const char *question, const char *answer);
const char *state_recall(const char *out, const char *name, const char *question);

#endif
