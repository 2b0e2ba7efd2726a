/* Running other programs. They are found on the PATH, and no shell is involved. */
#ifndef GRABEN_BASE_PROCESS_H
#define GRABEN_BASE_PROCESS_H

#include <sys/types.h>

#include "base/text.h"

typedef enum {
    PROCESS_TIED,    /* it is ended when this thread is, where the system can see to that */
    PROCESS_GROUPED, /* it leads a process group of its own, with no signal blocked or ignored */
} ProcessKind;

/* `streams` become its standard input, output and error; -1 leaves one as ours. */
Status process_start(const char *const *argv, const int streams[3], ProcessKind kind,
                     pid_t *process);

enum { PROCESS_RUNNING = -1, PROCESS_SIGNALLED = 128 };

/* Its exit status, or PROCESS_SIGNALLED plus the signal that ended it. */
int process_status(pid_t process, bool waits);

/* A pipe whose ends other programs get only as their `streams`. */
Status process_pipe(int ends[2]);

/* Runs a program to its end on `input`, and appends what it prints. `output` and `messages` may be
 * one. That the program fails shows only in `status`. */
Status process_filter(const char *const *argv, const char *input, Text *output, Text *messages,
                      int *status);

#endif
