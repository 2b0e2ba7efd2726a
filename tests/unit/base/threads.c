/* What lib/base shares among threads, against doing the same in turn. */
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/scheduler.h"
#include "support/check.h"

static int compare_words(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void long_lists_are_gathered_in_order_and_sorted(void **state) {
    enum { PARTS = 301 };
    const int counts[] = {0, 1, 32767, 32768, 100003};
    for (int trial = 0; trial < COUNT_OF(counts); trial++) {
        const int count = counts[trial];
        omp_set_num_threads(1 + trial);
        uint32_t *expected = calloc(count + 1, sizeof *expected);
        List all = {0}, parts[PARTS] = {{0}};
        for (int i = 0; i < count; i++) {
            expected[i] = hash_at(trial, i, 0) % 5000;
            LIST_PUSH(i < 7 ? &all : &parts[(int64_t)i * i / count * PARTS / count], uint32_t,
                      expected[i]);
        }
        assert_succeeds(list_gather(&all, parts, PARTS, sizeof *expected));
        assert_int_equal(all.count, count);
        assert_memory_equal(all.items, expected, count * sizeof *expected);
        list_sort(&all, sizeof *expected, compare_words);
        qsort(expected, count, sizeof *expected, compare_words);
        assert_memory_equal(all.items, expected, count * sizeof *expected);
        list_free(&all);
        free(expected);
    }
}

/* A binary tree, in which a job may start once its parent has finished. */
enum { JOBS = 500 };
typedef struct {
    bool claimed[JOBS], finished[JOBS];
    int depth[JOBS];
    atomic_int runs;
} Tree;

static int64_t claim(void *context) {
    Tree *tree = context;
    for (int job = 0; job < JOBS; job++)
        if (!tree->claimed[job] && (job == 0 || tree->finished[(job - 1) / 2])) {
            tree->claimed[job] = true;
            return job;
        }
    return NO_JOB;
}

static void work(void *context, int64_t job) {
    Tree *tree = context;
    tree->depth[job] = job ? tree->depth[(job - 1) / 2] + 1 : 1;
    tree->runs++;
}

static void finish(void *context, int64_t job) {
    ((Tree *)context)->finished[job] = true;
}

static void every_job_runs_once_and_after_those_it_needs(void **state) {
    for (int threads = 1; threads <= 9; threads += 2) {
        Tree tree = {.runs = 0};
        scheduler_run(&(Scheduler){claim, work, finish}, threads, &tree);
        assert_int_equal(tree.runs, JOBS);
        for (int job = 0; job < JOBS; job++)
            assert_int_equal(tree.depth[job], 32 - __builtin_clz(job + 1));
    }
}

static void a_parallel_loop_takes_each_turn_once(void **state) {
    const int counts[] = {-3, 0, 1, 2, 3, 127, 128, 100003}, threads[] = {1, 2, 3, 70, 300};
    enum { FIRST = 50, SPARE = 200 };
    for (int trial = 0; trial < COUNT_OF(counts) * COUNT_OF(threads); trial++) {
        const int count = counts[trial / COUNT_OF(threads)];
        atomic_int *visits = calloc(count + SPARE, sizeof *visits);
        int64_t iterations = 0;
        omp_set_num_threads(threads[trial % COUNT_OF(threads)]);
        PARALLEL_FOR_WITH(i, -FIRST / 2, count - FIRST / 2, INT32_MAX, reduction(+ : iterations)) {
            visits[i + FIRST]++;
            iterations++;
        }
        assert_int_equal(iterations, max_i64(count, 0));
        for (int i = 0; i < count + SPARE; i++)
            assert_int_equal(visits[i], i >= FIRST / 2 && i < FIRST / 2 + count);
        free(visits);
    }
}

/* One thread plays two, the second `pace` times as quick, or with 0 absent. */
static void threads_keep_to_a_few_long_stretches_and_end_together(void **state) {
    const int64_t counts[] = {6250, (int64_t)1 << 40};
    for (int trial = 0; trial < 8; trial++) {
        const int64_t count = counts[trial % 2], pace = trial / 2;
        WorkRanges ranges;
        work_split(&ranges, (Span){0, count}, 2, INT32_MAX);
        int64_t next[2] = {0}, taken = 0, jumps = 0;
        for (int64_t step = 0;; step++) {
            const int thread = step % (pace + 1) > 0;
            const Span iterations = work_take(&ranges, thread);
            if (iterations.first >= iterations.end)
                break;
            assert_true(iterations.end - iterations.first < count / 1000);
            jumps += iterations.first != next[thread];
            next[thread] = iterations.end;
            taken += iterations.end - iterations.first;
        }
        assert_int_equal(taken, count);
        assert_in_range(jumps, 1, 14);
    }
}

static void cheap_turns_are_taken_many_at_a_time(void **state) {
    const int64_t count = 3000;
    for (int64_t cells_each = 1; cells_each <= 512; cells_each *= 8) {
        WorkRanges ranges;
        work_split(&ranges, (Span){0, count}, 2, count * cells_each);
        const Span iterations = work_take(&ranges, 0);
        assert_in_range(iterations.end - iterations.first, 16, count / 100);
    }
}

static int64_t claim_once(void *context) {
    return (*(int *)context)++ ? NO_JOB : 0;
}

static void sleep_long(void *context, int64_t job) {
    nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL);
}

static void do_nothing(void *context, int64_t job) {}

static void threads_that_wait_for_jobs_leave_the_cores_free(void **state) {
    int claims = 0;
    const clock_t before = clock();
    scheduler_run(&(Scheduler){claim_once, sleep_long, do_nothing}, 2, &claims);
    assert_true(clock() - before < CLOCKS_PER_SEC / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lists_are_gathered_in_order_and_sorted),
        cmocka_unit_test(every_job_runs_once_and_after_those_it_needs),
        cmocka_unit_test(threads_that_wait_for_jobs_leave_the_cores_free),
        cmocka_unit_test(a_parallel_loop_takes_each_turn_once),
        cmocka_unit_test(threads_keep_to_a_few_long_stretches_and_end_together),
        cmocka_unit_test(cheap_turns_are_taken_many_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
