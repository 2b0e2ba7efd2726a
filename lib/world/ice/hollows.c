/* Where the water stands once the ice has gone: fjords, lakes, and silted hollows. */
#include "base/parallel.h"
#include "field/landmass.h"
#include "flow/lake.h"
#include "world/ice/icefield.h"

enum { LEAST_LAKE_CELLS = 12 }; /* fewer have no room for a bed */
#define LEAST_LAKE_DEPTH_M 3.0F /* shallower hollows have silted up since */
#define PINNED_SHARE 0.1F       /* of its height, that pinned land keeps at least */

static bool is_drowned(const Icefield *f, int64_t cell) {
    return f->land[cell] && f->height_m[cell] <= 0 && f->height_m[cell] < f->old_m[cell];
}

/* Where the sea has no depth of its own yet, nor has a fjord. */
static void spread_sea(Icefield *f, int64_t from, List *stack) {
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t cell = frame_neighbour(&f->frame, from, k);
        if (cell < 0 || !is_drowned(f, cell))
            continue;
        f->land[cell] = 0;
        f->till_m[cell] = 0;
        f->height_m[cell] = f->height_m[from] < 0 ? min_f(f->height_m[cell], -0.01F) : 0;
        LIST_PUSH(stack, int64_t, cell);
    }
}

Status fjords_flood(Icefield *f) {
    for (int64_t i = 0; f->pinned && i < f->cells; i++) {
        const float lowest_m = min_f(PINNED_SHARE * f->old_m[i], f->old_m[i]);
        if (f->pinned[i] && f->height_m[i] < lowest_m) {
            f->height_m[i] = lowest_m;
            f->report.pinned_cells++;
        }
    }
    List stack = {0};
    for (int64_t i = 0; i < f->cells; i++) {
        for (int k = 0; k < NEIGHBOURS && is_drowned(f, i); k++) {
            const int64_t cell = frame_neighbour(&f->frame, i, k);
            if (cell >= 0 && !f->land[cell] && !isnan(f->height_m[cell]))
                spread_sea(f, cell, &stack);
        }
        while (stack.count)
            spread_sea(f, ((const int64_t *)stack.items)[--stack.count], &stack);
    }
    return list_end(&stack);
}

typedef struct {
    int64_t iced, changed;
    float depth_m;
    bool is_given;
} IceHollow;

static IceHollow survey_hollow(const Icefield *f, const Landmass *cells, const float *level_m) {
    IceHollow hollow = {0};
    for (const Run *run = cells->runs; run < cells->runs + cells->run_count; run++)
        for (int64_t i = run_start(&f->frame, run), n = run->length; n--; i++) {
            hollow.iced += f->ice_m[i] > 0;
            hollow.changed += f->height_m[i] != f->old_m[i];
            hollow.is_given |= f->lake[i] == LAKE_SPILLS;
            hollow.depth_m = max_f(level_m[i] - f->height_m[i], hollow.depth_m);
        }
    return hollow;
}

/* Ice fills a hollow that is mostly its own, and calves where it reaches a lake. */
static void settle_hollow(Icefield *f, const Landmass *cells, const float *level_m) {
    const IceHollow hollow = survey_hollow(f, cells, level_m);
    if (!hollow.changed || hollow.is_given)
        return;
    const bool is_iced = 2 * hollow.iced > cells->cells;
    const bool is_lake = !is_iced && landmass_true_cells(&f->frame, cells) >= LEAST_LAKE_CELLS &&
                         hollow.depth_m >= LEAST_LAKE_DEPTH_M;
    f->report.lakes += is_lake;
    for (const Run *run = cells->runs; run < cells->runs + cells->run_count; run++)
        for (int64_t i = run_start(&f->frame, run), n = run->length; n--; i++) {
            if (is_lake) {
                f->height_m[i] -= f->ice_m[i];
                f->ice_m[i] = f->snowpack_m[i] = 0;
                f->lake[i] = ICE_NEW_LAKE;
            } else {
                (is_iced ? f->ice_m : f->till_m)[i] += level_m[i] - f->height_m[i];
                f->height_m[i] = level_m[i];
            }
        }
}

Status hollows_settle(Icefield *f) {
    TRY(icefield_route(f));
    uint8_t *is_hollow = f->mask;
    float *level_m = f->spare[0];
    const int64_t width = f->frame.width;
    PARALLEL_FOR(y, 0, f->frame.height, f->cells)
        for (int64_t i = y * width, at = lattice_at(&f->lattice, 0, y), n = width; n--; i++, at++) {
            level_m[i] = f->filled_m[at];
            is_hollow[i] = f->lattice.kind[at] & CELL_FREE && level_m[i] > f->height_m[i];
        }
    Landmasses hollows;
    TRY(landmasses_find(&f->frame, is_hollow, &f->pool, &hollows));
    for (int64_t i = 0; i < hollows.count; i++)
        settle_hollow(f, &hollows.items[i], level_m);
    return OK;
}
