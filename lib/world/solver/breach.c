/* Ways out of hollows, by least cut (Lindsay and Dhun 2015). Kept ground is never cut, so a way
 * that must cross some leaves the water as high as that. */
#include "world/solver/guide.h"

#include "base/heap.h"

#define SHALLOW_M 0.01F /* a hollow no deeper is filled, unless it is kept */
#define STEP_COST 1e-3F /* of a cell's width, as a depth of cut, so that ways are direct */
#define CLIMB_COST 1e5F /* cells of cut that are worth as much as flooding kept ground so deep */
enum { STEP_BITS = 3, START = NEIGHBOURS + 1 };

typedef struct {
    const Level *level;
    float *bed, *water; /* the ground, and the height from which each cell can drain */
    uint8_t *back;      /* one more than the way to the cell that a search came from */
    uint8_t *is_settled;
    List starts, queue, seen;
} Breach;

static bool is_free(const Breach *b, int64_t cell) {
    return b->level->lattice.kind[cell] & CELL_FREE;
}

static bool is_kept(const Breach *b, int64_t cell) {
    return !is_free(b, cell) || level_is_held(b->level, cell);
}

static bool ends_way(const Breach *b, int64_t cell, float from_m) {
    return b->water[cell] < from_m || !is_free(b, cell) ||
           (b->is_settled[cell] && b->water[cell] <= from_m) ||
           (is_kept(b, cell) && (b->is_settled[cell] || b->water[cell] <= b->bed[cell]));
}

static float cost_of(const Breach *b, int64_t cell, int k, float from_m) {
    const float above_m =
        max_f((ends_way(b, cell, from_m) ? b->water[cell] : b->bed[cell]) - from_m, 0);
    return (k & 1 ? SQRT2_F : 1) * (STEP_COST * b->level->law.cell_m + above_m) +
           (is_kept(b, cell) ? CLIMB_COST * above_m : 0);
}

/* Returns the last cell of the cheapest way, or -1 if walls leave none. */
static int64_t search(Breach *b, int64_t start) {
    const Lattice *lattice = &b->level->lattice;
    const float from_m = b->bed[start];
    float cost = 0;
    b->queue.count = 0;
    b->back[start] = START;
    for (int64_t cell = start;;) {
        LIST_PUSH(&b->seen, int64_t, cell);
        if (cell != start && ends_way(b, cell, from_m))
            return cell;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = lattice_beside(lattice, cell, k);
            if (!b->back[next] && b->bed[next] < WALL_HEIGHT)
                queue_push(&b->queue, cost + cost_of(b, next, k, from_m), next << STEP_BITS | k);
        }
        while (b->back[cell]) {
            if (!b->queue.count)
                return -1;
            const int64_t step = queue_pop(&b->queue, &cost);
            cell = step >> STEP_BITS;
            if (!b->back[cell]) {
                b->back[cell] = (uint8_t)(1 + ((step & (NEIGHBOURS - 1)) ^ 4));
                break;
            }
        }
    }
}

static int64_t came_from(const Breach *b, int64_t cell) {
    return lattice_beside(&b->level->lattice, cell, b->back[cell] - 1);
}

/* Cuts an even fall from each kept cell on the way, or from its start, to the water below. */
static void cut(Breach *b, int64_t start, int64_t end) {
    float water_m = b->water[end];
    for (int64_t cell = end; cell != start;) {
        int64_t top = came_from(b, cell), steps = 1;
        for (; top != start && !is_kept(b, top); steps++)
            top = came_from(b, top);
        const float fall_m = max_f(min_f(b->bed[top], b->bed[start]) - water_m, 0) / (float)steps;
        for (float line_m = water_m; cell != top;) {
            cell = came_from(b, cell);
            line_m += fall_m;
            if (cell != top)
                b->bed[cell] = min_f(b->bed[cell], line_m);
            water_m = max_f(water_m, b->bed[cell]);
            b->water[cell] = water_m;
            b->is_settled[cell] = 1;
        }
    }
}

static void drain(Breach *b, int64_t start) {
    if (b->is_settled[start])
        return;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t next = lattice_beside(&b->level->lattice, start, k);
        const bool is_dammed = is_kept(b, start) && is_kept(b, next) && b->is_settled[next] &&
                               b->bed[next] <= b->bed[start];
        if (b->water[next] < b->bed[start] || is_dammed) {
            b->water[start] = max_f(b->bed[start], b->water[next]);
            b->is_settled[start] = 1;
            return;
        }
    }
    b->seen.count = 0;
    const int64_t end = search(b, start);
    if (end >= 0)
        cut(b, start, end);
    /* Where there is no way down, none of the low ground that was searched has one either. */
    const float pond_m = b->water[start] > b->bed[start] ? b->water[start] : -INFINITY;
    for (int64_t i = 0; i < b->seen.count; i++) {
        const int64_t cell = ((const int64_t *)b->seen.items)[i];
        b->back[cell] = 0;
        b->is_settled[cell] |= b->bed[cell] <= pond_m;
    }
}

/* The level has just been filled, which left its bed in `work`. The lowest cells go first. */
static Status breach(Breach *b, bool all, Pool *pool, int64_t *flooded) {
    const Level *level = b->level;
    const Lattice *lattice = &level->lattice;
    if (lattice->size > UINT32_MAX >> STEP_BITS)
        return FAIL("more than %u cells would have to be solved again in one piece",
                    UINT32_MAX >> STEP_BITS);
    for (int64_t y = 0; y < lattice->height; y++)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++) {
            const int64_t cell = row.first;
            const GuideCell guide = level->guide[cell];
            if (is_free(b, cell) && b->water[cell] > b->bed[cell] + (guide.loose ? SHALLOW_M : 0) &&
                (guide.loose < GUIDE_FULL || (all && level->depth >= guide.depth)))
                queue_push(&b->starts, b->bed[cell], cell);
        }
    *flooded = b->starts.count;
    b->back = POOL_ARRAY(pool, uint8_t, *flooded ? lattice->size : 1);
    b->is_settled = POOL_ARRAY(pool, uint8_t, *flooded ? lattice->size : 1);
    TRY(pool_status(pool));
    for (float bed_m; b->starts.count;)
        drain(b, queue_pop(&b->starts, &bed_m));
    TRY(list_status(&b->seen));
    TRY(list_status(&b->queue));
    return list_status(&b->starts);
}

Status guide_route(Level *level, bool all, Links *links) {
    TRY(level_route(level, links));
    if (!links->stuck)
        return OK;
    Pool pool = {0};
    Breach b = {level, level->work, level->height, .back = NULL};
    int64_t flooded = 0;
    const Status status = breach(&b, all, &pool, &flooded);
    list_free(&b.starts);
    list_free(&b.queue);
    list_free(&b.seen);
    pool_free(&pool);
    if (status.failed || !flooded)
        return status;
    level->height = b.bed;
    level->work = b.water;
    Links again;
    return level_route(level, &again);
}
