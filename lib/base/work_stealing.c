#include "base/work_stealing.h"

#include "base/numeric.h"

/* Taking a grain waits for all of a thread's pending loads and stores, so it should hold many
 * cells. A stretch still has enough of them for the threads to finish together. */
enum { GRAIN_CELLS = 1 << 13, FEWEST_GRAINS = 64, MOST_GRAINS = 1024 };

static uint64_t pack(int64_t first, int64_t end) {
    return (uint64_t)first << 32 | (uint64_t)end;
}

static Turns unpack(uint64_t grains) {
    return (Turns){(int64_t)(grains >> 32), (int64_t)(grains & UINT32_MAX)};
}

static int64_t length(uint64_t grains) {
    return unpack(grains).end - unpack(grains).first;
}

Stretches *stretches_cut(Stretches *stretches, Turns all, int threads, int64_t cells) {
    const int64_t count = min_i64(threads, MOST_STRETCHES), turns = max_i64(all.end - all.first, 0);
    stretches->all = all;
    stretches->count = (int)count;
    const int64_t each = clamp_i64(cells / (count * GRAIN_CELLS), FEWEST_GRAINS, MOST_GRAINS);
    stretches->grain = 1 + (count > 1 ? turns / (count * each) : turns);
    const int64_t grains = ceil_div(turns, stretches->grain);
    for (int64_t i = 0; i < count; i++)
        atomic_init(&stretches->left[i].grains, pack(grains * i / count, grains * (i + 1) / count));
    return stretches;
}

/* Gives the grains that it took from another's stretch, or none if all are empty. */
static Turns take_over(Stretches *stretches) {
    for (;;) {
        uint64_t longest = 0;
        int owner = 0;
        for (int i = 0; i < stretches->count; i++) {
            const uint64_t grains = stretches->left[i].grains;
            owner = length(grains) > length(longest) ? i : owner;
            longest = length(grains) > length(longest) ? grains : longest;
        }
        const Turns all = unpack(longest);
        const int64_t middle = (all.first + all.end) / 2;
        if (!longest || atomic_compare_exchange_weak(&stretches->left[owner].grains, &longest,
                                                     pack(all.first, middle)))
            return (Turns){middle, all.end};
    }
}

Turns stretches_take(Stretches *stretches, int own) {
    _Atomic uint64_t *left = &stretches->left[own].grains;
    /* This may carry an empty stretch's first past its end, which is empty still. */
    Turns grains = unpack(atomic_fetch_add(left, pack(1, 0)));
    if (grains.first >= grains.end) {
        grains = take_over(stretches);
        *left = pack(grains.first + 1, grains.end);
    }
    if (grains.first >= grains.end)
        return (Turns){0, 0};
    const int64_t first = stretches->all.first + grains.first * stretches->grain;
    return (Turns){first, min_i64(first + stretches->grain, stretches->all.end)};
}
