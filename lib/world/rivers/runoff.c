/* The water that each cell adds to what passes through it, and what it takes away. */
#include "world/rivers/runoff.h"

#include "base/parallel.h"
#include "flow/network.h"

static bool is_tame(float m_yr) {
    return m_yr >= 0 && m_yr <= FLOW_MAX_RAIN;
}

/* Returns the first column whose climate is out of range, or the width. */
static int64_t load_row(const Drainage *d, int64_t y) {
    const WaterGround *g = &d->ground;
    const int64_t width = d->lattice.width, row = lattice_at(&d->lattice, 0, y);
    const float breadth = lattice_breadth(&d->lattice, row);
    for (int64_t x = 0; x < width; x++) {
        const int64_t cell = row + x, at = y * width + x;
        if (d->marks[cell] & (MARK_SEA | MARK_VOID))
            continue;
        if (!is_tame(g->rain_m_yr[at]) ||
            (g->evaporation_m_yr && !is_tame(g->evaporation_m_yr[at])))
            return x;
        if (!drainage_is_free(d, cell) || !drainage_soaks(d, cell))
            d->flow[cell] = breadth * ground_runoff_m_yr(g, at);
        if (d->deficit)
            d->deficit[cell] = ground_deficit_m_yr(g, at);
    }
    return width;
}

/* All the rain on a closed lake stays there. One that spills gives up what evaporates from it. */
static void load_pond(const Drainage *d, const Pond *pond) {
    for (int64_t i = 0; i < pond->cells.count && !pond->is_pan; i++) {
        const int64_t cell = pond_cell(d, pond, i);
        d->flow[cell] =
            lattice_breadth(&d->lattice, cell) *
            (pond->exit < 0 ? d->ground.rain_m_yr[drainage_on_map(d, cell)] : -d->deficit[cell]);
        d->marks[cell] |= pond->exit < 0 ? 0 : MARK_LAKE;
    }
}

static Status refuse_climate(const WaterGround *g, int64_t cell) {
    const bool is_rain = !is_tame(g->rain_m_yr[cell]);
    return FAIL("the %s is %g m/yr at %s; it must be from 0 to %g",
                is_rain ? "rain" : "evaporation",
                (is_rain ? g->rain_m_yr : g->evaporation_m_yr)[cell],
                place_of(g->frame, frame_centre(g->frame, cell)).text, FLOW_MAX_RAIN);
}

Status runoff_load(Drainage *d) {
    const int64_t width = d->lattice.width, none = frame_cells(d->ground.frame);
    d->flow = POOL_ARRAY(&d->pool, float, d->lattice.size);
    if (ground_has_balance(&d->ground))
        d->deficit = POOL_ARRAY(&d->pool, float, d->lattice.size);
    TRY(pool_status(&d->pool));
    int64_t wild = none;
    PARALLEL_FOR_WITH(y, 0, d->lattice.height, d->lattice.size, reduction(min : wild)) {
        const int64_t x = load_row(d, y);
        wild = x < width ? min_i64(wild, y * width + x) : wild;
    }
    if (wild < none)
        return refuse_climate(&d->ground, wild);
    for (int64_t p = 0; d->deficit && p < d->ponds.count; p++)
        load_pond(d, drainage_pond(d, p));
    return OK;
}

float runoff_pass_on(const Drainage *d, int64_t cell, int64_t next) {
    float *flow = &d->flow[cell];
    if (d->marks[cell] & MARK_LAKE)
        return d->marks[next] & MARK_LAKE && d->surface[next] == d->surface[cell] ? *flow
                                                                                  : max_f(*flow, 0);
    if (d->marks[cell] & MARK_DRAWN) {
        const double cell_m = d->ground.frame->cell_m;
        *flow = max_f(*flow, (float)(WATERED_M_YR * drainage_area_m2(d, cell) / (cell_m * cell_m)));
    } else if (d->deficit[cell] > 0) {
        /* The size of a cell is in both the flow's root and the step, and so drops out. */
        const float per_step = (float)(transit_loss(1, 1) * sqrt(SECONDS_PER_YEAR));
        const float step = neighbour_distance(__builtin_ctz(d->receivers[cell]),
                                              lattice_breadth(&d->lattice, cell));
        const float root = sqrtf(*flow), loss = per_step * d->deficit[cell] * step;
        *flow = loss < root ? *flow - loss * (2 * root - loss) : 0;
        *flow = max_f(*flow, 0);
    }
    return *flow;
}
