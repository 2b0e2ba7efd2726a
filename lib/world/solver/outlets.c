/* Lakes on a level: one way out of each that spills, and none out of a closed one. */
#include "base/parallel.h"
#include "world/solver/course.h"
#include "world/solver/lakes.h"

enum { UNSEEN, SEEN, DRAINED };

/* Marks one lake as seen, and returns the cell of it that lies beside its lowest shore. */
static int64_t find_outlet(const Level *level, int64_t start, List *queue, float *spill) {
    const Lattice *lattice = &level->lattice;
    int64_t outlet = start;
    *spill = INFINITY;
    queue->count = 0;
    level->work[start] = SEEN;
    LIST_PUSH(queue, int64_t, start);
    for (int64_t i = 0; i < queue->count; i++) {
        const int64_t cell = ((int64_t *)queue->items)[i];
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = cell + lattice->step[lattice->kind[cell]][k];
            if (!level_is_lake(level, next) && level->height[next] < *spill) {
                *spill = level->height[next];
                outlet = cell;
            } else if (level_is_lake(level, next) && level->work[next] == UNSEEN) {
                level->work[next] = SEEN;
                LIST_PUSH(queue, int64_t, next);
            }
        }
    }
    return outlet;
}

/* Tilts the water toward its outlet by the least that a float can show. */
static void drain_to(const Level *level, int64_t outlet, float spill, List *queue) {
    const Lattice *lattice = &level->lattice;
    queue->count = 0;
    level->work[outlet] = DRAINED;
    level->height[outlet] = just_above(spill);
    LIST_PUSH(queue, int64_t, outlet);
    for (int64_t i = 0; i < queue->count; i++) {
        const int64_t cell = ((int64_t *)queue->items)[i];
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = cell + lattice->step[lattice->kind[cell]][k];
            if (level->work[next] == SEEN) {
                level->work[next] = DRAINED;
                level->height[next] = just_above(level->height[cell]);
                LIST_PUSH(queue, int64_t, next);
            }
        }
    }
}

static void raise_shores(const Level *level) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t cell = lattice_row(lattice, y).first; cell < lattice_row(lattice, y).end;
             cell++)
            for (int k = 0; k < NEIGHBOURS && lattice->kind[cell] & CELL_FREE; k++) {
                const float water = level->base[cell + lattice->step[lattice->kind[cell]][k]];
                if (water > 0)
                    level->height[cell] = max_f(level->height[cell], just_above(water));
            }
}

/* Lists, in order, the cells at which a row enters a lake. */
static Status find_lake_starts(const Level *level, List *starts) {
    const Lattice *lattice = &level->lattice;
    List parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(lattice->size)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++)
        for (int64_t y = lattice->height * part / PARALLEL_PARTS;
             y < lattice->height * (part + 1) / PARALLEL_PARTS; y++)
            for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++)
                if (level_is_lake(level, row.first) && !level_is_lake(level, row.first - 1))
                    LIST_PUSH(&parts[part], int64_t, row.first);
    return list_gather(starts, parts, PARALLEL_PARTS, sizeof(int64_t));
}

Status level_settle_lakes(Level *level) {
    if (level->base)
        raise_shores(level);
    if (!level->lake)
        return OK;
    List queue = {0}, starts = {0};
    memory_set(level->work, 0, level->lattice.size * (int64_t)sizeof *level->work);
    Status status = find_lake_starts(level, &starts);
    for (int64_t i = 0; i < starts.count; i++) {
        const int64_t cell = ((const int64_t *)starts.items)[i];
        if (level->work[cell] == UNSEEN) {
            float spill;
            const int64_t outlet = find_outlet(level, cell, &queue, &spill);
            drain_to(level, outlet, spill, &queue);
        }
    }
    lattice_set_margin(&level->lattice, level->work, level->margin);
    status = status.failed ? status : list_status(&queue);
    list_free(&starts);
    list_free(&queue);
    return status;
}

Status level_settle_waters(Level *level) {
    TRY(level_settle_lakes(level));
    TRY(course_finish(level));
    return level_route_finally(level);
}
