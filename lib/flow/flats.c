/* Each flat is searched from its exits, lowest bed first, and a cell drains to the one that found
 * it. Flats at different levels never touch, so each level is a job of its own. */
#include "flow/flats.h"

#include "base/hash.h"
#include "base/heap.h"
#include "base/parallel.h"

enum { SPHERE_STEP = 32 }; /* the cost of a cell of the equator, to tell narrow ones apart */

typedef struct {
    int64_t cell;
    float level;
    uint8_t receivers;
} Exit;

typedef struct {
    uint64_t key; /* the bed's rank, then the cost of the way from the exit */
    int64_t cell;
} Visit;

typedef struct {
    const Lattice *lattice;
    const float *filled, *bed;
    int64_t column, row;
    uint8_t *receivers;
} Flats;

static bool precedes(const void *first, const void *second) {
    return ((const Visit *)first)->key < ((const Visit *)second)->key;
}

static bool is_stuck(const Flats *flats, int64_t cell) {
    return (flats->lattice->kind[cell] & CELL_FREE) & (flats->receivers[cell] == 0);
}

/* Costs that vary widely from cell to cell hide the grid's eight directions. */
static uint32_t crossing_cost(const Flats *flats, int64_t cell, int k) {
    const int64_t offset = cell - lattice_at(flats->lattice, 0, 0), stride = flats->lattice->stride;
    const uint32_t random = hash_at(0, (int32_t)(flats->column + offset % stride),
                                    (int32_t)(flats->row + offset / stride)) >>
                            29;
    const uint32_t length =
        flats->lattice->breadth
            ? 1 + (uint32_t)(SPHERE_STEP *
                             neighbour_distance(k, lattice_breadth(flats->lattice, cell)))
        : k & 1 ? 3
                : 2;
    return (1 + random * random) * length;
}

static void find_exits(const Flats *flats, int64_t y, List *exits) {
    const Lattice *lattice = flats->lattice;
    const int64_t row = lattice_at(lattice, 0, y);
    for (int64_t cell = row + lattice->spans[y].first; cell < row + lattice->spans[y].end; cell++) {
        if (!is_stuck(flats, cell))
            continue;
        unsigned receivers = 0;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = cell + lattice->step[lattice->kind[cell]][k];
            receivers |=
                (unsigned)((flats->filled[other] == flats->filled[cell]) & !is_stuck(flats, other))
                << k;
        }
        const unsigned nearest = receivers & 0x55 ? receivers & 0x55 : receivers;
        if (nearest)
            LIST_PUSH(exits, Exit,
                      (Exit){cell, flats->filled[cell], (uint8_t)(nearest & -nearest)});
    }
}

/* Returns the bytes of memory that were refused. */
static double search_level(const Flats *flats, const Exit *exits, const Exit *end) {
    const Lattice *lattice = flats->lattice;
    List heap = {0};
    for (const Exit *way = exits; way < end && way->level == exits->level; way++) {
        flats->receivers[way->cell] = way->receivers;
        heap_push(&heap, &(Visit){(uint64_t)float_rank(flats->bed[way->cell]) << 32, way->cell},
                  sizeof(Visit), precedes);
    }
    while (heap.count) {
        Visit visit;
        heap_pop(&heap, &visit, sizeof visit, precedes);
        const int64_t *step = lattice->step[lattice->kind[visit.cell]];
        unsigned stuck = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            stuck |= (unsigned)is_stuck(flats, visit.cell + step[k]) << k;
        for (; stuck; stuck &= stuck - 1) {
            const int k = __builtin_ctz(stuck);
            const int64_t cell = visit.cell + step[k];
            const uint64_t rank = float_rank(flats->bed[cell]);
            const uint32_t cost =
                rank == visit.key >> 32 ? (uint32_t)visit.key + crossing_cost(flats, cell, k) : 0;
            flats->receivers[cell] = (uint8_t)(1 << (k ^ 4));
            heap_push(&heap, &(Visit){rank << 32 | cost, cell}, sizeof(Visit), precedes);
        }
    }
    const double refused = heap.refused_bytes;
    list_free(&heap);
    return refused;
}

static int compare_exits(const void *a, const void *b) {
    const Exit *p = a, *q = b;
    return p->level != q->level ? COMPARE(p->level, q->level) : COMPARE(p->cell, q->cell);
}

static Status drain(const Flats *flats, List *all, Pool *pool) {
    const Lattice *lattice = flats->lattice;
    List *by_row = POOL_ARRAY(pool, List, lattice->height);
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        find_exits(flats, y, &by_row[y]);
    TRY(list_gather(all, by_row, lattice->height, sizeof(Exit)));
    list_sort(all, sizeof(Exit), compare_exits);
    const Exit *exits = all->items;
    double refused = 0;
    PARALLEL_FOR_WITH(i, 0, all->count, lattice->size, reduction(max : refused))
        if (i == 0 || exits[i].level != exits[i - 1].level)
            refused = fmax(refused, search_level(flats, exits + i, exits + all->count));
    all->refused_bytes = refused;
    return list_status(all);
}

Status flow_drain_flats(const Lattice *lattice, const float *filled, const float *bed,
                        int64_t column, int64_t row, uint8_t *receivers) {
    const Flats flats = {lattice, filled, bed, column, row, receivers};
    Pool pool = {0};
    List exits = {0};
    const Status status = drain(&flats, &exits, &pool);
    list_free(&exits);
    pool_free(&pool);
    return status;
}
