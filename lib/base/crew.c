#include "base/crew.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    omp_lock_t lock;
    int running;
    atomic_llong finished;
} Board;

static void take_jobs(const Crew *crew, Board *board, void *context) {
    for (int64_t job = NO_JOB;;) {
        omp_set_lock(&board->lock);
        if (job != NO_JOB) {
            crew->finish(context, job);
            board->running--;
            board->finished++;
        }
        job = crew->claim(context);
        board->running += job != NO_JOB;
        const bool is_over = !board->running;
        const long long finished = board->finished;
        omp_unset_lock(&board->lock);
        if (is_over)
            return;
        if (job != NO_JOB)
            crew->work(context, job);
        while (job == NO_JOB && board->finished == finished)
            sched_yield();
    }
}

void crew_run(const Crew *crew, int threads, void *context) {
    Board board = {.running = 0};
    omp_init_lock(&board.lock);
#pragma omp parallel num_threads(threads)
    take_jobs(crew, &board, context);
    omp_destroy_lock(&board.lock);
}
