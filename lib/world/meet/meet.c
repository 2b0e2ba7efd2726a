#include "world/meet/meet.h"

#include "field/blur.h"
#include "field/window.h"
#include "grid/bilinear.h"
#include "grid/extent.h"

/* The ground round a lock makes up a difference in height at about this slope. */
#define APPROACH_SLOPE 0.2F
#define LEAST_APPROACH_CELLS 16.0F
#define RAMP_CELLS 32.0F
#define FAINT 1e-3F /* the weight of a mean, where a blur has next to none */

/* The world still has a lock's valleys if it has so many of its streams, about as large and as
 * near. */
#define SAME_STREAMS_SHARE 0.8
#define STREAM_CELLS 64
#define STREAM_RATIO 3.0F

enum { OTHER_VALLEYS_DEPTH = 3 };

/* How a lock's ground differs from the world's. */
typedef struct {
    uint8_t *cells;         /* over its window: those that are held, and differ */
    float above_m, below_m; /* the most that its border stands over the world's ground, and under */
    bool differs, has_other_valleys;
} Misfit;

typedef struct {
    Rework rework;
    const Kept *kept;
    const Misfit *misfits;
    int64_t count;
    uint8_t *mask;   /* scratch */
    uint8_t *moving; /* lakes that may find another level */
    float *weights;
} Meeting;

static bool has_stream_near(const Frame *map, const Solved *ground, int64_t cell,
                            float discharge_m3_yr) {
    int64_t around[NEIGHBOURS + 1] = {[NEIGHBOURS] = cell};
    cells_around(map, cell, around);
    for (int k = 0; k <= NEIGHBOURS; k++) {
        const float found = around[k] < 0 ? 0 : ground->discharge_m3_yr[around[k]];
        if (found * STREAM_RATIO > discharge_m3_yr && found < STREAM_RATIO * discharge_m3_yr)
            return true;
    }
    return false;
}

static float dry_height_m(const Solved *ground, int64_t cell) {
    return ground->land[cell] ? ground->height_m[cell] : 0;
}

static bool cells_differ(const Solved *own, int64_t i, const Solved *ground, int64_t cell) {
    return own->land[i] != ground->land[cell] || own->lake[i] != ground->lake[cell] ||
           dry_height_m(own, i) != dry_height_m(ground, cell);
}

bool meet_is_met(const Frame *map, const Solved *ground, const Kept *kept) {
    for (int64_t y = 0, i = 0; y < kept->window.height; y++)
        for (int64_t x = 0; x < kept->window.width; x++, i++)
            if (kept->held[i] &&
                cells_differ(&kept->ground, i, ground, window_cell(map, &kept->window, x, y)))
                return false;
    return true;
}

static void measure_misfit(const Frame *map, const Solved *ground, const Kept *kept,
                           Misfit *misfit) {
    const Frame *window = &kept->window;
    const Solved *own = &kept->ground;
    const double stream = STREAM_CELLS * kept->lock->frame.cell_m * kept->lock->frame.cell_m;
    double streams = 0, found = 0;
    for (int64_t y = 0, i = 0; y < window->height; y++)
        for (int64_t x = 0; x < window->width; x++, i++) {
            const int64_t cell = window_cell(map, window, x, y);
            if (!kept->held[i])
                continue;
            const float then_m = dry_height_m(own, i), now_m = dry_height_m(ground, cell);
            misfit->cells[i] = cells_differ(own, i, ground, cell);
            misfit->differs |= misfit->cells[i];
            if (kept_is_border(kept, i)) {
                misfit->above_m = max_f(misfit->above_m, then_m - now_m);
                misfit->below_m = max_f(misfit->below_m, now_m - then_m);
            }
            if (own->discharge_m3_yr[i] >= stream && !own->lake[i]) {
                streams++;
                found += has_stream_near(map, ground, cell, own->discharge_m3_yr[i]);
            }
        }
    misfit->has_other_valleys = found < SAME_STREAMS_SHARE * streams;
}

/* The basins that the lock lay in guide the coarse levels, so its rivers still come and go. */
static void lay_basins(const Meeting *m, const Grid *basins) {
    const Frame *map = m->rework.rates->frame, *frame = &basins->frame;
    const Extent box = extent_of_frame(frame);
    const Frame window = window_of_cells(
        map, (int64_t)(box.west / map->cell_m), map->height - (int64_t)(box.north / map->cell_m),
        (int64_t)(box.east / map->cell_m), map->height - (int64_t)(box.south / map->cell_m));
    const uint8_t depth = guide_depth_for(map, frame->cell_m);
    for (int64_t y = 0; y < window.height; y++)
        for (int64_t x = 0; x < window.width; x++) {
            const int64_t cell = window_cell(map, &window, x, y);
            const float height_m = bilinear_sample(
                frame, basins->layers->data, frame_east_m(&window, x), frame_north_m(&window, y));
            if (!(fabsf(height_m) <= MAX_KEPT_M) || height_m == 0 || !m->rework.ground.land[cell])
                continue;
            m->mask[cell] = 1;
            m->rework.guide_m[cell] = height_m;
            m->rework.guide[cell].depth = depth;
            m->rework.guide[cell].role = GUIDE_LEADS;
        }
}

static Status add_basins(Meeting *m, const Lock *lock) {
    if (!lock_part(lock, LOCK_BASINS))
        return OK;
    Grid *basins = POOL_ARRAY(&m->rework.pool, Grid, 1);
    TRY(pool_status(&m->rework.pool));
    Status status = lock_grid(lock, LOCK_BASINS, basins);
    basins->frame.sphere = lock->frame.sphere; /* its rows and columns need not be a globe's */
    if (!status.failed && basins->layers->type == LAYER_F32 &&
        !lock_check_world(&(Lock){.frame = basins->frame}, m->rework.rates->frame).failed)
        lay_basins(m, basins);
    grid_free(basins);
    return status;
}

static float reach_for(const Kept *kept, float step_m) {
    return kept->collar_cells +
           max_f(step_m / APPROACH_SLOPE / (float)kept->window.cell_m, LEAST_APPROACH_CELLS);
}

/* The rates under the lock, spread out round it. The fit then undoes one repaint, and not a
 * different one in each place. */
static Status spread_rates(Rework *rework, const Kept *kept, const Frame *window, float **even) {
    const Frame *map = rework->rates->frame;
    const int64_t cells = frame_cells(window);
    float *weight = POOL_ARRAY(&rework->pool, float, cells),
          *sum = POOL_ARRAY(&rework->pool, float, cells);
    TRY(pool_status(&rework->pool));
    double total = 0, count = 1e-9;
    for (int64_t i = 0; i < frame_cells(&kept->window); i++) {
        const Vec3 at = kept_place(kept, i);
        if (!kept->held[i] || !kept->ground.land[i] || !bilinear_covers(window, at.x, at.y))
            continue;
        const int64_t own = bilinear_cell(window, at.x, at.y),
                      cell = bilinear_cell(map, at.x, at.y);
        sum[own] = fast_log2(max_f(rework_uplift_mm_yr(rework, cell), LEAST_FITTED_MM_YR) /
                             rework_erodibility(rework, cell));
        total += sum[own];
        count += weight[own] = 1;
    }
    TRY(blur_frame(window, sum, kept->collar_cells / 2));
    TRY(blur_frame(window, weight, kept->collar_cells / 2));
    for (int64_t i = 0; i < cells; i++)
        sum[i] = fast_exp2((sum[i] + FAINT * (float)(total / count)) / (weight[i] + FAINT));
    *even = sum;
    return OK;
}

/* The rates give way near the cells that differ: far out only if the ground must rise to them,
 * since it can climb from them as steeply as it likes. Other valleys are found afresh. */
static Status approach(Meeting *m, const Kept *kept, Misfit misfit, float spread) {
    const Frame *map = m->rework.rates->frame;
    const float yielding = RAGGED_MEAN * reach_for(kept, misfit.above_m),
                reach = min_f(spread * max_f(yielding, reach_for(kept, misfit.below_m)),
                              (float)(map->width + map->height));
    Surround around;
    float *even = NULL;
    const Fractal noise = ragged_noise(map, yielding);
    TRY(surround_of(map, m->mask, reach, &m->rework.pool, &around));
    TRY(spread_rates(&m->rework, kept, &around.window, &even));
    for (int64_t y = 0, i = 0; y < around.window.height; y++)
        for (int64_t x = 0; x < around.window.width; x++, i++) {
            const int64_t cell = window_cell(map, &around.window, x, y);
            GuideCell *guide = &m->rework.guide[cell];
            if (around.cells[i] >= reach)
                continue;
            const float away = around.cells[i] * ragged_factor(&noise, map, &around.window, x, y);
            const float yield = GUIDE_FULL * (1 - smoothstep_f(0, yielding, away));
            if (yield > guide->yield || guide->role == GUIDE_AIMS) {
                guide->yield = (uint8_t)yield;
                m->rework.even_uplift[cell] = even[i];
            }
            guide->loose = GUIDE_FULL;
            guide->role = guide->role == GUIDE_LEADS ? GUIDE_LEADS : GUIDE_STARTS;
            if (misfit.has_other_valleys && guide->role != GUIDE_LEADS)
                guide->depth = OTHER_VALLEYS_DEPTH;
            m->mask[cell] = 1;
        }
    return OK;
}

static Status loosen_for(Meeting *m, const Kept *kept, float spread) {
    const Frame *map = m->rework.rates->frame;
    Misfit misfit = m->misfits[kept - m->kept];
    if (!misfit.differs)
        return OK;
    memory_set(m->mask, 0, frame_cells(map));
    window_paste(map, &kept->window, misfit.cells, 1, m->mask);
    misfit.has_other_valleys |= spread > 1 || !lock_part(kept->lock, LOCK_BASINS);
    TRY(approach(m, kept, misfit, spread));
    if (misfit.has_other_valleys) {
        TRY(add_basins(m, kept->lock));
        TRY(rework_free_lakes(&m->rework, m->mask));
        for (int64_t i = 0; i < frame_cells(map); i++)
            m->moving[i] |= m->mask[i];
    }
    return rework_loosen(&m->rework, m->mask, 0, RAMP_CELLS);
}

static Status in_lock(const Kept *kept, Status status) {
    return status.failed ? FAIL("%.100s: %.400s", kept->lock->source, status.cause) : OK;
}

/* A lake of the new world that a lock cuts short finds its own level. */
static void free_cut_lakes(const Meeting *m, const Kept *kept) {
    for (int64_t y = 0, i = 0; y < kept->window.height; y++)
        for (int64_t x = 0; x < kept->window.width; x++, i++) {
            const int64_t cell = window_cell(m->rework.rates->frame, &kept->window, x, y);
            m->moving[cell] |= kept->away[i] < 1 && m->rework.guide[cell].loose;
        }
}

static Status attempt(Meeting *m, float spread, ReworkReport *report) {
    const int64_t cells = frame_cells(m->rework.rates->frame);
    TRY(rework_begin(&m->rework));
    m->mask = POOL_ARRAY(&m->rework.pool, uint8_t, cells);
    m->moving = POOL_ARRAY(&m->rework.pool, uint8_t, cells);
    m->rework.even_uplift = POOL_ARRAY(&m->rework.pool, float, cells);
    m->weights = POOL_ARRAY(&m->rework.pool, float, cells);
    TRY(pool_status(&m->rework.pool));
    const Kept *end = m->kept + m->count;
    for (const Kept *kept = m->kept; kept < end; kept++)
        TRY(in_lock(kept, loosen_for(m, kept, spread)));
    for (const Kept *kept = m->kept; kept < end; kept++)
        free_cut_lakes(m, kept);
    TRY(rework_free_lakes(&m->rework, m->moving));
    TRY(rework_hold_lakes(&m->rework, m->moving));
    for (const Kept *kept = m->kept; kept < end; kept++)
        TRY(in_lock(kept, meet_lay_kept(&m->rework, kept, m->weights)));
    for (const Kept *kept = m->kept; kept < end; kept++)
        TRY(in_lock(kept, meet_check_shore(&m->rework, kept)));
    return rework_solve(&m->rework, report);
}

static Status refuse_flooding(const Frame *map, const Kept *kept, int64_t count,
                              Flooding flooding) {
    const Vec3 at = point_to_world(map, frame_centre(map, flooding.cell));
    const Kept *nearest = kept;
    for (const Kept *other = kept; other < kept + count; other++)
        if (bilinear_distance_m(&other->window, at.x, at.y) <
            bilinear_distance_m(&nearest->window, at.x, at.y))
            nearest = other;
    return in_lock(nearest,
                   FAIL("its water at %.0f, %.0f m has no way down to the sea now, and would stand "
                        "%.3g m deep; give it back a way out, or remove the lock",
                        at.x, at.y, flooding.depth_m));
}

/* If a lock's water finds no way out through the ground nearby, all of the land may give way. */
static Status attempt_each(const Meeting *start, ReworkReport *report) {
    static const float spreads[] = {1, 3, 1e6F};
    for (int i = 0; i < COUNT_OF(spreads); i++) {
        Meeting meeting = *start;
        const Status status = attempt(&meeting, spreads[i], report);
        pool_free(&meeting.rework.pool);
        if (status.failed || report->flooding.depth_m == 0)
            return status;
    }
    return refuse_flooding(start->rework.rates->frame, start->kept, start->count, report->flooding);
}

static Status survey(Meeting *m, Pool *pool, bool *differs) {
    const Frame *map = m->rework.rates->frame;
    Misfit *misfits = POOL_ARRAY(pool, Misfit, m->count);
    m->misfits = misfits;
    for (int64_t i = 0; misfits && i < m->count; i++) {
        for (int64_t j = 0; j < i; j++)
            TRY(kept_check_overlap(map, &m->kept[j], &m->kept[i]));
        TRY(in_lock(&m->kept[i], meet_check_courses(&m->rework, &m->kept[i])));
        misfits[i].cells = POOL_ARRAY(pool, uint8_t, frame_cells(&m->kept[i].window));
        TRY(pool_status(pool));
        measure_misfit(map, &m->rework.ground, &m->kept[i], &misfits[i]);
        *differs |= misfits[i].differs;
    }
    return pool_status(pool);
}

Status meet(const SolveOptions *options, const SolveData *rates, const Kept *kept, int64_t count,
            Solved ground, ReworkReport *report) {
    *report = (ReworkReport){0};
    Meeting meeting = {{options, rates, ground, .guide = NULL}, kept, .count = count};
    Pool pool = {0};
    bool differs = false;
    Status status = survey(&meeting, &pool, &differs);
    status = status.failed || !differs ? status : attempt_each(&meeting, report);
    pool_free(&pool);
    return status;
}
