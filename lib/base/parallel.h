/* Threads. Kernels use OpenMP loops directly, and no result depends on how many threads run. */
#ifndef GRABEN_BASE_PARALLEL_H
#define GRABEN_BASE_PARALLEL_H

#include <omp.h>
#include <stdint.h>

/* Below this many cells, waking threads costs more than they save. */
enum { PARALLEL_MIN_CELLS = 1 << 13 };

/* The threads worth using on `cells` cells: one inside a loop that is already parallel. */
static inline int parallel_threads(int64_t cells) {
    if (omp_in_parallel())
        return 1;
    const int64_t useful = 1 + cells / PARALLEL_MIN_CELLS;
    return useful < omp_get_max_threads() ? (int)useful : omp_get_max_threads();
}

/* A sum of floats is split into this many parts, whatever the threads, and they add in order. */
enum { PARALLEL_PARTS = 64 };

#define PRAGMA(text) _Pragma(#text)

/* Precedes a loop over rows that together hold `cells` cells. Further clauses may follow. */
#define PARALLEL_ROWS(cells) PARALLEL_ROWS_WITH(cells, )
#define PARALLEL_ROWS_WITH(cells, clauses)                                                         \
    PRAGMA(omp parallel for schedule(dynamic, 16) num_threads(parallel_threads(cells)) clauses)

/* Precedes a loop over single cells, which all cost much the same. */
#define PARALLEL_CELLS(cells) PARALLEL_CELLS_WITH(cells, )
#define PARALLEL_CELLS_WITH(cells, clauses)                                                        \
    PRAGMA(omp parallel for schedule(static) num_threads(parallel_threads(cells)) clauses)

/* Precedes a loop over a few large jobs of unequal cost. */
#define PARALLEL_JOBS(cells) PARALLEL_JOBS_WITH(cells, )
#define PARALLEL_JOBS_WITH(cells, clauses)                                                         \
    PRAGMA(omp parallel for schedule(dynamic, 1) num_threads(parallel_threads(cells)) clauses)

#endif
