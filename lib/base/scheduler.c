#include "base/scheduler.h"

#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#define BRIEF_WAIT_S 1e-3
#define LONGEST_NAP_S 0.02

typedef struct {
    omp_lock_t lock;
    int running;
    atomic_llong finished;
} Board;

/* Most waits are brief. A long one, as for a pipe's reader, is slept through in growing naps. */
static void await_finish(const Board *board, long long finished) {
    for (const double start = omp_get_wtime(); board->finished == finished;) {
        const double waited_s = omp_get_wtime() - start;
        if (waited_s < BRIEF_WAIT_S)
            sched_yield();
        else
            nanosleep(
                &(struct timespec){.tv_nsec = (long)(fmin(waited_s / 16, LONGEST_NAP_S) * 1e9)},
                NULL);
    }
}

static void take_jobs(const Scheduler *scheduler, Board *board, void *context) {
    for (int64_t job = NO_JOB;;) {
        omp_set_lock(&board->lock);
        if (job != NO_JOB) {
            scheduler->finish(context, job);
            board->running--;
            board->finished++;
        }
        job = scheduler->claim(context);
        board->running += job != NO_JOB;
        const bool is_over = !board->running;
        const long long finished = board->finished;
        omp_unset_lock(&board->lock);
        if (is_over)
            return;
        if (job != NO_JOB)
            scheduler->work(context, job);
        else
            await_finish(board, finished);
    }
}

void scheduler_run(const Scheduler *scheduler, int threads, void *context) {
    Board board = {.running = 0};
    omp_init_lock(&board.lock);
#pragma omp parallel num_threads(threads)
    take_jobs(scheduler, &board, context);
    omp_destroy_lock(&board.lock);
}
