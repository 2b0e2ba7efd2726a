#include "base/work_stealing.h"

#include "base/numeric.h"

/* Taking a grain waits for all of a thread's pending loads and stores, so it should hold many
 * cells. A range still has enough of them for the threads to finish together. */
enum { GRAIN_CELLS = 1 << 13, FEWEST_GRAINS = 64, MOST_GRAINS = 1024 };

static uint64_t pack(int64_t first, int64_t end) {
    return (uint64_t)first << 32 | (uint64_t)end;
}

static Span unpack(uint64_t grains) {
    return (Span){(int64_t)(grains >> 32), (int64_t)(grains & UINT32_MAX)};
}

static int64_t length(uint64_t grains) {
    return unpack(grains).end - unpack(grains).first;
}

WorkRanges *work_split(WorkRanges *ranges, Span all, int threads, int64_t cells) {
    const int64_t count = min_i64(threads, MOST_RANGES),
                  iterations = max_i64(all.end - all.first, 0);
    ranges->all = all;
    ranges->count = (int)count;
    const int64_t each = clamp_i64(cells / (count * GRAIN_CELLS), FEWEST_GRAINS, MOST_GRAINS);
    ranges->grain = 1 + (count > 1 ? iterations / (count * each) : iterations);
    const int64_t grains = ceil_div(iterations, ranges->grain);
    for (int64_t i = 0; i < count; i++)
        atomic_init(&ranges->left[i].grains, pack(grains * i / count, grains * (i + 1) / count));
    return ranges;
}

/* Gives the grains that it took from another's range, or none if all are empty. */
static Span steal(WorkRanges *ranges) {
    for (;;) {
        uint64_t longest = 0;
        int owner = 0;
        for (int i = 0; i < ranges->count; i++) {
            const uint64_t grains = ranges->left[i].grains;
            owner = length(grains) > length(longest) ? i : owner;
            longest = length(grains) > length(longest) ? grains : longest;
        }
        const Span all = unpack(longest);
        const int64_t middle = (all.first + all.end) / 2;
        if (!longest || atomic_compare_exchange_weak(&ranges->left[owner].grains, &longest,
                                                     pack(all.first, middle)))
            return (Span){middle, all.end};
    }
}

Span work_take(WorkRanges *ranges, int own) {
    _Atomic uint64_t *left = &ranges->left[own].grains;
    /* This may carry an empty range's first past its end, which is empty still. */
    Span grains = unpack(atomic_fetch_add(left, pack(1, 0)));
    if (grains.first >= grains.end) {
        grains = steal(ranges);
        *left = pack(grains.first + 1, grains.end);
    }
    if (grains.first >= grains.end)
        return (Span){0, 0};
    const int64_t first = ranges->all.first + grains.first * ranges->grain;
    return (Span){first, min_i64(first + ranges->grain, ranges->all.end)};
}
