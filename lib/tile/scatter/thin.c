#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/seam.h"
#include "tile/scatter/scatter.h"

enum { PLOTS = SCATTER_CHUNK_M / SCATTER_PLOT_M, PLOT_BITS = 8, CHUNK_BITS = 26 };
#define ORIGIN_M 0x1p30 /* keeps the numbers of plots off the map's edge above 0 */

/* Seedlings sorted by plot, with a table from each plot that has any to its first. */
typedef struct {
    Seedling *all;
    int64_t count, *firsts, mask;
    double turn_m; /* round the world, or 0 */
} Nursery;

int64_t scatter_plot(double east_m, double north_m) {
    const int64_t x = (int64_t)((east_m + ORIGIN_M) / SCATTER_PLOT_M),
                  y = (int64_t)((north_m + ORIGIN_M) / SCATTER_PLOT_M);
    return ((y / PLOTS << CHUNK_BITS) + x / PLOTS) << PLOT_BITS | (y % PLOTS * PLOTS + x % PLOTS);
}

static int compare_seedlings(const void *first, const void *second) {
    const Seedling *a = first, *b = second;
    if (a->plot != b->plot)
        return COMPARE(a->plot, b->plot);
    if (a->luck != b->luck)
        return COMPARE(a->luck, b->luck);
    return COMPARE(a->spacing_m, b->spacing_m);
}

static int64_t *slot_of(const Nursery *nursery, int64_t plot) {
    for (int64_t at = (int64_t)((uint64_t)plot * 0x9e3779b97f4a7c15U >> 24);; at++) {
        int64_t *slot = &nursery->firsts[at & nursery->mask];
        if (!*slot || nursery->all[*slot - 1].plot == plot)
            return slot;
    }
}

static double around(const Nursery *nursery, double east_m) {
    return seam_wrap(east_m, nursery->turn_m);
}

static bool are_within(const Nursery *nursery, const Instance *a, const Instance *b,
                       double apart_m) {
    const double half_m = nursery->turn_m / 2, north = a->north_m - b->north_m;
    if (fabs(north) >= apart_m)
        return false;
    const double east = around(nursery, a->east_m - b->east_m + half_m) - half_m;
    return east * east + north * north < apart_m * apart_m;
}

/* Whether its foot meets that of one with a wider spacing. It does not matter whether that one is
 * kept, or a chain of them could reach across any apron. */
static bool is_crowded(const Nursery *nursery, const Seedling *own, double widest_m) {
    const double reach_m = own->blocks_m + widest_m;
    const Instance *at = &own->instance;
    int64_t seen[6], count = 0;
    for (int i = 0; i < COUNT_OF(seen); i++) { /* the middle, since the seam cuts a plot short */
        const int64_t plot = scatter_plot(around(nursery, at->east_m + (i % 3 - 1) * reach_m),
                                          at->north_m + (i < 3 ? -reach_m : reach_m));
        bool again = false;
        for (int64_t j = 0; j < count; j++)
            again |= seen[j] == plot;
        seen[count++] = plot;
        const int64_t first = again ? -1 : *slot_of(nursery, plot) - 1;
        for (int64_t j = first; j >= 0 && j < nursery->count && nursery->all[j].plot == plot; j++) {
            const Seedling *other = &nursery->all[j];
            if (other->spacing_m > own->spacing_m &&
                are_within(nursery, at, &other->instance, own->blocks_m + other->blocks_m))
                return true;
        }
    }
    return false;
}

/* Shares differ by at most one, and the larger ones are spread as in an ordered dither. */
static int64_t share_of_plot(int64_t budget, int64_t plot) {
    const int64_t x = plot % PLOTS, y = plot / PLOTS % PLOTS;
    int64_t turn = 0;
    for (int bit = 0; bit < PLOT_BITS / 2; bit++)
        turn = turn << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (budget >> PLOT_BITS) + (turn < (budget & ((1 << PLOT_BITS) - 1)));
}

static void find_crowded(const Frame *frame, const Scatter *scatter, Nursery *nursery,
                         Landmark *near) {
    int64_t near_count = 0;
    const double middle_m = ((double)frame->column + (double)frame->width / 2) * frame->cell_m;
    const double level_m =
        ((double)(frame->world_height - frame->row) - (double)frame->height / 2) * frame->cell_m;
    for (int64_t i = 0; i < scatter->landmark_count; i++)
        if (are_within(nursery, &scatter->landmarks[i].instance,
                       &(Instance){.east_m = middle_m, .north_m = level_m},
                       (double)(frame->width + frame->height) * frame->cell_m / 2 +
                           scatter->landmarks[i].clear_m))
            near[near_count++] = scatter->landmarks[i];
    float widest_m = 0;
    for (int64_t i = nursery->count - 1; i >= 0; i--) {
        widest_m = max_f(widest_m, nursery->all[i].blocks_m);
        if (!i || nursery->all[i - 1].plot != nursery->all[i].plot)
            *slot_of(nursery, nursery->all[i].plot) = i + 1;
    }
    PARALLEL_CELLS(nursery->count)
    for (int64_t i = 0; i < nursery->count; i++) {
        Seedling *own = &nursery->all[i];
        if (isinf(own->spacing_m))
            continue;
        own->crowded = is_crowded(nursery, own, widest_m);
        for (int64_t j = 0; j < near_count && !own->crowded; j++)
            own->crowded = are_within(nursery, &own->instance, &near[j].instance, near[j].clear_m);
    }
}

static void sort_by_plot(List *seedlings) {
    Seedling *all = seedlings->items;
    for (int64_t i = 0; i < seedlings->count; i++)
        all[i].plot = scatter_plot(all[i].instance.east_m, all[i].instance.north_m);
    list_sort(seedlings, sizeof *all, compare_seedlings);
}

Status scatter_thin(const Frame *frame, const Scatter *scatter, List *seedlings, List *items,
                    ScatterTally *tally) {
    sort_by_plot(seedlings);
    Nursery nursery = {.all = seedlings->items, .count = seedlings->count, .mask = 1};
    nursery.turn_m = frame_turn_m(frame);
    while (nursery.mask <= nursery.count * 5 / 4)
        nursery.mask = 2 * nursery.mask + 1;
    Pool pool = {0};
    nursery.firsts = POOL_ARRAY(&pool, int64_t, nursery.mask + 1);
    Landmark *near = POOL_ARRAY(&pool, Landmark, scatter->landmark_count + 1);
    const Status status = pool_status(&pool);
    if (!status.failed)
        find_crowded(frame, scatter, &nursery, near);
    pool_free(&pool);
    TRY(status);
    for (int64_t i = 0, left = 0; i < nursery.count; i++) {
        const Seedling *own = &nursery.all[i];
        if (!i || own[-1].plot != own->plot)
            left = share_of_plot(scatter->budget, own->plot);
        const bool fits = isinf(own->spacing_m) || (!own->crowded && left-- > 0);
        tally->over_budget += own->in_core && !own->crowded && !fits;
        if (own->in_core && fits)
            LIST_PUSH(items, Instance, own->instance);
    }
    return list_status(items);
}
