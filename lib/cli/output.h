/* Output that appears whole or not at all. A tool has one output open at a time. */
#ifndef GRABEN_CLI_OUTPUT_H
#define GRABEN_CLI_OUTPUT_H

#include "base/text.h"

/* Arranges for an unfinished output to be removed if the tool exits or is interrupted. */
void output_guard(void);

/* Dies if `path` (NULL or "-" is standard output) is a terminal. */
void output_refuse_terminal(const char *path);

/* Dies if `path` is the same file as `input`. */
void output_refuse_input(const char *path, const char *input);

FILE *output_open(const char *path);

/* Whether the open output will be synced to the disk. */
bool output_will_sync(void);

/* Dies if `written` or the stream has failed. Otherwise syncs the file and gives it its name. */
void output_close(Status written);

/* Writes a whole output. */
void output_text(const char *path, const Text *text);

#endif
