#include "base/stretches.h"

#include <omp.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "base/numeric.h"

enum { MOST_SHARES = 64, STRETCHES_PER_SHARE = 64, CACHE_LINE_PAIR = 128 };

typedef struct {
    alignas(CACHE_LINE_PAIR) atomic_llong next;
    int64_t end;
} Share;

void stretches_each(int64_t count, int threads, StretchWork *work, void *context) {
    Share shares[MOST_SHARES];
    const int64_t share_count = min_i64(threads, MOST_SHARES);
    const int64_t length = 1 + count / (share_count * STRETCHES_PER_SHARE);
    for (int64_t i = 0; i < share_count; i++) {
        atomic_init(&shares[i].next, count * i / share_count);
        shares[i].end = count * (i + 1) / share_count;
    }
#pragma omp parallel num_threads(threads)
    for (int64_t i = 0; i < share_count; i++) {
        Share *share = &shares[(omp_get_thread_num() + i) % share_count];
        while (share->next < share->end) {
            const int64_t first = atomic_fetch_add(&share->next, length);
            if (first < share->end)
                work(context, first, min_i64(first + length, share->end));
        }
    }
}
