/* Salt lies where floods spread out and dry up: on the floor of a closed basin, round a salt lake,
 * and where a river dies in a desert. The ground is as it was, so a pan takes what is flat enough.
 */
#include "world/rivers/salt.h"

#include "base/hash.h"
#include "field/noise.h"
#include "grid/sphere.h"
#include "world/rivers/growth.h"

/* Of the basin that feeds it. Great playas, such as Lake Eyre, cover about a hundredth of theirs.
 */
#define PAN_SHARE 0.015

#define STEEPEST_PAN 0.04F

/* A river leaves a pan only where under this share of what could evaporate falls as rain. */
#define DESERT_RAIN_SHARE 0.4F

/* A pan that is no basin's floor covers so many cells, or else this area. */
enum { LEAST_PAN_CELLS = 10, STREAM_PANS = 0x5a17 };
#define AMPLE_PAN_M2 1e8

/* On level ground a pan is round, but for this much of its radius. */
#define RAGGED_SHARE 0.3F

typedef struct {
    Pan pan;
    double wanted_m2;
    float rise_m; /* how far it may climb: 7 m for one of 1 km2, and 50 m for one of 10,000 */
    Vec3 centre;
    Noise noise;
} Spread;

static Spread spread_of(const Drainage *d, Pan pan, int64_t cell, double area_m2) {
    const Frame *frame = d->ground.frame;
    return (Spread){pan, area_m2, (float)(2 + 0.15 * sqrt(sqrt(area_m2))), drainage_centre(d, cell),
                    noise_make(frame, fmax(sqrt(area_m2) / frame->cell_m, 2),
                               hash_stream((uint64_t)d->options.seed, STREAM_PANS))};
}

static float cost_of(const Drainage *d, int64_t cell, const void *context) {
    const Spread *s = context;
    const Frame *frame = d->ground.frame;
    const Vec3 at = drainage_centre(d, cell);
    float far = 1;
    noise_add_row(&s->noise, (double)frame->column + at.x, (double)frame->row + at.y, 1, 1,
                  RAGGED_SHARE, &far);
    far *= (float)(frame_distance_m(frame, s->centre, at) / sqrt(s->wanted_m2));
    return fabsf(d->surface[cell] - s->pan.level_m) / s->rise_m + far / 16;
}

static bool takes_salt(const Drainage *d, int64_t cell) {
    if (!drainage_is_free(d, cell) || d->marks[cell] & (MARK_LAKE | MARK_DRAWN) || d->pan[cell] ||
        !d->receivers[cell] || drainage_soaks(d, cell))
        return false;
    const int k = __builtin_ctz(d->receivers[cell]);
    return d->surface[cell] - d->surface[drainage_step(d, cell, k)] <=
           STEEPEST_PAN * (float)d->ground.frame->cell_m *
               neighbour_distance(k, lattice_breadth(&d->lattice, cell));
}

/* It spreads from the cells that have been met, over ground of its basin within its rise. */
static void spread(const Drainage *d, Growth *growth, const Spread *s) {
    double left_m2 = s->wanted_m2;
    for (int64_t cell; left_m2 > 0 && (cell = growth_next(growth)) >= 0;)
        if (fabsf(d->surface[cell] - s->pan.level_m) <= s->rise_m && takes_salt(d, cell) &&
            drainage_basin(d, cell) == s->pan.basin) {
            growth_take(d, growth, cell);
            left_m2 -= drainage_cell_m2(d, cell);
        }
}

/* Makes a pan of the cells taken from `first` on, if it is large enough. */
static void keep(Drainage *d, Growth *growth, int64_t first, Pan pan) {
    const double cell_m = d->ground.frame->cell_m;
    const int64_t least =
        pan.pond >= 0 ? 1 : (int64_t)fmin(ceil(AMPLE_PAN_M2 / (cell_m * cell_m)), LEAST_PAN_CELLS);
    const int64_t *taken = growth->taken.items;
    pan.cells = (Range){d->pond_cells.count, growth->taken.count - first};
    for (int64_t i = first; taken && pan.cells.count >= least && i < growth->taken.count; i++) {
        const int64_t cell = taken[i];
        d->pan[cell] = (uint32_t)d->pans.count + 1;
        pan.area_m2 += drainage_cell_m2(d, cell);
        LIST_PUSH(&d->pond_cells, int64_t, cell);
    }
    if (pan.cells.count >= least && d->pond_cells.refused_bytes == 0) {
        list_sort(&(List){.items = (int64_t *)d->pond_cells.items + pan.cells.first,
                          .count = pan.cells.count},
                  sizeof(int64_t), compare_i64);
        LIST_PUSH(&d->pans, Pan, pan);
    }
    growth_end(d, growth);
    growth->context = NULL;
}

/* A pond that is dry is its own pan's first cells. One that floods run through is all of it. */
static void add_to_pond(Drainage *d, int64_t index, Growth *growth) {
    const Pond *pond = drainage_pond(d, index);
    double basin_m2 = 0;
    for (int64_t i = 0; i < pond->cells.count; i++)
        basin_m2 += drainage_area_m2(d, pond_cell(d, pond, i));
    const Pan pan = {.pond = pond->is_pan ? index : -1,
                     .level_m = pond->level_m,
                     .basin = pond->basin,
                     .is_flushed = !pond->closed};
    const Spread s = spread_of(d, pan, pond_cell(d, pond, pond->cells.count / 2),
                               PAN_SHARE * basin_m2 + pond->area_m2);
    growth->context = &s;
    for (int64_t i = 0; i < pond->cells.count; i++)
        growth_take(d, growth, pond_cell(d, pond, i));
    if (pond->closed)
        spread(d, growth, &s);
    keep(d, growth, pond->is_pan ? 0 : pond->cells.count, pan);
}

/* The dry bed that its floods have cut goes on across the pan. */
static void add_to_river(Drainage *d, int64_t cell, double basin_m2, Growth *growth) {
    const int64_t at = drainage_on_map(d, cell);
    if (d->ground.rain_m_yr[at] >= DESERT_RAIN_SHARE * d->ground.evaporation_m_yr[at])
        return;
    const Pan pan = {.pond = -1, .level_m = d->surface[cell], .basin = drainage_basin(d, cell)};
    const Spread s = spread_of(d, pan, cell, PAN_SHARE * basin_m2);
    growth->context = &s;
    growth_meet(d, growth, cell);
    spread(d, growth, &s);
    keep(d, growth, 0, pan);
}

Status salt_find_pans(Drainage *d, const Channels *channels, const Waters *waters) {
    if (!ground_has_balance(&d->ground) && !d->floor_count)
        return OK;
    d->pan = POOL_ARRAY(&d->pool, uint32_t, d->lattice.size);
    TRY(pool_status(&d->pool));
    memory_expect_sparse(d->pan, d->lattice.size * (int64_t)sizeof *d->pan);
    Growth growth = {.cost = cost_of};
    for (int64_t p = 0; p < d->ponds.count; p++)
        if (drainage_pond(d, p)->is_pan || drainage_pond(d, p)->is_salt)
            add_to_pond(d, p, &growth);
    for (int32_t i = 0; ground_has_balance(&d->ground) && i < channels->count; i++) {
        const ChannelNode *node = &channels->nodes[i];
        if (node->role != NODE_RUN || !node_starts_reach(node) ||
            !reach_is_dry(waters_reach(waters, node->reach)))
            continue;
        const ChannelNode *above = node->up < 0 ? node : &channels->nodes[node->up];
        if (!reach_is_dry(waters_reach(waters, above->reach)))
            add_to_river(d, node->cell, above->out.area_m2, &growth);
    }
    TRY(growth_free(&growth));
    TRY(list_status(&d->pans));
    return list_status(&d->pond_cells);
}

static void paint_cells(const Drainage *d, Range cells, float *salt) {
    for (int64_t i = cells.first; i < cells.first + cells.count; i++)
        salt[drainage_on_map(d, ((const int64_t *)d->pond_cells.items)[i])] = 1;
}

bool salt_is_anywhere(const Drainage *d) {
    bool found = false;
    for (int64_t p = 0; p < d->pans.count; p++)
        found |= !drainage_pan(d, p)->is_flushed;
    return found;
}

void salt_paint(const Drainage *d, float *salt) {
    for (int64_t p = 0; p < d->pans.count; p++)
        if (!drainage_pan(d, p)->is_flushed)
            paint_cells(d, drainage_pan(d, p)->cells, salt);
    for (int64_t p = 0; p < d->ponds.count; p++)
        if (drainage_pond(d, p)->is_salt)
            paint_cells(d, drainage_pond(d, p)->cells, salt);
}
