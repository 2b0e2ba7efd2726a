/* A step first builds every hollow up to its water's level. Where the rivers brought too little for
 * that, what they did bring is laid from their mouths outward, each over an area that goes with its
 * load, and the rest stays under water. */
#include "base/heap.h"
#include "world/solver/sediment.h"

/* In `work`. */
enum { OUTSIDE, BARE, FILLED };

typedef struct {
    float cost;          /* the area that its river has covered on getting here, over its load */
    float per_load;      /* of that river */
    int32_t east, south; /* of its mouth, in cells */
    int64_t cell;
} Advance;

typedef struct {
    Sediment *sediment;
    const Level *level;
    List cells, front;
} Hollow;

static bool advances_first(const void *first, const void *second) {
    return ((const Advance *)first)->cost < ((const Advance *)second)->cost;
}

/* Whether a cell owes, or was raised only to keep it level with the water. */
static bool is_in_hollow(const Hollow *hollow, int64_t cell) {
    const Level *level = hollow->level;
    const Cargo load = hollow->sediment->loads[cell];
    if (!(level->lattice.kind[cell] & CELL_FREE))
        return false;
    return load.other > 0 || load.amount < 0 ||
           (level->height[cell] > hollow->sediment->top[cell] &&
            level->height[cell] <= just_above(level->height[level_lowest_receiver(level, cell)]));
}

static float room_of(const Hollow *hollow, int64_t cell) {
    return level_area(hollow->level, cell) *
           max_f(hollow->level->height[cell] - hollow->sediment->top[cell], 0);
}

/* Lists the hollow around a cell, and its mouths. Returns what there is to lay in it. */
static double survey(Hollow *hollow, int64_t start) {
    const Level *level = hollow->level;
    const Cargo *loads = hollow->sediment->loads;
    double supply = 0;
    hollow->cells.count = hollow->front.count = 0;
    level->work[start] = BARE;
    LIST_PUSH(&hollow->cells, int64_t, start);
    for (int64_t i = 0; i < hollow->cells.count; i++) {
        const int64_t cell = ((const int64_t *)hollow->cells.items)[i];
        float inflow = 0;
        supply += room_of(hollow, cell) - (double)loads[cell].other / LOAD_UNITS_PER_M;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = lattice_beside(&level->lattice, cell, k);
            if (level->work[next] != OUTSIDE)
                continue;
            if (is_in_hollow(hollow, next)) {
                level->work[next] = BARE;
                LIST_PUSH(&hollow->cells, int64_t, next);
            } else if (level->network.receivers[next] >> (k ^ 4) & 1) {
                inflow += (float)loads[next].amount /
                          (float)__builtin_popcount(level->network.receivers[next]);
            }
        }
        if (inflow > 0 || i == 0) {
            const float per_load = 1 / max_f(inflow, 1);
            heap_push(&hollow->front, &(Advance){per_load, per_load, 0, 0, cell}, sizeof(Advance),
                      advances_first);
        }
    }
    return supply;
}

static void spread(Hollow *hollow, double supply) {
    const Level *level = hollow->level;
    while (hollow->front.count && supply > 0) {
        Advance at;
        heap_pop(&hollow->front, &at, sizeof at, advances_first);
        if (level->work[at.cell] != BARE)
            continue;
        level->work[at.cell] = FILLED;
        supply -= room_of(hollow, at.cell);
        level->height[at.cell] += (float)fmin(supply, 0) / level_area(level, at.cell);
        for (int k = 0; k < NEIGHBOURS; k++) {
            Advance next = {0, at.per_load, at.east + (int32_t)neighbour_east(k),
                            at.south + (int32_t)neighbour_south(k),
                            lattice_beside(&level->lattice, at.cell, k)};
            const float east = (float)next.east, south = (float)next.south;
            const float lobes =
                1 + WEAKNESS_UNIT * (float)level->weakness[next.cell]; /* as noise */
            next.cost = at.per_load * lobes * (1 + east * east + south * south);
            if (level->work[next.cell] == BARE)
                heap_push(&hollow->front, &next, sizeof next, advances_first);
        }
    }
    const int64_t *cells = hollow->cells.items;
    for (int64_t i = 0; i < hollow->cells.count; i++)
        if (level->work[cells[i]] == BARE)
            level->height[cells[i]] =
                min_f(level->height[cells[i]], hollow->sediment->top[cells[i]]);
}

Status sediment_build_deltas(Sediment *sediment, const Level *level) {
    const int64_t *debtors = sediment->debtors.items;
    Hollow hollow = {sediment, level, .cells = {0}};
    if (sediment->debtors.count)
        memory_set(level->work, 0, level->lattice.size * (int64_t)sizeof *level->work);
    for (int64_t i = 0; i < sediment->debtors.count; i++)
        if (level->work[debtors[i]] == OUTSIDE)
            spread(&hollow, survey(&hollow, debtors[i]));
    const Status status =
        list_status(hollow.cells.refused_bytes > 0 ? &hollow.cells : &hollow.front);
    list_free(&hollow.cells);
    list_free(&hollow.front);
    return status;
}
