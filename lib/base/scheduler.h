/* A job scheduler: threads share jobs that become ready as others finish, with no barrier. */
#ifndef GRABEN_BASE_SCHEDULER_H
#define GRABEN_BASE_SCHEDULER_H

#include <stdint.h>

enum { NO_JOB = -1 };

/* Only `work` runs on several threads at once. `claim` gives a job that may start now, or NO_JOB.
 */
typedef struct {
    int64_t (*claim)(void *context);
    void (*work)(void *context, int64_t job);
    void (*finish)(void *context, int64_t job);
} Scheduler;

/* Returns when no job is running and none can be claimed. */
void scheduler_run(const Scheduler *scheduler, int threads, void *context);

#endif
