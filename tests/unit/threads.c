/* What lib/base shares among threads, against doing the same in turn. */
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/crew.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/numeric.h"
#include "base/stretches.h"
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

static void a_crew_does_every_job_once_and_after_those_it_needs(void **state) {
    for (int threads = 1; threads <= 9; threads += 2) {
        Tree tree = {.runs = 0};
        crew_run(&(Crew){claim, work, finish}, threads, &tree);
        assert_int_equal(tree.runs, JOBS);
        for (int job = 0; job < JOBS; job++)
            assert_int_equal(tree.depth[job], 32 - __builtin_clz(job + 1));
    }
}

static void count_visits(void *context, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++)
        ((atomic_int *)context)[i]++;
}

static void stretches_cover_a_range_once(void **state) {
    const int counts[] = {0, 1, 2, 127, 128, 10007}, threads[] = {1, 2, 3, 70};
    for (int trial = 0; trial < COUNT_OF(counts) * COUNT_OF(threads); trial++) {
        const int count = counts[trial / COUNT_OF(threads)];
        atomic_int *visits = calloc(count + 200, sizeof *visits);
        stretches_each(count, threads[trial % COUNT_OF(threads)], count_visits, visits);
        for (int i = 0; i < count + 200; i++)
            assert_int_equal(visits[i], i < count);
        free(visits);
    }
}

static int64_t claim_once(void *context) {
    return (*(int *)context)++ ? NO_JOB : 0;
}

static void sleep_long(void *context, int64_t job) {
    nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL);
}

static void do_nothing(void *context, int64_t job) {}

static void a_crew_that_is_kept_waiting_leaves_the_cores_free(void **state) {
    int claims = 0;
    const clock_t before = clock();
    crew_run(&(Crew){claim_once, sleep_long, do_nothing}, 2, &claims);
    assert_true(clock() - before < CLOCKS_PER_SEC / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lists_are_gathered_in_order_and_sorted),
        cmocka_unit_test(a_crew_does_every_job_once_and_after_those_it_needs),
        cmocka_unit_test(a_crew_that_is_kept_waiting_leaves_the_cores_free),
        cmocka_unit_test(stretches_cover_a_range_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
