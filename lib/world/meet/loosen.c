/* Which ground is solved again, and how far. */
#include "world/meet/rework.h"

#include "base/parallel.h"
#include "field/distance.h"
#include "field/window.h"
#include "grid/cells.h"

#define SHORE_CELLS 1.5F
#define SHORE_RAMP_CELLS 6.0F

Status surround_of(const Frame *map, const uint8_t *mask, float reach, Pool *pool,
                   Surround *around) {
    *around = (Surround){.cells = NULL};
    if (!memchr(mask, 1, (size_t)frame_cells(map)))
        return OK;
    TRY(window_of_mask(map, mask, (int64_t)reach + 1, &around->window));
    uint8_t *part = POOL_ARRAY(pool, uint8_t, frame_cells(&around->window));
    around->cells = POOL_ARRAY(pool, float, frame_cells(&around->window));
    TRY(pool_status(pool));
    window_cut(map, &around->window, mask, 1, part);
    const Status status = distance_to_mask(&around->window, part, reach, around->cells);
    pool_drop(pool, part);
    return status;
}

static uint8_t share_of(float share) {
    return (uint8_t)(GUIDE_FULL * share + 0.5F);
}

/* Ground in the ramp aims for the heights that it had, unless another mask has freed it. */
static void loosen(GuideCell *guide, float away) {
    const uint8_t loose = share_of(1 - smoothstep_f(0, 1, away));
    if (loose <= guide->loose)
        return;
    guide->loose = loose;
    guide->yield = share_of(smoothstep_f(0, 0.5F, away));
    guide->role = away > 0.25F                 ? GUIDE_AIMS
                  : guide->role == GUIDE_LEADS ? GUIDE_LEADS
                                               : GUIDE_STARTS;
}

static void hold(GuideCell *guide, float away) {
    guide->loose = share_of((float)guide->loose / GUIDE_FULL * smoothstep_f(0, 1, away));
}

static Status each_near(Rework *rework, const uint8_t *mask, float from, float ramp,
                        void (*visit)(GuideCell *, float away)) {
    const Frame *map = rework->rates->frame;
    Surround around;
    TRY(surround_of(map, mask, from + ramp, &rework->pool, &around));
    const Frame *window = &around.window;
    PARALLEL_FOR(y, 0, window->height, frame_cells(window))
        for (int64_t x = 0; x < window->width; x++) {
            const float distance = around.cells[y * window->width + x];
            const int64_t cell = window_cell(map, window, x, y);
            if (distance < from + ramp && rework->ground.land[cell])
                visit(&rework->guide[cell], (distance - from) / ramp);
        }
    pool_drop(&rework->pool, around.cells);
    return OK;
}

Status rework_loosen(Rework *rework, const uint8_t *mask, float free_cells, float ramp_cells) {
    return each_near(rework, mask, free_cells, ramp_cells, loosen);
}

Status rework_hold(Rework *rework, const uint8_t *mask, float kept_cells, float ramp_cells) {
    return each_near(rework, mask, kept_cells, ramp_cells, hold);
}

Status solved_lakes(const Frame *frame, const Solved *ground, Pool *pool, Landmasses *lakes) {
    const int64_t cells = frame_cells(frame);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    const uint8_t *lake = ground->lake;
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        mask[i] = lake[i] > 0;
    const Status status = landmasses_find(frame, mask, pool, lakes);
    pool_drop(pool, mask);
    return status;
}

Status rework_free_lakes(Rework *rework, uint8_t *moving) {
    const Frame *frame = rework->rates->frame;
    Landmasses lakes;
    TRY(solved_lakes(frame, &rework->ground, &rework->pool, &lakes));
    for (const Landmass *lake = lakes.items; lake < lakes.items + lakes.count; lake++)
        if (landmass_touches(frame, lake, moving))
            landmass_mark(frame, lake, moving);
    return OK;
}

static bool is_near_loose(const Rework *rework, const Landmass *lake) {
    const Frame *frame = rework->rates->frame;
    for (const Run *run = lake->runs; run < lake->runs + lake->run_count; run++)
        for (int64_t cell = run_start(frame, run), i = 0; i < run->length; i++)
            if (rework->guide[cell + i].loose)
                return true;
    return false;
}

Status rework_hold_lakes(Rework *rework, const uint8_t *moving) {
    const Frame *frame = rework->rates->frame;
    Landmasses lakes;
    TRY(solved_lakes(frame, &rework->ground, &rework->pool, &lakes));
    uint8_t *still = POOL_ARRAY(&rework->pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&rework->pool));
    for (const Landmass *lake = lakes.items; lake < lakes.items + lakes.count; lake++)
        if (!landmass_touches(frame, lake, moving) && is_near_loose(rework, lake))
            landmass_mark(frame, lake, still);
    const Status status = rework_hold(rework, still, SHORE_CELLS, SHORE_RAMP_CELLS);
    pool_drop(&rework->pool, still);
    return status;
}
