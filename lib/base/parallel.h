/* Threads. Kernels use OpenMP loops directly, and no result depends on how many threads run. */
#ifndef GRABEN_BASE_PARALLEL_H
#define GRABEN_BASE_PARALLEL_H

#include <omp.h>
#include <stddef.h>
#include <stdint.h>

#include "base/work_stealing.h"

/* Below this many cells, waking threads costs more than they save. */
enum { PARALLEL_MIN_CELLS = 1 << 13 };

/* The threads worth using on `cells` cells: one inside a loop that is already parallel. */
static inline int parallel_threads(int64_t cells) {
    if (omp_in_parallel())
        return 1;
    const int64_t useful = 1 + cells / PARALLEL_MIN_CELLS;
    return useful < omp_get_max_threads() ? (int)useful : omp_get_max_threads();
}

/* From this many cells, a loop outlasts any wait for a core. */
enum { PARALLEL_LONG_CELLS = 1 << 22 };

/* The threads that such a loop gets now. It is never more than parallel_threads, which sizes their
 * scratch, and for a short loop no more than a program's governor finds cores for. */
int parallel_team(int64_t cells);
void parallel_set_governor(int (*free_cores)(void));

/* A sum of floats is split into this many parts, whatever the threads, and they add in order. */
enum { PARALLEL_PARTS = 64 };

#define PRAGMA(text) _Pragma(#text)

/* A loop of `index` from `from` up to `to`, over rows or the like that together hold `cells` cells.
 * A thread may meet them in any order. Further clauses may follow. */
#define PARALLEL_FOR(index, from, to, cells) PARALLEL_FOR_WITH(index, from, to, cells, )
#define PARALLEL_FOR_WITH(index, from, to, cells, clauses)                                         \
    for (WorkRanges ranges_,                                                                       \
         *open_ = work_split(&ranges_, (Span){from, to}, parallel_team(cells), cells);             \
         open_; open_ = NULL)                                                                      \
        PRAGMA(omp parallel num_threads(open_->count) clauses)                                     \
    for (Span span_; span_ = work_take(open_, omp_get_thread_num()), span_.first < span_.end;)     \
        for (int64_t index = span_.first; index < span_.end; index++)

/* Precedes a loop over single cells, which all cost much the same. */
#define PARALLEL_CELLS(cells) PARALLEL_CELLS_WITH(cells, )
#define PARALLEL_CELLS_WITH(cells, clauses)                                                        \
    PRAGMA(omp parallel for schedule(static) num_threads(parallel_team(cells)) clauses)

/* Precedes a loop over a few large jobs of unequal cost. */
#define PARALLEL_JOBS(cells) PARALLEL_JOBS_WITH(cells, )
#define PARALLEL_JOBS_WITH(cells, clauses)                                                         \
    PRAGMA(omp parallel for schedule(dynamic, 1) num_threads(parallel_team(cells)) clauses)

#endif
