/* Kahn's order on several threads. The rows are cut into bands, and even and odd bands take
 * turns, so a band can write into its idle neighbours with no lock. A cell that becomes ready in
 * another band waits in that band's inbox for its next turn. Each turn's cells are kept as a
 * segment of the order, and a climb replays the turns backwards. */
#include "flow/network.h"

#include "base/parallel.h"
#include "flow/split.h"

enum {
    BANDS_PER_THREAD = 8,
    MIN_BAND_ROWS = 16,
    TILE_ROWS = 32, /* sources are queued a tile at a time, which keeps the work in cache */
    TILE_COLUMNS = 64,
    SOURCE = FLOW_COUNT_MASK, /* in place of a donor count of 0, which means "queued" */
};
#define BATCH_START 0x80000000U
#define MAX_BAND_CELLS ((int64_t)1 << 30)

typedef struct Band {
    int64_t top, bottom;
    int64_t base;     /* the order holds cell indices less this */
    uint32_t *order;  /* its part of the network's, which serves as the queue too */
    int64_t done;     /* entries so far */
    int64_t recorded; /* of those, how many are in segments */
    List inbox[2];    /* of int64_t, from the north and from the south */
} Band;

typedef struct {
    int64_t band, first, end, turn;
} Segment;

Status network_create(Network *network, const Lattice *lattice, Pool *pool) {
    const int threads = parallel_threads(lattice->size);
    int64_t rows = threads > 1 ? ceil_div(lattice->height, (int64_t)BANDS_PER_THREAD * threads)
                               : lattice->height;
    rows = clamp_i64(rows, MIN_BAND_ROWS, MAX_BAND_CELLS / lattice->stride);
    const int64_t count = ceil_div(lattice->height, rows);
    *network = (Network){.lattice = lattice, .band_count = count};
    network->receivers = POOL_ARRAY(pool, uint8_t, lattice->size);
    network->flow = POOL_ARRAY(pool, uint64_t, lattice->size);
    /* A band's queue also holds, for a moment, cells of the row on either side. */
    network->order = POOL_ARRAY(pool, uint32_t, lattice->size + 2 * count * lattice->stride);
    network->bands = POOL_ARRAY(pool, Band, count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++)
        network->bands[i] = (Band){.top = i * rows,
                                   .bottom = min_i64((i + 1) * rows, lattice->height),
                                   .base = lattice_at(lattice, -1, i * rows - 1),
                                   .order = network->order + i * (rows + 2) * lattice->stride};
    return OK;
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
            (const uint8_t *receivers, const uint8_t *kind, const float *rain, int64_t stride,
             int64_t count, uint64_t *flow),
            (receivers, kind, rain, stride, count, flow)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        uint8_t donors = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            donors =
                (uint8_t)(donors + (receivers[x + neighbour_offset(k, stride)] >> (k ^ 4) & 1));
        const uint32_t own = rain ? 0 : 1U << FLOW_UNIT_BITS;
        flow[x] = kind[x] & CELL_FREE ? own | (donors ? donors : SOURCE) : donors + 1U;
    }
    for (int64_t x = 0; rain && x < count; x++)
        flow[x] +=
            (uint64_t)(uint32_t)(int32_t)(rain[x] * (1 << (FLOW_UNIT_BITS - FLOW_COUNT_BITS)))
            << FLOW_COUNT_BITS;
}

static void start_flows(const Network *network, const float *rain) {
    const Lattice *lattice = network->lattice;
    lattice_mirror(lattice, network->receivers, 1);
    PARALLEL_ROWS(lattice->size)
    for (int64_t y = -1; y <= lattice->height; y++) {
        const Span span = lattice->spans[clamp_i64(y, 0, lattice->height - 1)];
        const int64_t at = lattice_at(lattice, span.first - 1, y);
        start_row(network->receivers + at, lattice->kind + at, rain ? rain + at : NULL,
                  lattice->stride, span.end - span.first + 2, network->flow + at);
    }
}

static uint32_t *queue_sources(const Network *network, const Band *band, const float *height,
                               int64_t tile, uint32_t *tail) {
    const Lattice *lattice = network->lattice;
    const int64_t across = ceil_div(lattice->width, TILE_COLUMNS);
    const int64_t left = tile % across * TILE_COLUMNS, top = band->top + tile / across * TILE_ROWS;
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
    const int64_t tiles = ceil_div(lattice->width, TILE_COLUMNS) *
                          (is_first ? ceil_div(band->bottom - band->top, TILE_ROWS) : 0);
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

static bool has_mail(const Band *band) {
    return band->inbox[0].count || band->inbox[1].count;
}

Status network_accumulate(Network *network, const float *height, Split split, const float *rain) {
    Band *bands = network->bands;
    const int64_t count = network->band_count;
    start_flows(network, rain);
    network->segments.count = 0;
    for (int64_t i = 0; i < count; i++)
        bands[i].done = bands[i].recorded = 0;
    for (int64_t turn = 0;; turn++) {
        int64_t busy = 0;
        for (int64_t i = turn % 2; i < count; i += 2)
            busy += turn < 2 || has_mail(&bands[i]);
        if (!busy)
            break;
        PARALLEL_JOBS(busy > 1 ? network->lattice->size : 0)
        for (int64_t i = turn % 2; i < count; i += 2)
            take_turn(network, &bands[i], turn < 2, height, split);
        for (int64_t i = turn % 2; i < count; i += 2) {
            if (bands[i].done > bands[i].recorded)
                LIST_PUSH(&network->segments, Segment,
                          (Segment){i, bands[i].recorded, bands[i].done, turn});
            bands[i].recorded = bands[i].done;
        }
    }
    for (int64_t i = 0; i < 2 * count; i++)
        TRY(list_status(&bands[i / 2].inbox[i % 2]));
    return list_status(&network->segments);
}

static void climb_segment(const Band *band, const Segment *segment, Climber *visit, void *context) {
    int64_t cells[BATCH];
    int count = 0;
    for (int64_t i = segment->end - 1; i >= segment->first; i--) {
        cells[count++] = band->base + (band->order[i] & ~BATCH_START);
        if (band->order[i] & BATCH_START) {
            visit(context, cells, count);
            count = 0;
        }
    }
}

void network_climb(const Network *network, Climber *visit, void *context) {
    const Segment *segments = network->segments.items;
    for (int64_t end = network->segments.count; end > 0;) {
        int64_t first = end, cells = 0;
        for (; first > 0 && segments[first - 1].turn == segments[end - 1].turn; first--)
            cells += segments[first - 1].end - segments[first - 1].first;
        PARALLEL_JOBS(end - first > 1 && cells > 512 ? network->lattice->size : 0)
        for (int64_t i = first; i < end; i++)
            climb_segment(&network->bands[segments[i].band], &segments[i], visit, context);
        end = first;
    }
}
