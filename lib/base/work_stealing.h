/* A loop's turns, shared among threads so that each works along one long stretch of its own.
 *
 * Threads that took turns about would first touch each huge page together, and the kernel would
 * clear it once for each of them. Kept apart, they also find their own rows in their own caches
 * when a loop is run again. */
#ifndef GRABEN_BASE_WORK_STEALING_H
#define GRABEN_BASE_WORK_STEALING_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

enum { MOST_STRETCHES = 256 };

typedef struct {
    int64_t first, end;
} Turns;

typedef struct {
    Turns all;
    int64_t grain; /* the turns that are taken at once */
    int count;
    struct {
        alignas(128) _Atomic uint64_t grains; /* the first and the end of those left, as halves */
    } left[MOST_STRETCHES];
} Stretches;

/* Cuts a stretch for each thread, up to MOST_STRETCHES, and returns its first argument. The turns
 * together hold `cells` cells. */
Stretches *stretches_cut(Stretches *stretches, Turns all, int threads, int64_t cells);

/* The next turns of a stretch, which only one thread may ask for. One that has run out takes over
 * the later half of the longest. None come once all the stretches are empty. */
Turns stretches_take(Stretches *stretches, int own);

#endif
