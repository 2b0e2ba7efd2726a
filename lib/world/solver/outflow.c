/* A drawn river that ends in an open lake is carried on to the sea, by the way of least relief.
 * The lake could otherwise stand above the river's head, or drain backward along it. */
#include "base/heap.h"
#include "world/solver/course.h"
#include "world/solver/lakes.h"
#include "world/solver/rock.h"

/* Costs are multiplied by noise, which makes the way wind. */
#define SHORTEST_WAVE_CELLS 8
#define WANDER 0.8F /* of each octave, in doublings */
enum { OCTAVES = 4 };

/* The way keeps so far from the river that comes in, and out of other lakes, where it can. */
enum { SHY_CELLS = 24 };
#define SHYNESS 1000.0F

/* While this runs, the level's `course` is below 0 on the rivers that are still to be carried on.
 */
typedef struct {
    Level *level;
    float *outlets;    /* WALL_HEIGHT in the margin where no water leaves, and else 0 */
    uint8_t *nearness; /* to those rivers: SHY_CELLS on them, and one less for each cell */
    uint8_t *back;     /* for a cell that the search has reached, one more than the way back */
    float *costs;      /* likewise, the least so far */
    List cells, queue; /* of int64_t, and of keys */
    List ends;         /* of int64_t */
    Noise noise[OCTAVES];
} Search;

static int64_t item(const List *list, int64_t index) {
    return ((const int64_t *)list->items)[index];
}

static bool is_outlet(const Search *s, int64_t cell) {
    return !(s->level->lattice.kind[cell] & CELL_FREE) && s->outlets[cell] < WALL_HEIGHT;
}

static bool is_dead_end(const Search *s, int64_t cell) {
    const Level *level = s->level;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t next = lattice_beside(&level->lattice, cell, k);
        if (is_outlet(s, next) ||
            (level_is_drawn(level, next) && level->course[next] < level->course[cell]))
            return false;
    }
    return true;
}

/* Marks the rivers above the dead ends, and the ground near them. */
static void mark_rivers(Search *s) {
    Level *level = s->level;
    for (int64_t i = 0; i < s->ends.count; i++)
        LIST_PUSH(&s->cells, int64_t, item(&s->ends, i));
    for (int64_t i = 0; i < s->cells.count; i++)
        level->course[item(&s->cells, i)] *= -1;
    for (int64_t i = 0; i < s->cells.count; i++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t cell = item(&s->cells, i),
                          next = lattice_beside(&level->lattice, cell, k);
            if (level_is_drawn(level, next) && level->course[next] > -level->course[cell]) {
                level->course[next] *= -1;
                LIST_PUSH(&s->cells, int64_t, next);
            }
        }
    for (int64_t i = 0; i < s->cells.count; i++)
        s->nearness[item(&s->cells, i)] = level_is_lake(level, item(&s->cells, i)) ? 0 : SHY_CELLS;
    for (int64_t i = 0; i < s->cells.count; i++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t cell = item(&s->cells, i),
                          next = lattice_beside(&level->lattice, cell, k);
            if (level->lattice.kind[next] & CELL_FREE &&
                s->nearness[next] + 1 < s->nearness[cell]) {
                s->nearness[next] = (uint8_t)(s->nearness[cell] - 1);
                LIST_PUSH(&s->cells, int64_t, next);
            }
        }
}

/* Of a cell's length of the way. */
static float cost_at(const Search *s, int64_t cell) {
    const Level *level = s->level;
    const int64_t offset = cell - lattice_at(&level->lattice, 0, 0);
    float doublings = 0;
    for (int i = 0; i < OCTAVES; i++)
        level_add_noise(level, &s->noise[i], offset % level->lattice.stride,
                        offset / level->lattice.stride, 1, WANDER, &doublings);
    const float near = level_is_lake(level, cell) ? 0 : (float)s->nearness[cell] / SHY_CELLS;
    const float steepness = max_f(level->uplift[cell], 1e-9F) / max_f(level->k[cell], 1e-12F);
    return sqrtf(steepness) * fast_exp2(doublings) * (1 + SHYNESS * near * near * near * near);
}

/* Dijkstra's method. Returns the last cell of the way, and sets what that has left to go. */
static int64_t find_way(Search *s, int64_t end, float *left_m) {
    const Level *level = s->level;
    while (s->cells.count)
        s->back[item(&s->cells, --s->cells.count)] = 0;
    s->queue.count = 0;
    s->costs[end] = 0;
    s->back[end] = 1;
    LIST_PUSH(&s->cells, int64_t, end);
    for (queue_push(&s->queue, 0, end); s->queue.count;) {
        float cost;
        const int64_t cell = queue_pop(&s->queue, &cost);
        const float own = cost > s->costs[cell] ? 0 : cost_at(s, cell);
        for (int k = 0; k < NEIGHBOURS && own > 0; k++) {
            const int64_t next = lattice_beside(&level->lattice, cell, k);
            if (is_outlet(s, next) || level_is_drawn(level, next)) {
                *left_m = level_is_drawn(level, next) ? level->course[next] : 0;
                return cell;
            }
            const bool wades =
                cell != end && level_is_lake(level, next) && !level_is_lake(level, cell);
            const float total = cost + own / neighbour_nearness(k) * (wades ? SHYNESS : 1);
            if (!(level->lattice.kind[next] & CELL_FREE) ||
                (s->back[next] && s->costs[next] <= total))
                continue;
            s->costs[next] = total;
            s->back[next] = (uint8_t)(1 + (k ^ 4));
            LIST_PUSH(&s->cells, int64_t, next);
            queue_push(&s->queue, total, next);
        }
    }
    return end;
}

static void add_step(const Level *level, int64_t cell, int k) {
    const float here_m = level->course[cell];
    level->course[lattice_beside(&level->lattice, cell, k)] =
        max_f(here_m + (float)level->problem->data->frame->cell_m / neighbour_nearness(k),
              just_above(here_m));
}

/* Gives distances to the way, and then to the rivers that it has reached. */
static void carry_on(Search *s, int64_t end) {
    const Level *level = s->level;
    float left_m = 0;
    int64_t cell = find_way(s, end, &left_m);
    List drained = {0};
    level->course[cell] = just_above(left_m + level->law.cell_m);
    for (; cell != end; cell = lattice_beside(&level->lattice, cell, s->back[cell] - 1)) {
        LIST_PUSH(&drained, int64_t, cell);
        add_step(level, cell, s->back[cell] - 1);
    }
    LIST_PUSH(&drained, int64_t, end);
    for (int64_t i = 0; i < drained.count; i++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = lattice_beside(&level->lattice, item(&drained, i), k);
            if (level->course[next] < 0) {
                add_step(level, item(&drained, i), k);
                LIST_PUSH(&drained, int64_t, next);
            }
        }
    s->cells.refused_bytes += drained.refused_bytes;
    list_free(&drained);
}

static Status search(Search *s, Pool *pool) {
    const Level *level = s->level;
    const int64_t size = level->lattice.size;
    float sides[4];
    s->outlets = POOL_ARRAY(pool, float, size);
    TRY(pool_status(pool));
    memory_expect_sparse(s->outlets, size * (int64_t)sizeof(float));
    for (int side = 0; side < 4; side++)
        sides[side] = level->problem->is_held[side] ? 0 : level->margin[side];
    lattice_set_margin(&level->lattice, s->outlets, sides);
    for (int64_t cell = 0; cell < size; cell++)
        if (level_is_drawn(level, cell) && is_dead_end(s, cell))
            LIST_PUSH(&s->ends, int64_t, cell);
    if (!s->ends.count)
        return list_status(&s->ends);
    if (size > UINT32_MAX)
        return FAIL("on so large a landmass a drawn river has to reach the sea or a closed lake");
    s->nearness = POOL_ARRAY(pool, uint8_t, size);
    s->back = POOL_ARRAY(pool, uint8_t, size);
    s->costs = POOL_ARRAY(pool, float, size);
    TRY(pool_status(pool));
    for (int i = 0; i < OCTAVES; i++)
        s->noise[i] = level_noise(level, NOISE_OUTFLOW, i, SHORTEST_WAVE_CELLS);
    mark_rivers(s);
    for (int64_t i = 0; i < s->ends.count; i++) {
        TRY(list_status(&s->cells));
        if (level->course[item(&s->ends, i)] < 0)
            carry_on(s, item(&s->ends, i));
    }
    TRY(list_status(&s->cells));
    TRY(list_status(&s->queue));
    return list_status(&s->ends);
}

Status course_add_outflows(Level *level) {
    Pool pool = {0};
    Search s = {.level = level};
    const Status status = level->course ? search(&s, &pool) : OK;
    list_free(&s.cells);
    list_free(&s.queue);
    list_free(&s.ends);
    pool_free(&pool);
    return status;
}
