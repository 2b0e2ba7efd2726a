/* Work stealing for a loop: each thread works along one long range of its iterations, and then
 * steals half of the longest range that is left.
 *
 * Threads that took iterations in turn would first touch each huge page together, and the kernel
 * would clear it once for each of them. Kept apart, they also find their own rows in their own
 * caches when a loop is run again. */
#ifndef GRABEN_BASE_WORK_STEALING_H
#define GRABEN_BASE_WORK_STEALING_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/span.h"

enum { MOST_RANGES = 256 };

typedef struct {
    Span all;
    int64_t grain; /* the iterations that are taken at once */
    int count;
    struct {
        alignas(128) _Atomic uint64_t grains; /* the first and the end of those left, as halves */
    } left[MOST_RANGES];
} WorkRanges;

/* Cuts a range for each thread, up to MOST_RANGES, and returns its first argument. The iterations
 * together hold `cells` cells. */
WorkRanges *work_split(WorkRanges *ranges, Span all, int threads, int64_t cells);

/* The next iterations of a range, which only one thread may ask for. One that has run out takes
 * over the later half of the longest. None come once all the ranges are empty. */
Span work_take(WorkRanges *ranges, int own);

#endif
