/* The state/ folder of a build: what Make's rules read in place of an author's files. */
#ifndef GRABEN_CLI_STATE_H
#define GRABEN_CLI_STATE_H

#include <stdbool.h>
#include <stdint.h>

/* Dies if a build in `out` would replace the author's file `input`. */
void state_refuse_input(const char *out, const char *input);

/* Makes the output folder and changes into it, waits for its lock, and clears away what a killed
 * build left. The lock lasts until this program and all that it starts have ended. */
void state_open(const char *out);

/* Each replaces state/NAME only if its content differs, and returns whether it did. */
bool state_save(const char *name, const void *bytes, int64_t count);
bool state_save_text(const char *name, const char *text);

/* Saves text that changes whenever `path` is rebuilt or replaced, even by an older file. */
void state_save_stamp(const char *name, const char *path);

#endif
