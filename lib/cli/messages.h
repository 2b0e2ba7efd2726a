/* What a tool says on standard error. */
#ifndef GRABEN_CLI_MESSAGES_H
#define GRABEN_CLI_MESSAGES_H

#include "base/status.h"

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

void messages_start(const char *tool_name, bool quiet);

/* One line that names the tool. --quiet drops notes, and keeps warnings. */
void note(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* A warning that has a place, in world metres. */
void warn_at(double east_m, double north_m, const char *format, ...) PRINTF_LIKE(3, 4);

/* The environment variable that names the receipt to which warnings are appended, to stand among
 * the build's problems. */
#define PROBLEMS_VARIABLE "GRABEN_PROBLEMS"

/* The environment variable that names a file of the inputs that have been refused, a path to a
 * line. graben make remakes those that are its own and are damaged. */
#define FAILURES_VARIABLE "GRABEN_FAILURES"

/* Adds a path to that file. */
void blame(const char *path);

/* `words` where the user typed the command, and "" in a build, whose author cannot use them. */
const char *by_hand(const char *words);

/* Prints one line and exits with EXIT_TROUBLE. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);

static inline void check(Status status) {
    if (status.failed)
        die("%s", status.cause);
}

/* As check, naming the input that the cause lies in. */
static inline void check_in(const char *input, Status status) {
    if (status.failed) {
        blame(input);
        die("%s: %s", input, status.cause);
    }
}

/* Draws a bar with an ETA where standard error is a terminal. `done` runs from 0 to 1. */
void show_progress(double done);

#endif
