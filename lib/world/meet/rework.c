#include "world/meet/rework.h"

#include "base/parallel.h"
#include "flow/lake.h"
#include "flow/lattice.h"
#include "grid/sphere.h"

#define FLOOD_SLOPE 0.002 /* water no deeper than this falls in a cell is only rounding */

/* Each array is 0 outside the part that is solved, and so takes no memory there. */
typedef struct {
    uint8_t *land, *lake;
    float *uplift_mm_yr, *erodibility, *age_myr;
    Solved result;
    List cells; /* of int64_t */
} Part;

static void *sparse(Pool *pool, int64_t cells, size_t size) {
    void *array = pool_take(pool, cells, size);
    memory_expect_sparse(array, cells * (int64_t)size);
    return array;
}

Status rework_begin(Rework *rework) {
    const int64_t cells = frame_cells(rework->rates->frame);
    rework->guide = sparse(&rework->pool, cells, sizeof(GuideCell));
    rework->guide_m = POOL_ARRAY(&rework->pool, float, cells);
    TRY(pool_status(&rework->pool));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        rework->guide_m[i] = rework->ground.land[i] ? solved_surface_m(&rework->ground, i) : 0;
    return OK;
}

/* Whether the guide's steepest way down from `cell` is to `to`, or it has none but what may be
 * found. */
static bool drains_to(const Rework *rework, int64_t cell, int64_t to) {
    const float *z = rework->guide_m;
    if (z[cell] == z[to])
        return true;
    int64_t around[NEIGHBOURS];
    cells_around(rework->rates->frame, cell, around);
    float falls[NEIGHBOURS];
    for (int k = 0; k < NEIGHBOURS; k++)
        falls[k] = around[k] < 0 ? 0 : z[cell] - z[around[k]];
    const Frame *frame = rework->rates->frame;
    const float breadth = (float)frame_row_breadth(frame, frame_centre(frame, cell).y);
    for (int k = 0; frame->sphere && k < NEIGHBOURS; k++)
        falls[k] /= neighbour_nearness(k) * neighbour_distance(k, breadth);
    const int way = steepest_of(falls);
    return way < 0 || around[way] == to;
}

static bool is_closed_water(const Rework *rework, int64_t cell) {
    return rework->ground.lake[cell] == LAKE_CLOSED && !rework->guide[cell].loose;
}

/* The loose land, then all that drains to it, and then a ring of outlets. */
static Status gather(Rework *rework, Part *part, int64_t *loose) {
    const Frame *frame = rework->rates->frame;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        if (rework->guide[i].loose && rework->ground.land[i]) {
            part->land[i] = 1;
            LIST_PUSH(&part->cells, int64_t, i);
        }
    *loose = part->cells.count;
    for (int stage = 0; stage < 2; stage++)
        for (int64_t i = 0, end = part->cells.count; i < (stage ? end : part->cells.count); i++) {
            const int64_t cell = ((const int64_t *)part->cells.items)[i];
            int64_t around[NEIGHBOURS];
            cells_around(frame, cell, around);
            for (int k = 0; k < NEIGHBOURS; k++) {
                const int64_t next = around[k];
                if (next < 0 || part->land[next] || !rework->ground.land[next] ||
                    (!stage && (is_closed_water(rework, next) || !drains_to(rework, next, cell))))
                    continue;
                part->land[next] = 1;
                rework->guide[next].role = stage ? GUIDE_OUTLET : GUIDE_AIMS;
                LIST_PUSH(&part->cells, int64_t, next);
            }
        }
    return list_status(&part->cells);
}

/* Kept ground may drain over an edge of the map. */
static bool is_edge_outlet(const Rework *rework, int64_t cell) {
    int64_t around[NEIGHBOURS];
    cells_around(rework->rates->frame, cell, around);
    bool is_edge = false, falls = false;
    for (int k = 0; k < NEIGHBOURS; k++) {
        is_edge |= around[k] < 0;
        falls |= around[k] >= 0 && rework->guide_m[around[k]] < rework->guide_m[cell];
    }
    return is_edge && !falls && !rework->rates->frame->sphere;
}

/* So may loose ground, where the land goes on beyond: a guided solve has no apron. */
static bool goes_on(const Rework *rework, int64_t cell) {
    const Frame *frame = rework->rates->frame;
    const int64_t x = cell % frame->width, y = cell / frame->width;
    const bool is_on[4] = {y == 0, x == frame->width - 1, y == frame->height - 1, x == 0};
    bool goes = false;
    for (int side = 0; side < 4; side++)
        goes |= is_on[side] && rework->options->edges[side].kind == EDGE_BEYOND;
    return goes && !frame->wrap;
}

/* A run in time is taken as steady ground of that age. */
static void set_rates(Rework *rework, const Part *part) {
    const SolveData *rates = rework->rates;
    const bool is_timed = rework->options->method == METHOD_TRANSIENT;
    PARALLEL_CELLS(part->cells.count)
    for (int64_t i = 0; i < part->cells.count; i++) {
        const int64_t cell = ((const int64_t *)part->cells.items)[i];
        GuideCell *guide = &rework->guide[cell];
        const float yield = (float)guide->yield / GUIDE_FULL, k = rework_erodibility(rework, cell);
        const float given = max_f(rework_uplift_mm_yr(rework, cell), LEAST_FITTED_MM_YR * yield);
        const float even = rework->even_uplift ? k * rework->even_uplift[cell] : 0;
        part->uplift_mm_yr[cell] =
            even > 0 && yield > 0 ? given * fast_pow(even / given, yield) : given;
        part->erodibility[cell] = k;
        part->age_myr[cell] = is_timed         ? (float)(rework->options->duration_yr / 1e6)
                              : rates->age_myr ? rates->age_myr[cell]
                                               : 0;
        if (guide->loose && rework->ground.lake[cell]) {
            part->lake[cell] = rework->ground.lake[cell];
            guide->loose = GUIDE_FULL;
        }
        if ((!guide->loose || goes_on(rework, cell)) && is_edge_outlet(rework, cell))
            guide->role = GUIDE_OUTLET;
    }
}

/* The part has a shore whether or not the map has, so the edges are told what they were. */
static SolveOptions options_for(const Rework *rework) {
    const Frame *frame = rework->rates->frame;
    SolveOptions options = *rework->options;
    options.method = METHOD_STEADY;
    options.holds_edges = false;
    options.draft = 0;
    for (int side = 0; side < 4 && !memchr(rework->ground.land, 0, (size_t)frame_cells(frame));
         side++)
        if ((options.edges[side].kind == EDGE_AUTO ||
             (options.edges[side].kind == EDGE_BEYOND && frame->wrap)) &&
            !frame->sphere && !(side % 2 && frame_wraps(frame)))
            options.edges[side] = (Edge){EDGE_OUTLET, 0};
    return options;
}

static void take_results(const Rework *rework, const Part *part, int64_t loose) {
    const Solved *ground = &rework->ground, *result = &part->result;
    PARALLEL_CELLS(loose)
    for (int64_t i = 0; i < loose; i++) {
        const int64_t cell = ((const int64_t *)part->cells.items)[i];
        ground->height_m[cell] = result->height_m[cell];
        ground->discharge_m3_yr[cell] = result->discharge_m3_yr[cell];
        ground->lake_level_m[cell] = part->lake[cell] ? result->lake_level_m[cell] : NAN;
    }
}

static Status solve_part(Rework *rework, Part *part, Pool *pool, ReworkReport *report) {
    const Frame *frame = rework->rates->frame;
    const int64_t cells = frame_cells(frame);
    part->land = sparse(pool, cells, 1);
    part->lake = sparse(pool, cells, 1);
    float **const fields[] = {&part->uplift_mm_yr,    &part->erodibility,
                              &part->age_myr,         &part->result.lake_level_m,
                              &part->result.height_m, &part->result.discharge_m3_yr};
    for (int i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = sparse(pool, cells, sizeof(float));
    TRY(pool_status(pool));
    TRY(gather(rework, part, &report->cells));
    if (!report->cells)
        return OK;
    set_rates(rework, part);
    const SolveOptions options = options_for(rework);
    const SolveData data = {frame,
                            part->land,
                            part->uplift_mm_yr,
                            part->result.height_m,
                            part->result.discharge_m3_yr,
                            part->erodibility,
                            rework->rates->rain_m_yr,
                            .age_myr = part->age_myr,
                            .lake = part->lake,
                            .closed_level_m = rework->ground.lake_level_m,
                            .lake_depth_m = rework->rates->lake_depth_m,
                            .course_m = rework->rates->course_m,
                            .beds = rework->rates->beds,
                            .guide = rework->guide,
                            .guide_m = rework->guide_m,
                            .lake_level_m = part->result.lake_level_m,
                            .progress = rework->rates->progress};
    SolveReport solved;
    TRY(solve(&options, &data, &solved));
    if (solved.flooding.depth_m > FLOOD_SLOPE * frame->cell_m)
        report->flooding = solved.flooding;
    else
        take_results(rework, part, report->cells);
    return OK;
}

Status rework_solve(Rework *rework, ReworkReport *report) {
    *report = (ReworkReport){0};
    Pool pool = {0};
    Part part = {0};
    const Status status = solve_part(rework, &part, &pool, report);
    for (int64_t i = report->cells; i < part.cells.count; i++)
        rework->guide[((const int64_t *)part.cells.items)[i]].role = GUIDE_STARTS;
    list_free(&part.cells);
    pool_free(&pool);
    return status;
}
