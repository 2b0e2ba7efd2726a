#include "world/meet/revise.h"

#include "base/parallel.h"
#include "field/regrid.h"
#include "field/window.h"
#include "flow/lake.h"
#include "grid/cells.h"

/* An edit moves the ground by about as much as it is wide, so it reaches beyond the rates that it
 * changed by its own radius: the first of these that is as long, in cells. */
static const float REACHES[] = {12, 18, 27, 40, 60, 90, 135};
#define FREE_SHARE 0.2F /* of the reach, in which nothing of the old heights is left */

#define OLD_SHORE_CELLS 6.0F
enum {
    ATTEMPTS = 3,
    REFINING_LOOSE = 170
}; /* the second leaves the law shapes of about 10 cells */

typedef struct {
    Rework rework;
    const SolvedFrom *rates;
    const Valleys *valleys;
    uint8_t *differences;      /* by block */
    uint8_t *changed, *is_new; /* the second has no old valleys to start from */
    uint8_t *moving;           /* lakes that may find another level */
} Revision;

static int64_t nearest_of(int64_t index, int64_t count, int64_t other_count) {
    return (2 * index + 1) * other_count / (2 * count);
}

/* The ground on other cells. Its lakes and its shore come from the new rates. */
static Status regrid(const Valleys *valleys, const Frame *frame, Solved *ground, Pool *pool) {
    const Frame *from = valleys->frame;
    float *surface_m = POOL_ARRAY(pool, float, frame_cells(from));
    TRY(pool_status(pool));
    for (int64_t i = 0; i < frame_cells(from); i++)
        surface_m[i] = solved_surface_m(&valleys->ground, i);
    regrid_values(from, surface_m, frame, ground->height_m);
    pool_drop(pool, surface_m);
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++)
        ground->land[i] = ground->height_m[i] != 0;
    return OK;
}

/* Compares a row with the rates, and gives the ground their land and lakes. */
static void compare_row(const Revision *r, int64_t y) {
    const SolveData *now = &r->rates->solved;
    const Frame *frame = now->frame, *blocks = &r->valleys->digest->frame;
    const Solved *ground = &r->rework.ground;
    const uint8_t *row =
        r->differences + nearest_of(y, frame->height, blocks->height) * blocks->width;
    for (int64_t x = 0, i = y * frame->width; x < frame->width; x++, i++) {
        if (!now->land[i] && !ground->land[i])
            continue;
        const uint8_t differences = row[nearest_of(x, frame->width, blocks->width)];
        const uint8_t lake =
            now->land[i] && now->lake && now->lake[i] <= LAKE_CLOSED ? now->lake[i] : LAKE_NONE;
        if (!differences && now->land[i] == ground->land[i] && lake == ground->lake[i])
            continue;
        r->changed[i] = 1;
        r->is_new[i] = (now->land[i] && !ground->land[i]) ||
                       (differences & DIFFERS_IN_COURSE && now->course_m && now->course_m[i] > 0);
        r->moving[i] = lake && (lake != ground->lake[i] || differences & DIFFERS_IN_LAKE);
        const float surface_m = now->land[i] ? solved_surface_m(ground, i) : 0;
        if (!lake)
            ground->height_m[i] = surface_m;
        if (!now->land[i])
            ground->discharge_m3_yr[i] = 0;
        ground->lake_level_m[i] = lake == LAKE_CLOSED && now->closed_level_m
                                      ? now->closed_level_m[i]
                                  : lake ? surface_m
                                         : NAN;
        ground->land[i] = now->land[i];
        ground->lake[i] = lake;
    }
}

static Status find_changes(Revision *r, bool is_regridded) {
    const Frame *frame = r->rates->solved.frame;
    Pool *pool = &r->rework.pool;
    Grid *digest = POOL_ARRAY(pool, Grid, 1);
    r->differences = POOL_ARRAY(pool, uint8_t, frame_cells(&r->valleys->digest->frame));
    uint8_t **const masks[] = {&r->changed, &r->is_new, &r->moving};
    for (int i = 0; i < COUNT_OF(masks); i++) {
        *masks[i] = POOL_ARRAY(pool, uint8_t, frame_cells(frame));
        memory_expect_sparse(*masks[i], frame_cells(frame));
    }
    TRY(pool_status(pool));
    digest->frame = r->valleys->digest->frame;
    Status status = digest_make(r->rates, digest);
    if (!status.failed)
        status = digest_compare(r->valleys->digest, digest, is_regridded, r->differences);
    grid_free(digest);
    TRY(status);
    if (r->valleys->law_differs)
        memset(r->differences, DIFFERS_IN_RATES | DIFFERS_IN_LAKE,
               (size_t)frame_cells(&r->valleys->digest->frame));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        compare_row(r, y);
    return OK;
}

/* On other cells all is solved again, and what was not edited aims for the heights that it had. */
static void loosen_all(Revision *r) {
    const Frame *frame = r->rates->solved.frame;
    const uint8_t depth = guide_depth_for(frame, r->valleys->frame->cell_m);
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const Solved *ground = &r->rework.ground;
        const bool aims = !r->changed[i] && ground->land[i];
        r->rework.guide[i] =
            (GuideCell){aims && !ground->lake[i] ? REFINING_LOOSE : GUIDE_FULL,
                        aims ? GUIDE_FULL : 0, depth, aims ? GUIDE_AIMS : GUIDE_LEADS};
        ground->lake_level_m[i] = ground->lake[i] ? ground->lake_level_m[i] : NAN;
    }
}

/* New land, and the old shore beside it, find their valleys from the coarsest level up. */
static Status unguide_new_land(Revision *r, float reach) {
    const Frame *frame = r->rates->solved.frame;
    Surround around;
    TRY(surround_of(frame, r->is_new, reach, &r->rework.pool, &around));
    for (int64_t y = 0; y < around.window.height; y++)
        for (int64_t x = 0; x < around.window.width; x++)
            if (around.cells[y * around.window.width + x] < reach)
                r->rework.guide[window_cell(frame, &around.window, x, y)].depth = GUIDE_NO_DEPTH;
    pool_drop(&r->rework.pool, around.cells);
    return OK;
}

static int reach_of(const Landmass *edit) {
    int reach = 0;
    while (reach + 1 < COUNT_OF(REACHES) &&
           PI * REACHES[reach] * REACHES[reach] < (double)edit->cells)
        reach++;
    return reach;
}

static Status loosen_edits(Revision *r, float spread) {
    const Frame *frame = r->rates->solved.frame;
    Pool *pool = &r->rework.pool;
    if (memchr(r->moving, 1, (size_t)frame_cells(frame))) {
        TRY(rework_free_lakes(&r->rework, r->moving));
        for (int64_t i = 0; i < frame_cells(frame); i++)
            r->changed[i] |= r->moving[i];
    }
    Landmasses edits;
    TRY(landmasses_find(frame, r->changed, pool, &edits));
    for (int step = 0; step < COUNT_OF(REACHES); step++) {
        uint8_t *mask = NULL;
        for (const Landmass *edit = edits.items; edit < edits.items + edits.count; edit++) {
            if (reach_of(edit) != step)
                continue;
            mask = mask ? mask : POOL_ARRAY(pool, uint8_t, frame_cells(frame));
            TRY(pool_status(pool));
            landmass_mark(frame, edit, mask);
        }
        const float reach = spread * REACHES[step];
        if (mask)
            TRY(rework_loosen(&r->rework, mask, FREE_SHARE * reach, (1 - FREE_SHARE) * reach));
        pool_drop(pool, mask);
    }
    return rework_hold_lakes(&r->rework, r->moving);
}

/* Where kept ground is left with no way to drain, the edit must reach further. */
static Status solve_edits(Revision *r, ReworkReport *report) {
    const Frame *frame = r->rates->solved.frame, *old = r->valleys->frame;
    const bool is_regridded = old->width != frame->width || old->height != frame->height;
    if (is_regridded)
        TRY(regrid(r->valleys, frame, &r->rework.ground, &r->rework.pool));
    TRY(find_changes(r, is_regridded));
    if (!is_regridded && !memchr(r->changed, 1, (size_t)frame_cells(frame)))
        return OK;
    TRY(rework_begin(&r->rework));
    for (int attempt = 1;; attempt++) {
        if (is_regridded || attempt == ATTEMPTS)
            loosen_all(r);
        else
            TRY(loosen_edits(r, attempt == 1 ? 1 : 4));
        TRY(unguide_new_land(r, is_regridded ? 1 : OLD_SHORE_CELLS));
        TRY(rework_solve(&r->rework, report));
        if (report->flooding.depth_m == 0 || attempt == ATTEMPTS)
            return OK;
    }
}

Status revise(const SolveOptions *options, const SolvedFrom *rates, const Valleys *valleys,
              Solved ground, ReworkReport *report) {
    *report = (ReworkReport){0};
    Revision revision = {
        {options, &rates->solved, ground, .guide = NULL}, rates, valleys, .changed = NULL};
    const Status status = solve_edits(&revision, report);
    pool_free(&revision.rework.pool);
    return status;
}
