/* Every cell slides downhill to a pit or an outlet, which cuts the surface into basins. A basin's
 * water level is the least, over all ways out, of the highest pass on the way. Only that step is
 * serial, and it sees basins, not cells (Cordonnier, Bovy and Braun 2019).
 *
 * Slides stop at the borders of bands of rows, so that threads share nothing. That makes a few
 * more basins and changes no level. */
#include "flow/fill.h"

#include "base/parallel.h"
#include "base/sets.h"

enum { BAND_ROWS = 64, OUTLET_BASIN = 0, PIT = NEIGHBOURS, LABELLED };

typedef struct {
    uint32_t a, b, rank; /* two basins, and the float_rank of a pass between them */
} Saddle;

typedef struct {
    const Lattice *lattice;
    const float *height;
    uint32_t *labels;
    uint8_t *pointers; /* the neighbour that a cell slides to, PIT, or LABELLED */
} Basins;

/* Level ground is crossed only northward and westward, so that no slide is a loop. */
SIMD_KERNEL(point_downhill,
            (const float *z, const uint8_t *kind, int64_t stride, int64_t count, float north_bar,
             float south_bar, uint8_t *pointers, int64_t *pits),
            (z, kind, stride, count, north_bar, south_bar, pointers, pits)) {
    int32_t found = 0;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        float lowest = z[x];
        int32_t pointer = PIT;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++) {
            const float other = z[x + neighbour_offset(k, stride)];
            const float barred = k % 4 == 0 ? other : max_f(other, k < 4 ? south_bar : north_bar);
            const bool crosses_level = k > 4 || (k == 4 && !(kind[x] & CELL_WEST_SEAM));
            pointer = (barred < lowest) | (crosses_level & (barred == lowest)) ? k : pointer;
            lowest = min_f(lowest, barred);
        }
        pointer = kind[x] & CELL_FREE ? pointer : LABELLED;
        pointers[x] = (uint8_t)pointer;
        found += pointer == PIT;
    }
    *pits += found;
}

static int64_t band_end(const Lattice *lattice, int64_t band) {
    return min_i64((band + 1) * BAND_ROWS, lattice->height);
}

/* Returns the number of pits. */
static int64_t point_band(const Basins *basins, int64_t band) {
    const Lattice *lattice = basins->lattice;
    const int64_t top = band * BAND_ROWS, end = band_end(lattice, band);
    int64_t pits = 0;
    for (int64_t y = top; y < end; y++) {
        const int64_t row = lattice_at(lattice, 0, y) + lattice->spans[y].first;
        point_downhill(basins->height + row, lattice->kind + row, lattice->stride,
                       lattice->spans[y].end - lattice->spans[y].first,
                       y == top ? INFINITY : -INFINITY, y == end - 1 ? INFINITY : -INFINITY,
                       basins->pointers + row, &pits);
    }
    return pits;
}

static void label_band(const Basins *basins, int64_t band, uint32_t next_label) {
    const Lattice *lattice = basins->lattice;
    uint8_t *pointers = basins->pointers;
    for (int64_t y = band * BAND_ROWS; y < band_end(lattice, band); y++) {
        const int64_t row = lattice_at(lattice, 0, y);
        for (int64_t cell = row + lattice->spans[y].first; cell < row + lattice->spans[y].end;
             cell++) {
            int64_t foot = cell;
            while (pointers[foot] < PIT)
                foot += lattice->step[lattice->kind[foot]][pointers[foot]];
            if (pointers[foot] == PIT) {
                basins->labels[foot] = next_label++;
                pointers[foot] = LABELLED;
            }
            for (int64_t at = cell; at != foot;) {
                const int64_t next = at + lattice->step[lattice->kind[at]][pointers[at]];
                basins->labels[at] = basins->labels[foot];
                pointers[at] = LABELLED;
                at = next;
            }
        }
    }
}

/* Two basins meet in many cells. A small cache keeps only the lowest of most of those. */
enum { CACHE_BITS = 11 };

static void offer_saddle(Saddle *cache, int shift, List *saddles, Saddle saddle) {
    Saddle *slot = &cache[(saddle.a * 0x9e3779b9U + saddle.b * 0x85ebca6bU) >> shift];
    if (slot->a == saddle.a && slot->b == saddle.b) {
        slot->rank = saddle.rank < slot->rank ? saddle.rank : slot->rank;
        return;
    }
    if (slot->a != slot->b)
        LIST_PUSH(saddles, Saddle, *slot);
    *slot = saddle;
}

enum { SCAN_CELLS = 256 };

/* Lists the places, as 4 x + k, where neighbour k of the first four lies in another basin. */
static int find_borders(const uint32_t *labels, int64_t stride, int count, uint16_t *borders) {
    int found = 0;
    for (int x = 0; x < count; x++) {
        UNROLLED
        for (int k = 0; k < 4; k++) {
            borders[found] = (uint16_t)(4 * x + k);
            found += labels[x] != labels[x + neighbour_offset(k, stride)];
        }
    }
    return found;
}

static void find_saddles(const Basins *basins, int64_t band, List *saddles) {
    const Lattice *lattice = basins->lattice;
    const int bits = lattice->width < 64 ? CACHE_BITS / 2 : CACHE_BITS;
    Saddle cache[1 << CACHE_BITS];
    memset(cache, 0, sizeof *cache << bits);
    for (int64_t y = band ? band * BAND_ROWS : -1; y < band_end(lattice, band); y++) {
        const Span span = lattice->spans[max_i64(y, 0)];
        const int64_t margin = !lattice->wrap, end = lattice_at(lattice, span.end + margin, y);
        for (int64_t at = lattice_at(lattice, span.first - margin, y); at < end; at += SCAN_CELLS) {
            uint16_t borders[4 * SCAN_CELLS];
            const int found = find_borders(basins->labels + at, lattice->stride,
                                           (int)min_i64(SCAN_CELLS, end - at), borders);
            for (int i = 0; i < found; i++) {
                const int64_t cell = at + borders[i] / 4;
                const int64_t other = cell + lattice->step[0][borders[i] % 4];
                const uint32_t a = basins->labels[cell], b = basins->labels[other];
                const float pass = max_f(basins->height[cell], basins->height[other]);
                offer_saddle(cache, 32 - bits, saddles,
                             (Saddle){a < b ? a : b, a < b ? b : a, float_rank(pass)});
            }
        }
    }
    for (int i = 0; i < 1 << bits; i++)
        if (cache[i].a != cache[i].b)
            LIST_PUSH(saddles, Saddle, cache[i]);
}

/* A radix sort, which ends in `saddles` since it makes four passes. Each part of the list has
 * places of its own for each digit. */
static void sort_saddles(Saddle *saddles, Saddle *spare, int64_t count) {
    enum { MOST_PARTS = 8, DIGITS = 256 };
    const int64_t parts = min_i64(parallel_threads(count / 8), MOST_PARTS);
    for (int shift = 0; shift < 32; shift += 8) {
        int64_t places[MOST_PARTS][DIGITS], place = 0;
        memset(places, 0, (size_t)parts * sizeof *places);
        PARALLEL_JOBS(count / 8)
        for (int64_t part = 0; part < parts; part++)
            for (int64_t i = count * part / parts, end = count * (part + 1) / parts; i < end; i++)
                places[part][saddles[i].rank >> shift & 0xff]++;
        for (int digit = 0; digit < DIGITS; digit++)
            for (int64_t part = 0; part < parts; part++) {
                place += places[part][digit];
                places[part][digit] = place - places[part][digit];
            }
        PARALLEL_JOBS(count / 8)
        for (int64_t part = 0; part < parts; part++)
            for (int64_t i = count * part / parts, end = count * (part + 1) / parts; i < end; i++)
                spare[places[part][saddles[i].rank >> shift & 0xff]++] = saddles[i];
        Saddle *sorted = spare;
        spare = saddles;
        saddles = sorted;
    }
}

/* Kruskal's algorithm: lakes merge as the water rises, until each one spills to an outlet. */
static Status find_levels(List *list, int64_t basin_count, float *level, Pool *pool) {
    uint32_t *parent = POOL_ARRAY(pool, uint32_t, basin_count);
    uint32_t *ring = POOL_ARRAY(pool, uint32_t, basin_count); /* the next basin of the same lake */
    Saddle *saddles = list->items, *spare = POOL_ARRAY(pool, Saddle, list->count);
    TRY(pool_status(pool));
    sort_saddles(saddles, spare, list->count);
    for (int64_t basin = 0; basin < basin_count; basin++)
        parent[basin] = ring[basin] = (uint32_t)basin;
    level[OUTLET_BASIN] = -INFINITY;
    for (int64_t i = 0; i < list->count; i++) {
        const uint32_t a = sets_root(parent, saddles[i].a), b = sets_root(parent, saddles[i].b);
        const uint32_t low = a < b ? a : b, high = a < b ? b : a, after = ring[high];
        if (a == b)
            continue;
        parent[high] = low;
        if (low != OUTLET_BASIN) {
            ring[high] = ring[low];
            ring[low] = after;
            continue;
        }
        level[high] = rank_float(saddles[i].rank);
        for (uint32_t basin = after; basin != high; basin = ring[basin])
            level[basin] = level[high];
    }
    return OK;
}

static Status fill_basins(const Basins *basins, float *filled, List *saddles, Pool *pool) {
    const Lattice *lattice = basins->lattice;
    const int64_t bands = ceil_div(lattice->height, BAND_ROWS);
    int64_t *first_label = POOL_ARRAY(pool, int64_t, bands + 1);
    List *found = POOL_ARRAY(pool, List, bands);
    TRY(pool_status(pool));
    memory_set(basins->labels, 0, lattice->size * (int64_t)sizeof *basins->labels);
    memory_set(basins->pointers, LABELLED, lattice->size);

    PARALLEL_JOBS(lattice->size)
    for (int64_t band = 0; band < bands; band++)
        first_label[band + 1] = point_band(basins, band);
    first_label[0] = OUTLET_BASIN + 1;
    for (int64_t band = 0; band < bands; band++)
        first_label[band + 1] += first_label[band];
    PARALLEL_JOBS(lattice->size)
    for (int64_t band = 0; band < bands; band++)
        label_band(basins, band, (uint32_t)first_label[band]);
    lattice_mirror(lattice, basins->labels, sizeof *basins->labels);
    PARALLEL_JOBS(lattice->size)
    for (int64_t band = 0; band < bands; band++)
        find_saddles(basins, band, &found[band]);
    TRY(list_gather(saddles, found, bands, sizeof(Saddle)));

    float *level = POOL_ARRAY(pool, float, first_label[bands]);
    TRY(pool_status(pool));
    TRY(find_levels(saddles, first_label[bands], level, pool));
    PARALLEL_FOR(row, 0, ceil_div(lattice->size, lattice->stride), lattice->size) {
        const int64_t first = row * lattice->stride;
        for (int64_t cell = first; cell < min_i64(first + lattice->stride, lattice->size); cell++)
            filled[cell] = max_f(level[basins->labels[cell]], basins->height[cell]);
    }
    return OK;
}

Status flow_fill(const Lattice *lattice, const float *height, float *filled, uint32_t *labels,
                 uint8_t *pointers) {
    const Basins basins = {lattice, height, labels, pointers};
    Pool pool = {0};
    List saddles = {0};
    const Status status = fill_basins(&basins, filled, &saddles, &pool);
    list_free(&saddles);
    pool_free(&pool);
    return status;
}
