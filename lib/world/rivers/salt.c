/* A hollow that cannot fill is first given a floor at its deepest, where its water ends. That lays
 * bare the hollows within it, which are judged in their turn. When none is left, each floor is
 * flooded until its lake evaporates all that reaches it. */
#include "world/rivers/salt.h"

#include "world/rivers/growth.h"

/* Hollows that are nested deeper than this are left as pans that floods run through. */
enum { MOST_ROUNDS = 3 };

/* So are those that cover less than this of their basins, as the ponds in a DEM's gorges do. */
#define FLUSHED_SHARE 0.005

/* A lake of fewer cells is a puddle on its pan. */
enum { LEAST_LAKE_CELLS = 4 };

/* A level floor is flooded whole or not at all, and may evaporate this much too much. */
#define MOST_EXCESS 2.0

/* The level lies half way up to the lowest dry cell, or up this much if that is less. */
#define MOST_STEP_M 2.0F

static void change(const Drainage *d, Drying *drying, int64_t cell, uint8_t lake, float level_m) {
    LIST_PUSH(&drying->changes, LakeChange, (LakeChange){drainage_on_map(d, cell), level_m, lake});
}

static bool is_painted(const Drainage *d, const Drying *drying, const Pond *pond) {
    bool found = pond->is_given && !drying->painted;
    for (int64_t i = 0; pond->is_given && !found && i < pond->cells.count; i++)
        found = drying->painted[drainage_on_map(d, pond_cell(d, pond, i))];
    return found;
}

/* Of cells that are as deep, the one in the middle of the list, which is seldom on the shore. */
static int64_t deepest_cell(const Drainage *d, const Pond *pond) {
    int64_t deepest = 0;
    float least_m = INFINITY;
    for (int64_t i = 0; i < pond->cells.count; i++) {
        const int64_t at = drainage_on_map(d, pond_cell(d, pond, i));
        const float z = d->ground.height[at];
        if (z < least_m || (z == least_m && 2 * i <= pond->cells.count)) {
            least_m = z;
            deepest = i;
        }
    }
    return pond_cell(d, pond, deepest);
}

static bool holds_floods(const Drainage *d, const Pond *pond) {
    return !pond->is_small && pond->area_m2 >= FLUSHED_SHARE * drainage_area_m2(d, pond->exit);
}

/* The author's lake keeps its shore, and only ceases to spill. */
static void close_pond(const Drainage *d, Drying *drying, const Pond *pond) {
    const bool stays = is_painted(d, drying, pond);
    for (int64_t i = 0; pond->is_given && i < pond->cells.count; i++)
        change(d, drying, pond_cell(d, pond, i), stays ? LAKE_CLOSED : LAKE_NONE,
               stays ? pond->level_m : NAN);
    if (!stays)
        change(d, drying, deepest_cell(d, pond), LAKE_CLOSED, NAN);
}

/* A lock that was taken in a dried basin has a part of it, and the rest comes as a full lake. */
static bool is_cut_by_lock(const Drainage *d, const Drying *drying, const Pond *pond) {
    bool is_cut = false;
    for (int64_t i = 0; d->kept && pond->is_given && pond->exit >= 0 && i < pond->cells.count;
         i++) {
        if (d->kept[pond_cell(d, pond, i)] & KEPT_LAKE)
            return false;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t other = drainage_step(d, pond_cell(d, pond, i), k);
            is_cut |= d->kept[other] & KEPT_EXACT && d->surface[other] < pond->level_m;
        }
    }
    return is_cut && !is_painted(d, drying, pond);
}

static void release_cut_lakes(const Drainage *d, Drying *drying) {
    for (int64_t p = 0; p < d->ponds.count; p++) {
        const Pond *pond = drainage_pond(d, p);
        for (int64_t i = is_cut_by_lock(d, drying, pond) ? pond->cells.count : 0; i > 0; i--)
            change(d, drying, pond_cell(d, pond, i - 1), LAKE_NONE, NAN);
    }
}

static bool bounds_flood(const Drainage *d, const Pond *floor, int64_t cell) {
    return !drainage_is_free(d, cell) || d->marks[cell] & MARK_GIVEN ||
           drainage_kept(d, cell) & KEPT_EXACT || drainage_basin(d, cell) != floor->basin;
}

/* What a cell takes from the balance once it is under water, in the unit of `flow`. */
static double cost_of(const Drainage *d, int64_t cell) {
    const int64_t at = drainage_on_map(d, cell);
    return lattice_breadth(&d->lattice, cell) *
           (ground_deficit_m_yr(&d->ground, at) + ground_runoff_m_yr(&d->ground, at));
}

/* Lists cells from the floor up, and returns the level of the lake, which covers those below it. */
static float rise(const Drainage *d, const Pond *floor, Growth *growth) {
    const int64_t first = pond_cell(d, floor, 0);
    const double supply = d->flow[first];
    float top_m = floor->level_m, level_m = NAN;
    double cost = 0;
    growth_meet(d, growth, first);
    for (int64_t cell; (cell = growth_next(growth)) >= 0;) {
        const float z = d->surface[cell];
        if (z > top_m) {
            if (cost > MOST_EXCESS * supply)
                break;
            level_m = top_m + min_f(z - top_m, MOST_STEP_M) / 2;
            top_m = z;
            if (cost >= supply)
                break;
        }
        if (cell != first && bounds_flood(d, floor, cell))
            break;
        cost += cost_of(d, cell);
        growth_take(d, growth, cell);
    }
    return level_m;
}

static void flood_floor(const Drainage *d, Drying *drying, const Pond *floor, Growth *growth) {
    const float level_m = rise(d, floor, growth);
    const int64_t *cells = growth->taken.items;
    int64_t count = 0;
    for (int64_t i = 0; i < growth->taken.count; i++)
        count += d->surface[cells[i]] < level_m;
    for (int64_t i = 0; count >= LEAST_LAKE_CELLS && i < growth->taken.count; i++)
        if (d->surface[cells[i]] < level_m)
            change(d, drying, cells[i], LAKE_CLOSED, level_m);
    growth_end(d, growth);
}

Status salt_dry_lakes(const Drainage *d, Drying *drying) {
    drying->changes.count = 0;
    if (drying->is_settled || !ground_has_balance(&d->ground))
        return OK;
    release_cut_lakes(d, drying);
    if (drying->changes.count)
        return list_status(&drying->changes);
    for (int64_t p = 0; p < d->ponds.count; p++) {
        const Pond *pond = drainage_pond(d, p);
        if (pond->is_starved &&
            (pond->is_given || (holds_floods(d, pond) && drying->rounds < MOST_ROUNDS)))
            close_pond(d, drying, pond);
    }
    drying->rounds++;
    drying->is_settled = !drying->changes.count;
    Growth growth = {0};
    for (int64_t p = 0; drying->is_settled && p < d->ponds.count; p++) {
        const Pond *pond = drainage_pond(d, p);
        if (pond->is_pan && pond->closed && !(drainage_kept(d, pond_cell(d, pond, 0)) & KEPT_EXACT))
            flood_floor(d, drying, pond, &growth);
    }
    TRY(growth_free(&growth));
    return list_status(&drying->changes);
}

void salt_change_lakes(const Drying *drying, uint8_t *lake, float *level_m) {
    for (int64_t i = 0; i < drying->changes.count; i++) {
        const LakeChange made = ((const LakeChange *)drying->changes.items)[i];
        lake[made.cell] = made.lake;
        level_m[made.cell] = made.level_m;
    }
}
