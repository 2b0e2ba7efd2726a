/* Each outlet's tree is walked depth first, with no stack: a cell's receiver is the way back. One
 * walk gives both areas and basins, and its sums have a fixed order. */
#include "world/rivers/drainage.h"

#include "base/parallel.h"
#include "base/sets.h"
#include "world/rivers/runoff.h"

/* A float counts no further. */
#define MAX_BASINS (1 << 24)

typedef struct {
    int64_t cells;
    uint32_t outlet;
} Catchment;

SIMD_KERNEL(find_donors, (const uint8_t *receivers, int64_t stride, int64_t count, uint8_t *donors),
            (receivers, stride, count, donors)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        uint8_t found = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            found |= receivers[x + neighbour_offset(k, stride)] & 1 << (k ^ 4) ? 1 << k : 0;
        donors[x] = found;
    }
}

static void find_outlets(Drainage *d, int64_t y, List *outlets) {
    const int64_t row = lattice_at(&d->lattice, 0, y);
    find_donors(d->receivers + row, d->lattice.stride, d->lattice.width, d->scratch + row);
    for (int64_t cell = row; cell < row + d->lattice.width; cell++)
        if (!drainage_is_free(d, cell) &&
            (d->scratch[cell] || !(d->marks[cell] & (MARK_SEA | MARK_VOID))))
            LIST_PUSH(outlets, int64_t, cell);
}

/* On a sphere what is lost to rounding in one cell is made up in the next. */
static uint32_t own_area(const Drainage *d, int64_t cell) {
    if (!d->lattice.breadth)
        return 1;
    const double units = drainage_cell_m2(d, cell) / d->unit_m2, x = drainage_centre(d, cell).x;
    return (uint32_t)((int64_t)((x + 1) * units) - (int64_t)(x * units));
}

/* A cell of sand sheds nothing, and takes all that reaches it unless that is a river. */
static void soak(const Drainage *d, int64_t cell) {
    d->area[cell] -= own_area(d, cell);
    if (drainage_area_m2(d, cell) >= d->options.channel_area_m2)
        return;
    d->area[cell] = 0;
    if (d->flow)
        d->flow[cell] = 0;
}

static void walk_tree(const Drainage *d, int64_t outlet, uint32_t label) {
    uint8_t *donors = d->scratch;
    uint32_t *area = d->area;
    area[outlet] = d->marks[outlet] & MARK_SEA ? 0 : own_area(d, outlet);
    d->label[outlet] = label;
    for (int64_t cell = outlet; cell != outlet || donors[cell];) {
        const unsigned left = donors[cell];
        const int64_t next =
            drainage_step(d, cell, __builtin_ctz(left ? left : d->receivers[cell]));
        donors[cell] = (uint8_t)(left & (left - 1));
        if (!left && drainage_soaks(d, cell))
            soak(d, cell);
        area[next] = left ? own_area(d, next) : area[next] + area[cell];
        d->label[next] = label;
        if (d->flow && !left)
            d->flow[next] += d->deficit ? runoff_pass_on(d, cell, next) : d->flow[cell];
        cell = next;
    }
}

static uint32_t leader_of(Catchment *all, uint32_t outlet) {
    return sets_root_among(&all->outlet, sizeof *all, outlet);
}

static void join(const Drainage *d, Catchment *all, int64_t cell, int64_t other) {
    const uint32_t a = leader_of(all, d->label[cell]), b = leader_of(all, d->label[other]);
    if (a == b)
        return;
    all[a].cells += all[b].cells;
    all[b] = (Catchment){0, a};
}

/* All that ends in one lake is one basin, and so are a delta's arms. */
static void join_catchments(const Drainage *d, Catchment *all) {
    for (int64_t p = 0; p < d->ponds.count; p++) {
        const Pond *pond = drainage_pond(d, p);
        for (int64_t i = 1; pond->exit < 0 && i < pond->cells.count; i++)
            join(d, all, pond_cell(d, pond, 0), pond_cell(d, pond, i));
    }
    for (int64_t i = 0; i < d->arm_cells.count; i++) {
        const int64_t cell = ((const int64_t *)d->arm_cells.items)[i];
        for (unsigned arms = drainage_arms(d, cell); arms; arms &= arms - 1)
            join(d, all, cell, drainage_step(d, cell, __builtin_ctz(arms)));
    }
}

static int larger_first(const void *a, const void *b) {
    const Catchment *p = a, *q = b;
    return p->cells != q->cells ? COMPARE(q->cells, p->cells) : COMPARE(p->outlet, q->outlet);
}

static Status rank_basins(Drainage *d, const int64_t *outlets, int64_t count) {
    Catchment *all = POOL_ARRAY(&d->pool, Catchment, count);
    List ranked = {.items = POOL_ARRAY(&d->pool, Catchment, count)};
    Catchment *leaders = ranked.items;
    d->basins = POOL_ARRAY(&d->pool, int32_t, count);
    TRY(pool_status(&d->pool));
    for (uint32_t i = 0; i < count; i++)
        all[i] = (Catchment){d->area[outlets[i]], i};
    join_catchments(d, all);
    for (uint32_t i = 0; i < count; i++)
        if (all[i].outlet == i)
            leaders[ranked.count++] = all[i];
    d->basin_count = ranked.count;
    if (ranked.count > MAX_BASINS)
        return FAIL("there are over %d basins; crop or resample the grid", MAX_BASINS);
    list_sort(&ranked, sizeof(Catchment), larger_first);
    for (int32_t i = 0; i < ranked.count; i++)
        d->basins[leaders[i].outlet] = i + 1;
    for (uint32_t i = 0; i < count; i++)
        d->basins[i] = d->basins[leader_of(all, i)];
    pool_drop(&d->pool, all);
    pool_drop(&d->pool, leaders);
    return OK;
}

/* A drawn river fills the lakes on its way, and a lock's hollows are as wet as they were. */
static void weigh_pond(const Drainage *d, Pond *pond) {
    unsigned marks = 0, any_kept = 0, all_kept = ~0U;
    double deficit = 0;
    for (int64_t i = 0; i < pond->cells.count; i++) {
        const int64_t cell = pond_cell(d, pond, i);
        deficit += d->deficit[cell] * lattice_breadth(&d->lattice, cell);
        marks |= d->marks[cell];
        any_kept |= drainage_kept(d, cell);
        all_kept &= drainage_kept(d, cell);
    }
    pond->is_starved = pond->exit >= 0 && d->flow[pond->exit] < 0 && !(marks & MARK_DRAWN) &&
                       !(any_kept & KEPT_LAKE);
    pond->is_pan |=
        !pond->is_given && (pond->is_starved || (pond->was_dry && all_kept & KEPT_EXACT));
    pond->is_salt = pond->closed && !pond->is_pan && deficit > 0;
}

/* Keeps the ponds that are lakes, now that it is known which ones a river crosses. */
static void settle_ponds(Drainage *d) {
    int64_t kept = 0;
    for (int64_t p = 0; p < d->ponds.count; p++) {
        Pond pond = *drainage_pond(d, p);
        const bool is_lake =
            !pond.needs_river || drainage_area_m2(d, pond.exit) >=
                                     (pond.was_dry ? KEPT_LEEWAY : 1) * d->options.channel_area_m2;
        if (d->deficit)
            weigh_pond(d, &pond);
        pond.basin = d->basins[d->label[pond_cell(d, &pond, 0)]];
        for (int64_t i = 0; i < pond.cells.count; i++) {
            const int64_t cell = pond_cell(d, &pond, i);
            d->marks[cell] &= (uint8_t)~MARK_LAKE;
            d->marks[cell] |= is_lake ? MARK_LAKE : MARK_PIT;
            d->label[cell] = is_lake ? (uint32_t)kept : d->label[cell];
        }
        if (is_lake)
            *drainage_pond(d, kept++) = pond;
    }
    d->ponds.count = kept;
}

/* A drawn or a kept river is a river whatever its area. */
static void keep_ponds_below(Drainage *d, int64_t cell) {
    for (; d->receivers[cell] && !d->scratch[cell];
         cell = drainage_step(d, cell, __builtin_ctz(d->receivers[cell])))
        d->scratch[cell] = 1;
}

static void keep_drawn_ponds(Drainage *d) {
    for (int64_t cell = 0; cell < d->lattice.size; cell++)
        if (d->marks[cell] & MARK_DRAWN || drainage_kept(d, cell) & KEPT_RIVER)
            keep_ponds_below(d, cell);
    for (int64_t p = 0; p < d->ponds.count; p++) {
        Pond *pond = drainage_pond(d, p);
        pond->needs_river = pond->needs_river && !d->scratch[pond->exit];
    }
    memory_set(d->scratch, 0, d->lattice.size);
}

Status drainage_take_rain(Drainage *d) {
    pool_drop(&d->pool, d->bed);
    return d->ground.rain_m_yr ? runoff_load(d) : OK;
}

static Status gather(Drainage *d, List *outlets) {
    List *rows = POOL_ARRAY(&d->pool, List, d->lattice.height);
    d->area = POOL_ARRAY(&d->pool, uint32_t, d->lattice.size);
    d->scratch = POOL_ARRAY(&d->pool, uint8_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    lattice_mirror(&d->lattice, d->receivers, 1);
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size)
        find_outlets(d, y, &rows[y]);
    TRY(list_gather(outlets, rows, d->lattice.height, sizeof(int64_t)));
    const int64_t *cells = outlets->items;
    PARALLEL_FOR(i, 0, outlets->count, d->lattice.size)
        walk_tree(d, cells[i], (uint32_t)i);
    TRY(rank_basins(d, cells, outlets->count));
    if (d->ground.course_m || d->kept)
        keep_drawn_ponds(d);
    settle_ponds(d);
    pool_drop(&d->pool, d->deficit);
    d->deficit = NULL;
    return OK;
}

Status drainage_gather(Drainage *d) {
    List outlets = {0};
    const Status status = gather(d, &outlets);
    list_free(&outlets);
    return status;
}
