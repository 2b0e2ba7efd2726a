/* The hollows and given lakes that may be lakes, each relinked to drain by one way. */
#include "world/rivers/drainage.h"

#include "base/parallel.h"

/* A broad hollow that is shallower than this on average is a marsh, or a DEM's noise. */
#define LEAST_MEAN_DEPTH_M 0.5

static bool is_wet(const Drainage *d, int64_t cell) {
    return (d->surface[cell] > d->bed[cell]) | ((d->marks[cell] & MARK_GIVEN) != 0);
}

static void take_in(Drainage *d, Pond *pond, int64_t cell) {
    float bed = d->bed[cell];
    if (d->marks[cell] & MARK_GIVEN) {
        const int64_t on_map = drainage_on_map(d, cell);
        if (pond->level_m > bed + LEVEL_SLACK_M && !d->raised_cell)
            d->raised_cell = cell;
        bed = d->ground.height[on_map];
        pond->is_given = true;
        const bool is_floor = !ground_has_lake(&d->ground, on_map);
        pond->closed |= is_floor || d->ground.lake[on_map] == LAKE_CLOSED;
        pond->is_pan |= is_floor;
    }
    if (!drainage_is_free(d, cell))
        pond->exit = -1;
    pond->depth_m = max_f(pond->depth_m, pond->level_m - bed);
    pond->area_m2 += lattice_breadth(&d->lattice, cell);
    pond->volume_m3 += (pond->level_m - bed) * lattice_breadth(&d->lattice, cell);
    d->marks[cell] |= MARK_HOLLOW;
    LIST_PUSH(&d->pond_cells, int64_t, cell);
}

static Pond flood(Drainage *d, int64_t start) {
    Pond pond = {.cells = {d->pond_cells.count, 0}, .exit = start, .level_m = d->surface[start]};
    take_in(d, &pond, start);
    for (; pond.cells.first + pond.cells.count < d->pond_cells.count; pond.cells.count++) {
        const int64_t cell = pond_cell(d, &pond, pond.cells.count);
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = drainage_step(d, cell, k);
            if (!(d->marks[other] & MARK_HOLLOW) && d->surface[other] == pond.level_m &&
                is_wet(d, other))
                take_in(d, &pond, other);
        }
    }
    pond.area_m2 *= d->ground.frame->cell_m * d->ground.frame->cell_m;
    pond.volume_m3 *= d->ground.frame->cell_m * d->ground.frame->cell_m;
    return pond;
}

/* The way out is where one cell's water last leaves the pond. Nothing beyond it leads back, so
 * sending all the rest there makes no loop. */
static Status give_one_exit(Drainage *d, Pond *pond, List *queue) {
    for (int64_t i = 0; i < pond->cells.count; i++)
        d->marks[pond_cell(d, pond, i)] |= MARK_LAKE;
    for (int64_t cell = pond->exit; d->surface[cell] == pond->level_m && d->receivers[cell];) {
        pond->exit = d->marks[cell] & MARK_LAKE ? cell : pond->exit;
        cell = drainage_step(d, cell, __builtin_ctz(d->receivers[cell]));
    }
    queue->count = 0;
    LIST_PUSH(queue, int64_t, pond->exit);
    d->marks[pond->exit] &= (uint8_t)~MARK_LAKE;
    for (int64_t i = 0; i < queue->count; i++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = drainage_step(d, ((const int64_t *)queue->items)[i], k);
            if (!(d->marks[other] & MARK_LAKE))
                continue;
            d->marks[other] &= (uint8_t)~MARK_LAKE;
            d->receivers[other] = (uint8_t)(1 << (k ^ 4));
            LIST_PUSH(queue, int64_t, other);
        }
    return list_status(queue);
}

/* In a lock, a hollow is a lake if it was one. One that was not is left dry if it can be. */
static void heed_locks(const Drainage *d, Pond *pond) {
    unsigned any = 0, all = ~0U;
    for (int64_t i = 0; d->kept && i < pond->cells.count; i++) {
        any |= d->kept[pond_cell(d, pond, i)];
        all &= d->kept[pond_cell(d, pond, i)];
    }
    pond->was_dry = (any & (KEPT_EXACT | KEPT_LAKE)) == KEPT_EXACT && !pond->is_given;
    if (any & KEPT_LAKE)
        pond->needs_river = false;
    else if (pond->was_dry &&
             (all & KEPT_EXACT || pond->depth_m <= HOLLOW_SHARE * d->options.tolerance_m))
        pond->needs_river = true;
}

static Status add_pond(Drainage *d, int64_t start, List *queue) {
    Pond pond = flood(d, start);
    TRY(list_status(&d->pond_cells));
    pond.needs_river = !pond.is_given && (pond.area_m2 < d->options.lake_area_m2 ||
                                          pond.volume_m3 < LEAST_MEAN_DEPTH_M * pond.area_m2);
    for (int64_t i = 0; d->ground.dune_supply && !pond.is_given && i < pond.cells.count; i++)
        pond.needs_river |= drainage_soaks(d, pond_cell(d, &pond, i));
    pond.is_small = pond.needs_river;
    d->floor_count += pond.is_pan;
    heed_locks(d, &pond);
    if (pond.needs_river && pond.depth_m <= HOLLOW_SHARE * d->options.tolerance_m) {
        d->pond_cells.count = pond.cells.first;
        return OK;
    }
    if (pond.exit >= 0)
        TRY(give_one_exit(d, &pond, queue));
    for (int64_t i = 0; pond.exit < 0 && i < pond.cells.count; i++) {
        d->lattice.kind[pond_cell(d, &pond, i)] &= (uint8_t)~CELL_FREE;
        d->receivers[pond_cell(d, &pond, i)] = 0;
    }
    LIST_PUSH(&d->ponds, Pond, pond);
    return list_status(&d->ponds);
}

/* Lists the first cell of each run of wet cells at one level. */
static void find_starts(const Drainage *d, int64_t y, List *starts) {
    const int64_t row = lattice_at(&d->lattice, 0, y);
    for (int64_t cell = row; cell < row + d->lattice.width; cell++)
        if (is_wet(d, cell) &&
            (cell == row || !is_wet(d, cell - 1) || d->surface[cell - 1] != d->surface[cell]))
            LIST_PUSH(starts, int64_t, cell);
}

/* lattice_finish marks the seam only in rows that pass water on, and a closed lake passes none. */
static void mark_seam(Drainage *d) {
    for (int64_t y = 0; d->lattice.wrap && y < d->lattice.height; y++) {
        d->lattice.kind[lattice_at(&d->lattice, 0, y)] |= CELL_WEST_SEAM;
        d->lattice.kind[lattice_at(&d->lattice, d->lattice.width - 1, y)] |= CELL_EAST_SEAM;
    }
}

Status drainage_find_ponds(Drainage *d) {
    List *rows = POOL_ARRAY(&d->pool, List, d->lattice.height), starts = {0}, queue = {0};
    TRY(pool_status(&d->pool));
    mark_seam(d);
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size)
        find_starts(d, y, &rows[y]);
    Status status = list_gather(&starts, rows, d->lattice.height, sizeof(int64_t));
    for (int64_t i = 0; i < starts.count && !status.failed; i++) {
        const int64_t start = ((const int64_t *)starts.items)[i];
        if (!(d->marks[start] & MARK_HOLLOW))
            status = add_pond(d, start, &queue);
    }
    list_free(&starts);
    list_free(&queue);
    return status;
}
