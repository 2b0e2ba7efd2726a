/* Kahn's order on several threads. The rows are cut into bands, and a band takes a turn only while
 * its neighbours are idle, so it can write into them with no lock. Every second band is a mere
 * strip, so that the wide ones can all run at once. A cell that becomes ready in another band waits
 * in that band's inbox for its next turn. Each turn's cells are kept as a segment of the order, and
 * a climb replays the turns backwards, and a descent forwards. */
#include "flow/network.h"

#include "base/parallel.h"
#include "base/scheduler.h"
#include "flow/bands.h"
#include "flow/split.h"

enum {
    MIN_BAND_ROWS = 16,
    STRIP_ROWS = 2, /* one for each neighbour to write into */
    TILE_ROWS = 32, /* sources are queued a tile at a time, which keeps the work in cache */
    TILE_COLUMNS = 64,
    STACK_TILES =
        8, /* go down so many, then across: the tiles that flow runs back into are fresh */
    SOURCE = FLOW_COUNT_MASK, /* in place of a donor count of 0, which means "queued" */
};
#define LARGE_SHARES 0.84 /* of the cells */
#define MAX_BAND_CELLS ((int64_t)1 << 30)

static int64_t most_band_rows(const Lattice *lattice) {
    return MAX_BAND_CELLS / lattice->stride;
}

static int64_t wanted_shares(const Lattice *lattice) {
    const int threads = parallel_threads(lattice->size);
    return threads > 1 ? 2 * (int64_t)threads : 1;
}

Status network_create(Network *network, const Lattice *lattice, Pool *pool) {
    const int64_t room = 2 * (wanted_shares(lattice) + lattice->height / most_band_rows(lattice));
    *network = (Network){.lattice = lattice, .band_room = room};
    network->receivers = POOL_ARRAY(pool, uint8_t, lattice->size);
    network->flow = POOL_ARRAY(pool, uint64_t, lattice->size);
    /* A band's queue also holds, for a moment, cells of the row on either side. */
    network->order = POOL_ARRAY(pool, uint32_t, lattice->size + 2 * room * lattice->stride);
    network->bands = POOL_ARRAY(pool, Band, room);
    network->skews = lattice->breadth ? POOL_ARRAY(pool, Skew, lattice->height) : NULL;
    return pool_status(pool);
}

/* The part of the free cells that the first `share` wide bands hold. All that lies downstream of a
 * cut waits for a later turn, where it costs twice as much, so the cuts are few: each thread has
 * one large band, and as many ever smaller ones let the threads finish together. */
static double end_of_share(int64_t share, int64_t shares) {
    const double done = 2 * (double)share / (double)shares, small = done - 1;
    return small <= 0 ? LARGE_SHARES * done
                      : LARGE_SHARES + (1 - LARGE_SHARES) * small * (3 - small) / 2;
}

static void cut_bands(Network *network) {
    const Lattice *lattice = network->lattice;
    const int64_t shares = network->band_room / 2 - lattice->height / most_band_rows(lattice);
    uint32_t *free_cells = network->order;
    int64_t total = 0, seen = 0, share = 1;
    PARALLEL_FOR_WITH(y, 0, lattice->height, lattice->size, reduction(+ : total)) {
        const Span row = lattice_row(lattice, y);
        uint32_t count = 0;
        for (int64_t cell = row.first; cell < row.end; cell++)
            count += lattice->kind[cell] & CELL_FREE;
        total += free_cells[y] = count;
    }
    for (int64_t top = 0, y = 1; y <= lattice->height; y++) {
        seen += free_cells[y - 1];
        const bool is_strip = network->band_count % 2;
        const bool is_full = !is_strip && share < shares && y - top >= MIN_BAND_ROWS &&
                             (double)seen >= (double)total * end_of_share(share, shares);
        if (!is_full && y < lattice->height &&
            y - top < (is_strip ? STRIP_ROWS : most_band_rows(lattice)))
            continue;
        const int64_t i = network->band_count++;
        network->bands[i] = (Band){.top = top,
                                   .bottom = y,
                                   .base = lattice_at(lattice, -1, top - 1),
                                   .order = network->order + (top + 2 * i) * lattice->stride};
        share += is_full;
        top = y;
    }
}

void network_free(Network *network) {
    for (int64_t i = 0; network->bands && i < network->band_count; i++) {
        list_free(&network->bands[i].inbox[0]);
        list_free(&network->bands[i].inbox[1]);
    }
    list_free(&network->segments);
    network->bands = NULL;
}

/* An outlet waits for one donor more than it has, so it is never queued. */
SIMD_KERNEL(start_row,
            (const uint8_t *receivers, const uint8_t *kind, const float *rain, float breadth,
             int64_t stride, int64_t count, uint64_t *flow),
            (receivers, kind, rain, breadth, stride, count, flow)) {
    const float unit = breadth * (1 << (FLOW_UNIT_BITS - FLOW_COUNT_BITS));
    const uint32_t own = rain ? 0 : (uint32_t)(unit + 0.5F) << FLOW_COUNT_BITS;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        uint8_t donors = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            donors =
                (uint8_t)(donors + (receivers[x + neighbour_offset(k, stride)] >> (k ^ 4) & 1));
        flow[x] = kind[x] & CELL_FREE ? own | (donors ? donors : SOURCE) : donors + 1U;
    }
    for (int64_t x = 0; rain && x < count; x++)
        flow[x] += (uint64_t)(uint32_t)(int32_t)(rain[x] * unit) << FLOW_COUNT_BITS;
}

static void start_flows(const Network *network, const float *rain) {
    const Lattice *lattice = network->lattice;
    lattice_mirror(lattice, network->receivers, 1);
    PARALLEL_FOR(y, -1, lattice->height + 1, lattice->size) {
        const int64_t row = clamp_i64(y, 0, lattice->height - 1);
        const Span span = lattice->spans[row];
        const int64_t at = lattice_at(lattice, span.first - 1, y);
        start_row(network->receivers + at, lattice->kind + at, rain ? rain + at : NULL,
                  lattice->breadth ? lattice->breadth[row] : 1, lattice->stride,
                  span.end - span.first + 2, network->flow + at);
    }
}

static uint32_t *queue_sources(const Network *network, const Band *band, const float *height,
                               int64_t tile, uint32_t *tail) {
    const Lattice *lattice = network->lattice;
    const int64_t across = ceil_div(lattice->width, TILE_COLUMNS), stack = tile / STACK_TILES;
    const int64_t left = stack % across * TILE_COLUMNS;
    const int64_t top = band->top + (stack / across * STACK_TILES + tile % STACK_TILES) * TILE_ROWS;
    const uint64_t *flow = network->flow + band->base;
    for (int64_t y = top; y < min_i64(top + TILE_ROWS, band->bottom); y++) {
        const int64_t row = lattice_at(lattice, 0, y) - band->base;
        const int64_t end = row + min_i64(left + TILE_COLUMNS, lattice->spans[y].end);
        const int64_t first = row + max_i64(left, lattice->spans[y].first);
        /* The routing will want all of this tile, in an order that no prefetcher can guess. */
        for (int64_t at = band->base + first; at < band->base + end; at += 16) {
            __builtin_prefetch(height + at);
            __builtin_prefetch(lattice->kind + at);
            __builtin_prefetch(network->receivers + at);
        }
        for (int64_t at = first; at < end; at++) {
            *tail = (uint32_t)at;
            tail += (flow[at] & FLOW_COUNT_MASK) == SOURCE;
        }
    }
    return tail;
}

static void take_turn(const Network *network, Band *band, bool is_first, const float *height,
                      Split split) {
    const Lattice *lattice = network->lattice;
    const int64_t north = lattice_at(lattice, -1, band->top);
    const int64_t south = lattice_at(lattice, -1, band->bottom), base = band->base;
    const int64_t stacks = ceil_div(lattice->width, TILE_COLUMNS) *
                           ceil_div(band->bottom - band->top, (int64_t)STACK_TILES * TILE_ROWS);
    const int64_t tiles = is_first ? stacks * STACK_TILES : 0;
    uint32_t *done = band->order + band->done, *head = done, *tail = done;
    for (List *inbox = band->inbox; inbox < band->inbox + 2; inbox++)
        while (inbox->count)
            *tail++ = (uint32_t)(((const int64_t *)inbox->items)[--inbox->count] - base);
    for (int64_t tile = 0; tile < tiles || head < tail;) {
        if (tile < tiles && tail - head < BATCH) {
            tail = queue_sources(network, band, height, tile++, tail);
            continue;
        }
        int64_t cells[BATCH];
        int count = 0;
        for (; head < tail && count < BATCH; head++) {
            const int64_t cell = base + *head;
            if (cell < north) {
                LIST_PUSH(&band[-1].inbox[1], int64_t, cell);
            } else if (cell >= south) {
                LIST_PUSH(&band[1].inbox[0], int64_t, cell);
            } else {
                *done++ = *head | (count ? 0 : BATCH_START);
                cells[count++] = cell;
            }
        }
        if (count)
            tail = split_batch(network, height, split, cells, count, base, tail);
    }
    band->done = done - band->order;
}

typedef struct {
    Network *network;
    const float *height;
    Split split;
} Descending;

/* Every band has a first turn, and then those with the most waiting go first. */
static int64_t claim_turn(void *context) {
    const Network *network = ((const Descending *)context)->network;
    Band *bands = network->bands;
    int64_t best = NO_JOB, most = 0;
    for (int64_t i = 0; i < network->band_count; i++) {
        if (bands[i].is_busy || (i > 0 && bands[i - 1].is_busy) ||
            (i + 1 < network->band_count && bands[i + 1].is_busy))
            continue;
        const int64_t waiting = bands[i].has_begun
                                    ? bands[i].inbox[0].count + bands[i].inbox[1].count
                                    : INT64_MAX - i % 2;
        best = waiting > most ? i : best;
        most = max_i64(most, waiting);
    }
    if (best != NO_JOB)
        bands[best].is_busy = true;
    return best;
}

static void work_turn(void *context, int64_t index) {
    const Descending *d = context;
    Band *band = &d->network->bands[index];
    take_turn(d->network, band, !band->has_begun, d->height, d->split);
}

/* Of the segments that a climb will hold back for the band's next one. */
static int64_t longest_chain(const Network *network, int64_t index) {
    const Segment *segments = network->segments.items;
    int64_t longest = 0;
    for (int64_t i = max_i64(index - 1, 0); i < min_i64(index + 2, network->band_count); i++)
        if (network->bands[i].last != NO_JOB)
            longest = max_i64(longest, segments[network->bands[i].last].chain);
    return longest;
}

static void finish_turn(void *context, int64_t index) {
    Network *network = ((const Descending *)context)->network;
    Band *band = &network->bands[index];
    if (band->done > band->recorded) {
        const int64_t chain = band->done - band->recorded + longest_chain(network, index);
        LIST_PUSH(&network->segments, Segment,
                  (Segment){band->recorded, band->done, band->last, NO_JOB, chain});
        Segment *segments = network->segments.items;
        *(band->last == NO_JOB ? &band->first : &segments[band->last].next) =
            network->segments.count - 1;
        band->last = network->segments.count - 1;
    }
    band->recorded = band->done;
    band->has_begun = true;
    band->is_busy = false;
}

Status network_accumulate(Network *network, const float *height, Split split, const float *rain) {
    static const Scheduler scheduler = {claim_turn, work_turn, finish_turn};
    if (!network->band_count)
        cut_bands(network);
    start_flows(network, rain);
    for (int64_t y = 0; network->skews && y < network->lattice->height; y++)
        network->skews[y] = split_skew(network->lattice->breadth[y], split);
    network->segments.count = 0;
    Band *bands = network->bands;
    for (Band *band = bands; band < bands + network->band_count; band++) {
        band->done = band->recorded = 0;
        band->first = band->last = NO_JOB;
        band->has_begun = false;
    }
    scheduler_run(&scheduler, parallel_team(network->lattice->size),
                  &(Descending){network, height, split});
    for (int64_t i = 0; i < 2 * network->band_count; i++)
        TRY(list_status(&bands[i / 2].inbox[i % 2]));
    return list_status(&network->segments);
}
