/* What lib/base shares among threads, against doing the same in turn. */
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/crew.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/numeric.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lists_are_gathered_in_order_and_sorted),
        cmocka_unit_test(a_crew_does_every_job_once_and_after_those_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
