/* The rivers that leave kept ground. Each is as steep as the law asks, or as much less as lets it
 * start from the kept cell's height. A large river that enters it along a leading guide is likewise
 * kept no higher than that, or rising ground would turn it aside. The tightest is settled first,
 * and the others join it. */
#include "world/solver/guide.h"

#include <stdlib.h>

#include "base/heap.h"

#define LEAST_SHARE 1e-3F
#define LARGE_RIVER_CELLS 1000.0F /* of the finest level */

typedef struct {
    Level *level;
    float *relief_m; /* of a cell over the ground that its river ends on; 0 until it is known */
    float *foot_m;   /* the height of that ground */
    uint8_t *is_settled, *ends_on_held;
    List path, queue;
} Exits;

static bool is_loose(const Level *level, int64_t cell) {
    return level->lattice.kind[cell] & CELL_FREE && !level_is_held(level, cell);
}

static float rise_of(const Level *level, int64_t cell, float foot_m) {
    const int64_t step = level_lowest_receiver(level, cell) - cell;
    const bool is_straight = llabs(step) == 1 || llabs(step) == level->lattice.stride;
    return level_rise(level, cell, foot_m, is_straight ? 1 : SQRT2_F);
}

/* Goes down from a cell to one that is `known`, and then gives each on the way its relief. */
static void measure(Exits *e, int64_t cell, bool only_settled) {
    const Level *level = e->level;
    e->path.count = 0;
    for (; is_loose(level, cell) && !(only_settled ? e->is_settled[cell] : e->relief_m[cell] > 0);
         cell = level_lowest_receiver(level, cell))
        LIST_PUSH(&e->path, int64_t, cell);
    float foot_m = is_loose(level, cell) ? e->foot_m[cell] : level->height[cell];
    const bool ends_on_held =
        is_loose(level, cell) ? e->ends_on_held[cell] : level->lattice.kind[cell] & CELL_FREE;
    float relief_m = is_loose(level, cell) ? e->relief_m[cell] : 0;
    for (int64_t i = e->path.count - 1; i >= 0; i--) {
        cell = ((const int64_t *)e->path.items)[i];
        relief_m += max_f(rise_of(level, cell, foot_m + relief_m), 1e-20F);
        e->relief_m[cell] = relief_m;
        e->foot_m[cell] = foot_m;
        e->ends_on_held[cell] = ends_on_held;
    }
}

/* Of the rises below a kept cell, and its own. */
static float share_for(const Exits *e, int64_t exit, int64_t next) {
    const float foot_m = e->foot_m[next], relief_m = e->relief_m[next];
    return clamp_f((e->level->guide_m[exit] - foot_m) /
                       (relief_m + rise_of(e->level, next, foot_m + relief_m)),
                   LEAST_SHARE, 1);
}

/* A settled cell is a foot for those that join it. */
static void settle(Exits *e, int64_t exit) {
    const int64_t next = level_lowest_receiver(e->level, exit);
    if (e->is_settled[next])
        return;
    measure(e, next, true);
    const float share = share_for(e, exit, next);
    for (int64_t i = 0; i < e->path.count; i++) {
        const int64_t cell = ((const int64_t *)e->path.items)[i];
        e->level->work[cell] *= share;
        e->foot_m[cell] += share * e->relief_m[cell];
        e->relief_m[cell] = 0;
        e->is_settled[cell] = 1;
    }
}

static void consider(Exits *e, int64_t cell) {
    const Level *level = e->level;
    const bool is_held = level_is_held(level, cell);
    if (!is_held && (level->guide[cell].role != GUIDE_LEADS ||
                     flow_cells(level->network.flow[cell]) * level->scale_x * level->scale_y <
                         LARGE_RIVER_CELLS))
        return;
    const int64_t next = level_lowest_receiver(level, cell);
    if (!is_loose(level, next))
        return;
    measure(e, next, false);
    const float share = share_for(e, cell, next);
    if (share < 1 && (is_held || (e->ends_on_held[next] && share > LEAST_SHARE)))
        queue_push(&e->queue, share, cell);
}

static Status cap(Exits *e, Pool *pool) {
    const Level *level = e->level;
    const Lattice *lattice = &level->lattice;
    e->relief_m = POOL_ARRAY(pool, float, lattice->size);
    e->foot_m = POOL_ARRAY(pool, float, lattice->size);
    e->is_settled = POOL_ARRAY(pool, uint8_t, lattice->size);
    e->ends_on_held = POOL_ARRAY(pool, uint8_t, lattice->size);
    TRY(pool_status(pool));
    for (int64_t y = 0; y < lattice->height; y++)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++)
            if (lattice->kind[row.first] & CELL_FREE)
                consider(e, row.first);
    for (float share; e->queue.count;)
        settle(e, queue_pop(&e->queue, &share));
    TRY(list_status(&e->path));
    return list_status(&e->queue);
}

Status guide_cap_slopes(Level *level) {
    Pool pool = {0};
    Exits exits = {.level = level};
    const Status status = cap(&exits, &pool);
    list_free(&exits.path);
    list_free(&exits.queue);
    pool_free(&pool);
    return status;
}
