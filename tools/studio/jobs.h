/* The programs that the studio runs. No shell is involved. */
#ifndef GRABEN_STUDIO_JOBS_H
#define GRABEN_STUDIO_JOBS_H

#include <sys/types.h>

#include "base/text.h"

/* A program in the background, in a process group of its own. Starts as {0}. */
typedef struct {
    pid_t process;  /* 0 once it has ended */
    int log;        /* an unnamed file with all that it has printed */
    int status;     /* how it ended: its exit status, or -1 after a signal */
    int64_t number; /* how many have been started here */
} Job;

/* Fails if the job before it is still running. */
Status job_start(Job *job, const char *const *argv);
bool job_is_running(Job *job);

/* Ends it and all that it started. */
void job_cancel(Job *job);

/* Appends what it has printed after its first `from` bytes. */
void job_read_log(const Job *job, int64_t from, Text *text);

/* Runs a program to its end, and appends what it prints. If it fails, the cause is the last line
 * of its messages. */
Status job_ask(const char *const *argv, Text *output);

/* The same, and all its messages join `said`. */
Status job_ask_aloud(const char *const *argv, Text *output, Text *said);

#endif
